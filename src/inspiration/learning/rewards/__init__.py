"""One module a reward, each a function of the classifier's scores.

`reward(scores, taken)` takes c_ã(s) for each action ã, [B, A], and the column of the action
taken, [B]. It returns [B], between 0 and 1. Where `ALL_ACTIONS` is false, `scores` has just the
one column, so the reward needs no model and suits continuous actions.
"""

from inspiration.plugins import Choices

REWARDS = Choices("reward", __name__)
