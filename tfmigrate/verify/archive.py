"""Saves the old side's recording as one file, and reads it back: a zip of JSON and raw array bytes."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tfmigrate.verify.launch import Launch
from tfmigrate.verify.probe.records.recording import ARRAYS, EVENTS, FILES, FORMAT, VERSION, Recording
from tfmigrate.verify.result import VerifyError

_INDEX = "index.json"
_NAMES = (EVENTS, ARRAYS, f"{FILES}/{EVENTS}", f"{FILES}/{ARRAYS}")


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.launches: list[dict[str, Any]] = []

    def add(self, launch: dict[str, Any], recording: Recording) -> None:
        for name in (name for name in _NAMES if Path(recording.folder, name).exists()):
            self._file.write(Path(recording.folder, name), f"{len(self.launches)}/{name}")
        self.launches.append(launch)


@contextmanager
def writing(path: Path) -> Iterator[Archive]:
    """The file appears, or is replaced, only once it is whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with zipfile.ZipFile(partial, "x", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            archive = Archive(file)
            yield archive
            file.writestr(_INDEX, json.dumps({"format": FORMAT, "version": VERSION, "launches": archive.launches}))
        if archive.launches:
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_recording(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _INDEX in archive.namelist() and FORMAT.encode() in archive.read(_INDEX)


def launches(path: Path) -> list[Launch]:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
        if index["format"] == FORMAT and index["version"] not in range(1, VERSION + 1):
            raise VerifyError(
                f"{path} is a recording of version {index['version']}; this tfmigrate reads up to {VERSION}"
            )
        return [Launch(**fields) for fields in index["launches"]]
    except OSError as error:
        raise VerifyError(f"cannot read {path}: {error.strerror}") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise VerifyError(f"{path} is not a recording made by verify --record") from error


def extract(path: Path, number: int, folder: Path) -> Recording:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / FILES).mkdir(parents=True)
    try:
        with zipfile.ZipFile(path) as archive:
            for name in _NAMES if f"{number}/{_NAMES[-1]}" in archive.namelist() else _NAMES[:2]:
                with archive.open(f"{number}/{name}") as source, (folder / name).open("wb") as out:
                    shutil.copyfileobj(source, out)
        return Recording(str(folder))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise VerifyError(f"{path} is damaged: {error}") from error
