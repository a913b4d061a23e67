"""The support modules give the outputs, names and trained state that real TF 1.15 gave."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support_harness import assert_same_report, families, read_json, run_new

recorded = functools.cache(read_json)
SCENARIOS = families()
IN_GRAPH = {
    "layers": """
        convolution-slim convolution-slim_transposed batch_norm-on other_norms arg_scopes slim_losses dense_names
        convolution-transposed_positional batch_normalization-on without_weights
    """,
    "recurrent": "cell-layer_norm cell-projections stacked_bidirectional",
    "sequences": "sequence_losses legacy_model-switched attention-bahdanau conditional_random_field-long",
    "statistics": "distribution-categorical distribution-diagonal",
}
GRAPH_CASES = [f"{family}:{name}" for family, names in IN_GRAPH.items() for name in names.split()]


@pytest.mark.parametrize(("family", "name"), [(family, name) for family in SCENARIOS for name in SCENARIOS[family]])
def test_matches_tf1(family, name):
    assert_same_report(run_new(SCENARIOS[family][name]), recorded(family)[name])


@pytest.fixture(scope="module")
def graph_reports():
    script, settings = Path(__file__).with_name("support_in_graph.py"), {**os.environ, "SUPPORT_TEST_IN_GRAPH": "1"}
    result = subprocess.run([sys.executable, script, *GRAPH_CASES], env=settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("case", GRAPH_CASES)
def test_matches_tf1_in_a_compat_graph(graph_reports, case):
    family, name = case.split(":")
    assert_same_report(graph_reports[case], recorded(family)[name])
