"""The finding codes, and the page that explains each."""

from functools import cache
from pathlib import Path

_PAGES = Path(__file__).with_name("pages")


def all_codes() -> list[str]:
    return sorted(page.stem for page in _PAGES.glob("TFM*.md"))


@cache
def page(code: str) -> str | None:
    return (_PAGES / f"{code}.md").read_text("utf-8") if code in all_codes() else None


def title(code: str) -> str:
    return (page(code) or code).partition("\n")[0].removeprefix("# ")
