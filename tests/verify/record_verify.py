"""Records the old side of each program in testdata/recordings on real TF 1.15 ($TF1_PYTHON)."""

import os
import subprocess
import sys

from verify_programs import RECORDINGS


def main():
    for folder in sorted(RECORDINGS.iterdir()):
        options = ["--run", "main.py", "--tf1-python", os.environ["TF1_PYTHON"], "--record", folder / "tf1.zip"]
        subprocess.run([sys.executable, "-m", "tfmigrate", "verify", folder, *options], check=True)


if __name__ == "__main__":
    main()
