# The paper's claims, as rules. docs/report.md says how a verdict follows from them.
# The margins 0.75, 0.9 and 0.3 are those of the acceptance scales.

1:
  statement: States alone suffice when the actions are shared.
  runs: {figure: 1, arm: basic, n_demos: 10}
  rules: &imitates
    - {at_least: 0.75}
    - &beats-constant {minus: {arm: constant}, at_least: 0.3}

# "Steadier or better" holds for a reward wherever either of its two parts does.
2a:
  statement: The preferential reward is steadier than basic.
  runs: {arm: preferential, n_demos: 10}
  rules: &steadier
    - {measure: reward_drift, minus: {arm: basic}, at_most: -0.05}

2b:
  statement: The soft-preferential reward is steadier than basic.
  runs: {arm: soft-preferential, n_demos: 10}
  rules: *steadier

2c:
  statement: The preferential reward imitates better than basic.
  runs: {arm: preferential, n_demos: 10}
  rules: &better
    - {minus: {arm: basic}, at_least: 0.05}
    - *beats-constant

2d:
  statement: The soft-preferential reward imitates better than basic.
  runs: {arm: soft-preferential, n_demos: 10}
  rules: *better

3:
  statement: A few discrete actions can imitate a continuous expert.
  runs: {figure: 2, arm: basic, n_demos: 10}
  rules: *imitates

4:
  statement: Skills → primitives reaches the expert in every game, and matches shared actions.
  runs: {figure: 3, arm: basic, n_demos: 10}
  rules:
    - {at_least: 0.9}
    - *beats-constant
    - {minus: {figure: 1}, at_least: -0.1}

5:
  statement: Primitives → skills is slightly worse than shared actions.
  runs: {figure: 4, arm: basic, n_demos: 10}
  rules:
    - {minus: {figure: 1}, at_least: -0.25, at_most: 0}

6:
  statement: A shared trunk is significantly better than a separate classifier.
  runs: {trunk: shared, arm: basic, n_demos: 10}
  rules:
    - {minus: {trunk: separate}, at_least: 0.05}
