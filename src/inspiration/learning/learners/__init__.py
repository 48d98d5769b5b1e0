"""One module a learner. Each defines `Learner`, a subclass of `onpolicy.OnPolicy`."""

from inspiration.plugins import Choices

LEARNERS = Choices("learner", __name__)
