"""The hand migrations in testdata/verify, and the data that they load."""

import io
from pathlib import Path

import numpy as np

from tfmigrate.verify import launch
from tfmigrate.verify.running.workspace import Tree

PROGRAMS = Path(__file__).parents[2] / "testdata" / "verify"
# Programs that need a real TensorFlow 1, each with its recorded old side.
RECORDINGS = PROGRAMS.with_name("recordings")
NAMES = ("agent", "autoencoder", "images", "tagger")
RUN, SAMPLES = launch.from_command("main.py"), launch.on_samples("main.py")


def data():
    random, file = np.random.RandomState(0), io.BytesIO()
    floats = {"images": (48, 6, 6, 1), "points": (48, 3), "others": (48, 3), "rewards": (48,)}
    np.savez(
        file,
        labels=random.randint(3, size=48).astype(np.int32),
        words=random.randint(9, size=(48, 4)).astype(np.int32),
        **{name: random.normal(size=shape).astype(np.float32) for name, shape in floats.items()},
    )
    return file.getvalue()


def source(name, side):
    return (PROGRAMS / name / side / "main.py").read_text()


def tree(name, side, started, text=None):
    """Only a real run gets the data."""
    overlay = {} if started.samples else {"data.npz": data()}
    return Tree(PROGRAMS / name / side, overlay if text is None else {**overlay, "main.py": text.encode()})
