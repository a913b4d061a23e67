"""Keeps text from a user's project inert wherever a report shows it."""

import re

# Control characters, marks that reorder text, line separators, and bytes of file names that are not Unicode.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029\ud800-\udfff]")


def printable(line: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)


def markdown(text: str) -> str:
    """Keeps the code spans of a message, and nothing else that Markdown or GitHub would act on."""
    pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", printable(text))
    return "".join(code_span(piece) if index % 2 else _plain(piece) for index, piece in enumerate(pieces))


def _plain(text: str) -> str:
    # A word joiner stops GitHub from making mentions, issue references and links.
    return re.sub(r"@|#|:(?=/)|(?<=www)\.", "\\g<0>\u2060", re.sub(r"[\\`*_\[\]<>|~&$!]", r"\\\g<0>", text))


def code_span(text: str) -> str:
    """Safe in a table cell."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return fence + padding + text.replace("|", "\\|") + padding + fence
