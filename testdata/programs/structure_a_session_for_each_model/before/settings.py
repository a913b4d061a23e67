class flags:
    """The project's own, under a name that `from helpers import *` also brings."""

    rate = 0.1
