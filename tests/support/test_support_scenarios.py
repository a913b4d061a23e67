"""The support modules give the outputs, names and trained state that real TF 1.15 gave."""

import functools

import pytest
from support_harness import assert_same, families, read_json, run_new

recorded = functools.cache(read_json)
SCENARIOS = families()


@pytest.mark.parametrize(("family", "name"), [(family, name) for family in SCENARIOS for name in SCENARIOS[family]])
def test_matches_tf1(family, name):
    actual, expected = run_new(SCENARIOS[family][name]), recorded(family)[name]
    assert actual["trainable"] == expected["trainable"]
    assert list(actual["variables"]) == list(expected["variables"])
    for index, (new, old) in enumerate(zip(actual["outputs"], expected["outputs"], strict=True)):
        assert_same(new, old, f"output {index}")
    for variable, old in expected["variables"].items():
        assert_same(actual["variables"][variable], old, variable)
