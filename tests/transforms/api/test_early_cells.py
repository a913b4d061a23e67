"""Calls that meant something else in the TensorFlow that had their module stay blocked."""

import ast

import pytest

from tfmigrate.transforms.api import check_api

HEAD = "from tensorflow.contrib.rnn.python.ops import core_rnn_cell_impl as old\n"


@pytest.mark.parametrize(
    ("code", "blocked"),
    [
        ("old.LSTMCell(4, use_peepholes=True)", False),
        ("old.MultiRNNCell([old.GRUCell(4) for _ in range(2)])", False),
        ("old.LSTMCell(4, 8)", True),
        ("old.GRUCell(4, input_size=8)", True),
        ("old.MultiRNNCell([old.GRUCell(4)] * 2)", True),
        ("old.MultiRNNCell([old.DropoutWrapper(cell) for _ in range(2)])", True),
    ],
)
def test_early_cell(code, blocked):
    assert [finding.code for finding in check_api("main.py", ast.parse(HEAD + code))] == ["TFM203"] * blocked
