"""The two ways in which reading or writing can go wrong."""


class ProjectError(Exception):
    """Stops the command. The message is one line for the user."""


class Unusable(Exception):
    """One file cannot be migrated safely. It is left as it is, and the rest goes on."""

    def __init__(self, code: str, cause: str, advice: str, line: int = 1) -> None:
        super().__init__(cause)
        self.code = code
        self.cause = cause
        self.advice = advice
        self.line = line
