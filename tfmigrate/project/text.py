"""Turns a file's bytes into text with "\\n" line ends, and edited text back into bytes like the old ones."""

import codecs
import difflib
import re
import tokenize
from collections import Counter
from collections.abc import Callable

from tfmigrate.project.errors import Unusable

_LINE_END = re.compile(r"\r\n?|\n")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, leaves form feeds and other separators inside their line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def with_plain_line_ends(text: str) -> str:
    text = _LINE_END.sub("\n", text) if "\r" in text else text
    return text if not text or text.endswith("\n") else f"{text}\n"


def _encoding(data: bytes) -> str:
    lines = iter(data[:4096].splitlines(keepends=True)[:2])
    # Python reads a cookie on a line that is not UTF-8, and `tokenize` does not.
    start = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    plain = [re.sub(rb"[\x80-\xff]", b"", line) for line in lines] or [b""]
    return tokenize.detect_encoding(iter([start + plain[0], *plain[1:]]).__next__)[0]


def utf16_of(data: bytes) -> str | None:
    """The codec that a UTF-16 BOM names. It leaves the BOM in the text."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2])


def decode(data: bytes) -> str:
    try:
        return with_plain_line_ends(data.decode(_encoding(data)))
    except (SyntaxError, LookupError, UnicodeError) as error:
        line = data.count(b"\n", 0, error.start) + 1 if isinstance(error, UnicodeDecodeError) else 1
        advice = "Save the file as UTF-8, or name its encoding in a `# coding:` comment on its first line."
        raise Unusable("TFM101", f"The file cannot be decoded: {error}.", advice, line) from error


def encode(text: str, like: bytes) -> bytes:
    """Keeps the encoding, the BOM, a missing last newline, and the bytes of every line that is still there."""
    old_text = decode(like)
    encoding = _encoding(like).removesuffix("-sig")
    start = codecs.BOM_UTF8 if like.startswith(codecs.BOM_UTF8) else b""
    old_lines = like.removeprefix(start).splitlines(keepends=True)
    ends = Counter(line[len(line.rstrip(b"\r\n")) :] for line in old_lines if line.endswith((b"\r", b"\n")))
    usual_end = ends.most_common(1)[0][0] if ends else b"\n"
    open_ended = bool(old_lines) and not old_lines[-1].endswith((b"\r", b"\n"))
    if open_ended:
        old_lines[-1] += usual_end

    def encoded(lines: list[str]) -> list[bytes]:
        return [line.removesuffix("\n").encode(encoding) + usual_end for line in lines]

    before, after = split_lines(old_text), split_lines(text)
    try:
        new_lines = encoded(after)
        if encoded(before) != old_lines:
            for old, new, size in difflib.SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
                new_lines[new : new + size] = old_lines[old : old + size]
    except UnicodeError as error:
        raise _cannot_encode(encoding) from error
    if open_ended and new_lines:
        new_lines[-1] = new_lines[-1].rstrip(b"\r\n")
    data = start + b"".join(new_lines)
    if decode(data).rstrip("\n") != text.rstrip("\n"):
        raise _cannot_encode(encoding)
    return data


def _cannot_encode(encoding: str) -> Unusable:
    cause = f"The migrated text would not read back the same in this file's encoding, {encoding}."
    return Unusable("TFM104", cause, "Save the file as UTF-8 and run tfmigrate again.")


def line_mapping(before: str, after: str) -> Callable[[int], int]:
    """Maps a line number of `before` to the line of `after` that is the same, or else most like it."""
    if before == after:
        return lambda line: line
    old, new = ([line.strip() for line in split_lines(text)] for text in (before, after))
    opcodes = difflib.SequenceMatcher(None, old, new).get_opcodes()

    def mapped(line: int) -> int:
        for tag, old_start, old_end, new_start, new_end in opcodes:
            if old_start < line <= old_end:
                if tag == "equal":
                    return new_start + line - old_start
                near = new[new_start:new_end]
                alike = difflib.get_close_matches(old[line - 1], near, 1, 0.4)
                return max(1, min(len(new), new_start + 1 + (near.index(alike[0]) if alike else 0)))
        return max(1, min(line, len(new)))

    return mapped
