"""Has the operating system keep this process, and all that it starts, from changing files outside a scratch folder.

Run as a script, it protects itself and then tries to spoil a file, so that the caller can see whether that worked.
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import re
import struct
import sys
import tempfile
from typing import Any

# Every folder looks as it does, and what is written to it lands in a private layer.
OVERLAY = "overlay"
# These two only refuse.
LANDLOCK, SEATBELT = "landlock", "seatbelt"

_libc = ctypes.CDLL(None, use_errno=True)
_NEW_MOUNTS, _NEW_USER = 0x20000, 0x10000000
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 442, 444, 445, 446
_KERNEL_FOLDERS = ("/dev", "/proc", "/sys")
# A folder with a mount below it takes a mount for each entry.
_MOST_ENTRIES = 1000
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full")


def enter(way: str, scratch: str, layer: str) -> None:
    """`layer`, inside `scratch`, takes what is written elsewhere. The process must have only one thread."""
    if way == OVERLAY:
        _enter_overlay(scratch, layer)
    elif way == LANDLOCK:
        _enter_landlock(scratch)
    else:
        _enter_seatbelt(scratch)


def _call(name: str, *arguments: Any) -> int:
    converted = (
        os.fsencode(each) if isinstance(each, str) else ctypes.c_long(each) if isinstance(each, int) else each
        for each in arguments
    )
    result: int = getattr(_libc, name)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def _enter_overlay(scratch: str, layer: str) -> None:
    _unshare()
    _call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)
    with open("/proc/self/mountinfo", "rb") as table:
        escaped = [line.split()[4] for line in table]
    mounts = [os.fsdecode(re.sub(rb"\\(\d{3})", lambda code: bytes([int(code[1], 8)]), path)) for path in escaped]
    view = _View(layer, tempfile.mkdtemp(prefix="overlay-", dir=os.path.dirname(layer)), mounts)
    os.makedirs(layer, exist_ok=True)
    for name in os.listdir("/"):
        view.add("/" + name)
    if os.path.isdir("/dev/shm") and not os.path.islink("/dev/shm"):
        view.overlay("/dev/shm", upper=os.path.join(os.path.dirname(layer), "shm"))
    _call("mount", scratch, layer + scratch, None, _BIND, None)
    os.chroot(layer)
    os.chdir("/")


def _unshare() -> None:
    try:
        _call("unshare", _NEW_MOUNTS)
    except PermissionError:
        user, group = os.geteuid(), os.getegid()
        _call("unshare", _NEW_MOUNTS | _NEW_USER)
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            with open("/proc/self/" + name, "w") as file:
                file.write(text)


class _View:
    """Builds a second root. An overlay cannot span mounts, so a folder above one is put together entry by entry."""

    def __init__(self, layer: str, work: str, mounts: list[str]) -> None:
        self._layer, self._work, self._mounts = layer, work, mounts

    def add(self, path: str) -> None:
        target = self._layer + path
        # What cannot be mounted stays empty, which harms nothing.
        with contextlib.suppress(OSError):
            if os.path.islink(path):
                os.symlink(os.readlink(path), target)
            elif os.path.isfile(path):
                os.close(os.open(target, os.O_CREAT))
                # One that is not empty is a private copy.
                if not os.path.getsize(target):
                    self._read_only(path)
            elif os.path.isdir(path):
                os.makedirs(target, exist_ok=True)
                self._add_folder(path)

    def _add_folder(self, path: str) -> None:
        if path in _KERNEL_FOLDERS:
            _call("mount", path, self._layer + path, None, _BIND | _RECURSIVE, None)
        elif not any(mount.startswith(path + "/") for mount in self._mounts):
            self.overlay(path, self._layer + path)
        elif os.access(path, os.R_OK) and len(os.listdir(path)) <= _MOST_ENTRIES:
            for name in os.listdir(path):
                self.add(os.path.join(path, name))
        else:
            self._read_only(path)

    def overlay(self, path: str, upper: str) -> None:
        os.makedirs(upper, exist_ok=True)
        folders = {"lowerdir": path, "upperdir": upper, "workdir": tempfile.mkdtemp(dir=self._work)}
        options = [name + "=" + re.sub(r"([,:\\])", r"\\\1", folder) for name, folder in folders.items()]
        try:
            _call("mount", "overlay", self._layer + path, "overlay", 0, ",".join([*options, "userxattr"]))
        except OSError:
            self._read_only(path)

    def _read_only(self, path: str) -> None:
        target = self._layer + path
        _call("mount", path, target, None, _BIND | _RECURSIVE, None)
        try:
            _call("syscall", _MOUNT_SETATTR, -1, target, 0x8000, struct.pack("4Q", 1, 0, 0, 0), 32)
        except OSError as error:
            raise RuntimeError(f"cannot make {path} read-only") from error


def _enter_landlock(scratch: str) -> None:
    if _call("syscall", _CREATE_RULESET, None, 0, 1) < 3:
        raise OSError("before Linux 6.2, Landlock lets a file be truncated")
    write, truncate = 1 << 1, 1 << 14
    # Bits 4 to 13 are for making, removing and moving entries of each kind.
    changes = write | truncate | sum(1 << bit for bit in range(4, 14))
    rules = _call("syscall", _CREATE_RULESET, struct.pack("Q", changes), 8, 0)
    for path, allowed in [(scratch, changes), *((each, write | truncate) for each in filter(os.path.exists, _DEVICES))]:
        opened = os.open(path, os.O_RDONLY)
        _call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", allowed, opened), 0)
        os.close(opened)
    no_new_privileges = 38
    _call("prctl", no_new_privileges, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)


def _enter_seatbelt(scratch: str) -> None:
    """What macOS's `sandbox-exec` does."""
    places = f'(subpath {json.dumps(scratch, ensure_ascii=False)}) (subpath "/dev")'
    profile = f"(version 1) (allow default) (deny file-write*) (allow file-write* {places})"
    _call("sandbox_init", profile, 0, ctypes.byref(ctypes.c_char_p()))


def spoil(way: str, scratch: str, victim: str) -> None:
    """Fails if the protection cannot be had, or if an overlay does not take the write."""
    enter(way, scratch, os.path.join(scratch, "layer"))
    with contextlib.suppress(*([] if way == OVERLAY else [PermissionError])):
        os.truncate(victim, 0)


if __name__ == "__main__":
    spoil(*sys.argv[1:])
