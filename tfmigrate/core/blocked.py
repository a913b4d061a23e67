"""How a back end says that it cannot take a program."""


class Blocked(Exception):
    """The program cannot be shown to keep its meaning on this rung, because of this line."""

    def __init__(self, path: str, line: int, code: str, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}")
        self.path, self.line, self.code, self.cause = path, line, code, cause
