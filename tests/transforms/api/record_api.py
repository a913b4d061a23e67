"""Records what real TF 1.15 ($TF1_PYTHON) makes of each case. Arguments limit it to the cases that contain them."""

import json
import os
import subprocess
import sys
import tempfile

from api_cases import DATA, RUNNABLE, run_programs

# The last releases that had `scipy.misc.imread`, and Keras's own backend switch.
OLD_PACKAGES = ["scipy==1.2.3", "keras==2.2.4", "h5py==2.10.0", "pyyaml==5.4.1"]
# For the cases named `of_2018`, whose calls had gone before TensorFlow 1.15 came out.
OLDER_PACKAGES = ["pandas==0.25.3", "networkx==1.11", "decorator==4.4.2", "imageio==2.9.0", "matplotlib==2.2.5"]
OLDER_PACKAGES += ["scikit-learn==0.20.4"]


def one_result_per_line(outcome):
    results = outcome.pop("results", None)
    lines = [f"{json.dumps(key)}: {json.dumps(value, indent=1)}" for key, value in outcome.items()]
    if results is not None:
        entries = ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in results.items())
        lines.append(f'"results": {{\n{entries}\n}}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main():
    python = os.environ["TF1_PYTHON"]
    cases = [case for case in RUNNABLE if any(word in case for word in sys.argv[1:] or [""])]
    outcomes = {}
    for is_older in {"of_2018" in case for case in cases}:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as packages:
            wanted = OLD_PACKAGES + OLDER_PACKAGES * is_older
            subprocess.run([python, "-m", "pip", "install", "-q", "--no-deps", "-t", packages, *wanted], check=True)
            texts = {case: (DATA / case / "before.py").read_text() for case in cases if ("of_2018" in case) == is_older}
            outcomes |= run_programs(texts, folder, python, packages)
    errors = [f"{case}: {outcome['error'][-500:]}" for case, outcome in outcomes.items() if "error" in outcome]
    for case, outcome in outcomes.items():
        if "error" not in outcome:
            (DATA / case / "tf1.json").write_text(one_result_per_line(outcome))
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main()
