"""Optuna's part: choosing trials a batch at a time, and pruning those that lag."""

from pathlib import Path

import optuna
from optuna.trial import TrialState

from inspiration.study.tuning.journal import open_study
from inspiration.study.tuning.search import Search
from inspiration.study.tuning.trials import Outcome, Trials

RANDOM_TRIALS = 7


class Explorer:
    """Our trial n is Optuna's n - 1: trial 0, the untuned settings, is no point of the space.

    Runs pause at each of `prune_at` until their whole batch is there. So what is pruned depends
    neither on the cores nor on which job came first, and a killed search resumes as the same.
    """

    def __init__(self, search: Search, trials: Trials, journal: Path) -> None:
        self._search, self._trials, self._name = search, trials, trials.identity
        self.study, self._storage = open_study(journal, self._name)

    def explore(self) -> None:
        search = self._search
        for start in range(0, search.trials, search.parallel):
            numbers = range(max(start, 1), min(start + search.parallel, search.trials))
            self._run({n: trial for n in numbers if (trial := self._unfinished(n))})

    def _unfinished(self, number: int) -> optuna.Trial | None:
        """Ask for the trial, or take up the one that a killed launcher left running."""
        study = self.study
        study.sampler = optuna.samplers.TPESampler(
            seed=number, n_startup_trials=RANDOM_TRIALS, constant_liar=True
        )
        earlier = study.get_trials(deepcopy=False)
        if number > len(earlier):
            trial = study.ask()
        elif earlier[number - 1].state.is_finished():
            return None
        else:
            place = self._storage.get_study_id_from_name(self._name), number - 1
            trial = optuna.Trial(
                study, self._storage.get_trial_id_from_study_id_trial_number(*place)
            )
        self._search.suggest(trial)
        return trial

    def _run(self, batch: dict[int, optuna.Trial]) -> None:
        search = self._search
        points = {number: search.point(trial.params) for number, trial in batch.items()}
        scores: dict[int, dict[int, float]] = {number: {} for number in batch}
        for until in [*sorted(set(search.prune_at)), 1]:
            outcomes = self._trials.run(points, search.seeds, until) if points else {}
            for number, outcome in outcomes.items():
                trial, percent = batch[number], round(100 * until)
                state = _judge(trial, outcome, percent, self.study)
                if not outcome.problems:
                    scores[number][percent] = outcome.score
                if state != TrialState.RUNNING:
                    about = {"trial": number, "state": state.name, "runs": outcome.rows}
                    self._trials.record(str(number), points.pop(number), scores[number], about)
                    trial.set_user_attr("outcome", vars(outcome))
                    self.study.tell(trial, scores[number].get(100), state)
                    self._trials.discard_checkpoints(outcome)


def _judge(trial: optuna.Trial, outcome: Outcome, percent: int, study: optuna.Study) -> TrialState:
    if outcome.problems:
        return TrialState.FAIL
    if percent == 100:
        return TrialState.COMPLETE
    if percent not in study.get_trials(deepcopy=False)[trial.number].intermediate_values:
        trial.report(outcome.score, percent)
    return TrialState.PRUNED if trial.should_prune() else TrialState.RUNNING
