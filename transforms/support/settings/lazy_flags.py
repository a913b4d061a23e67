"""absl's flags, parsed from the command line when one is first read."""

import sys
from collections.abc import Iterator
from typing import Any

from absl import flags


class LazyFlagValues:
    def __init__(self) -> None:
        vars(self)["__wrapped"] = flags.FLAGS  # programs reach the flags by this name

    def __getattr__(self, name: str) -> Any:
        if name in flags.FLAGS and not flags.FLAGS.is_parsed():
            flags.FLAGS(sys.argv)
        return getattr(flags.FLAGS, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(flags.FLAGS, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(flags.FLAGS, name)

    def __getitem__(self, name: str) -> Any:
        return flags.FLAGS[name]

    def __iter__(self) -> Iterator[str]:
        yield from flags.FLAGS

    def __len__(self) -> int:
        return len(flags.FLAGS)

    def __dir__(self) -> list[str]:
        return dir(flags.FLAGS)

    def __str__(self) -> str:
        return str(flags.FLAGS)

    def __call__(self, argv: list[str], known_only: bool = False) -> Any:
        return flags.FLAGS(argv, known_only)


FLAGS = LazyFlagValues()
