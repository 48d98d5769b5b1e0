"""One module a method, each a short composition of `learning`'s parts.

A module defines `NEEDS_DEMOS`, and `Source`, a `RewardSource` that pays the chosen learner, or a
`Trainer` of its own, or both.
"""

from inspiration.plugins import Choices

METHODS = Choices("method", __name__)

# What a plan must know without importing the methods, and PyTorch with them.
CONTROLS = ("constant", "true-reward")
NEED_ACTIONS = ("bc", "gail")  # every other method is given states alone
PAID_BY_REWARD = ("guided", "inspiration")  # they read the setting `reward`
CLONE = ("bc", "bco")  # they run the policy on the expert's states, and take single steps
