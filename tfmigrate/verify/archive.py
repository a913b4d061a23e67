"""Saves the old side's recording as one file, and reads it back: a zip of JSON and raw array bytes."""

import json
import os
import shutil
import zipfile
from pathlib import Path
from typing import Any

from tfmigrate.verify.probe.recording import ARRAYS, EVENTS, FORMAT, VERSION, Recording
from tfmigrate.verify.result import VerifyError

_INDEX = "index.json"


class Archive:
    """Collects recordings. The file appears, or is replaced, only once it is whole."""

    def __init__(self, path: Path) -> None:
        self._path, self._partial = path, path.with_name(f".{path.name}.{os.getpid()}")
        self._entries: list[dict[str, Any]] = []
        try:
            self._zip = zipfile.ZipFile(self._partial, "x", zipfile.ZIP_DEFLATED, compresslevel=1)
        except OSError as error:
            raise VerifyError(f"cannot write {path}: {error.strerror}") from error

    def add(self, launch: dict[str, Any], recording: Recording) -> None:
        for name in (EVENTS, ARRAYS):
            self._zip.write(Path(recording.folder, name), f"{len(self._entries)}/{name}")
        self._entries.append(launch)

    def close(self, keep: bool) -> None:
        self._zip.writestr(_INDEX, json.dumps({"format": FORMAT, "version": VERSION, "launches": self._entries}))
        self._zip.close()
        if keep and self._entries:
            self._partial.replace(self._path)
        else:
            self._partial.unlink()


def launches(path: Path) -> list[dict[str, Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
        if index["format"] == FORMAT and index["version"] != VERSION:
            raise VerifyError(f"{path} is a recording of version {index['version']}; this tfmigrate reads {VERSION}")
        return list(index["launches"])
    except OSError as error:
        raise VerifyError(f"cannot read {path}: {error.strerror}") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
        raise VerifyError(f"{path} is not a recording made by verify --record") from error


def extract(path: Path, number: int, folder: Path) -> Recording:
    folder.mkdir(exist_ok=True)
    try:
        with zipfile.ZipFile(path) as archive:
            for name in (EVENTS, ARRAYS):
                with archive.open(f"{number}/{name}") as source, (folder / name).open("wb") as out:
                    shutil.copyfileobj(source, out)
        return Recording(str(folder))
    except (zipfile.BadZipFile, zipfile.zlib.error, KeyError, ValueError) as error:  # type: ignore[attr-defined]
        raise VerifyError(f"{path} is damaged: {error}") from error
