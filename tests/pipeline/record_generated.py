"""Records what real TF 1.15 gives for the generated programs that the tests run."""

import json
from pathlib import Path

from fuzz_programs import fingerprint, old_results

# The last two found faults in lists of variables.
SEEDS = (*range(10), 720111, 730099)
FILE = Path(__file__).parents[2] / "testdata/programs/generated.json"

if __name__ == "__main__":
    results = old_results(SEEDS)
    rows = [f'"{seed}": {json.dumps({"fingerprint": fingerprint(seed), **results[seed]})}' for seed in SEEDS]
    FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
