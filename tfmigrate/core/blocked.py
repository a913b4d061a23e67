"""How a back end says that it cannot take a program."""


class Blocked(Exception):
    """The program cannot be shown to keep its meaning on this rung, because of this line."""

    def __init__(self, path: str, line: int, code: str, cause: str, advice: str = "") -> None:
        """`advice` is for a cause that the usual advice of its code does not fit."""
        super().__init__(f"{path}:{line}: {cause}")
        self.path, self.line, self.code, self.cause, self.advice = path, line, code, cause, advice
        # The lines that were seen to stand in the way too.
        self.others: list[Blocked] = []
