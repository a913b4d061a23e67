"""Marks the support modules that tfmigrate wrote, so that any clone can tell them from the user's files."""

import hashlib
import re

_STAMP = re.compile(rb"\A# Added by tfmigrate \(([0-9a-f]{12})\)\..*\n")


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body.replace(b"\r\n", b"\n")).hexdigest()[:12]


def stamped(text: str) -> bytes:
    body = text.encode()
    note = "It is yours to edit. Until then, `rewrite` adds what you use."
    return f"# Added by tfmigrate ({_checksum(body)}). {note}\n".encode() + body


def is_stamped(data: bytes) -> bool:
    return _STAMP.match(data) is not None


def is_unedited(data: bytes) -> bool:
    stamp = _STAMP.match(data)
    return stamp is not None and stamp[1].decode() == _checksum(data[stamp.end() :])
