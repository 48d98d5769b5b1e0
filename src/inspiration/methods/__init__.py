"""One module a method. Each defines `NEEDS_DEMOS`, and `Source`, which is built from `Parts`."""

from inspiration.plugins import Choices

METHODS = Choices("method", __name__)
