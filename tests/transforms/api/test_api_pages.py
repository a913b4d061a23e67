"""Each page's example has its finding and its cure has not. The traps are also run, to show the real failure."""

import ast
import re
from pathlib import Path

import pytest
from api_cases import run_programs

from tfmigrate.report import codes
from tfmigrate.transforms import api, compat, editing, libraries
from tfmigrate.transforms.api import tensorflow_0

SOURCES = [
    path for package in (api, compat, editing, libraries) for path in Path(package.__file__).parent.rglob("*.py")
]
CODES = sorted({code for path in SOURCES for code in re.findall(r"TFM[2-9]\d\d", path.read_text())})
# What the example does on current TensorFlow, and what its cure prints. Text is part of an error.
FAILURES = {
    "TFM401": ("itemset", []),
    "TFM410": ("CuDNNLSTM", []),
    "TFM411": ("KerasTensor", []),
    "TFM412": (".weights.h5", []),
    "TFM501": ("string", ["4.0"]),
    "TFM502": (["Python runs"] * 4, ["Python runs"]),
    "TFM503": (["Python runs"] * 4, ["Python runs"]),
    "TFM504": ("tf.Variable", []),
    "TFM505": ("PosixPath", []),
    "TFM506": ("numpy", []),
    "TFM507": (["0"], ["16"]),
    "TFM508": ("None", []),
    "TFM509": (["Python runs"] * 4, ["Python runs"]),
}


def examples(code):
    return re.findall(r"(?s)```python\n(.*?)```", codes.page(code))


def found(text, code, assume_tf1):
    if code == "TFM207":
        findings = compat.rewrite_compat("a.py", text).findings
    elif code == "TFM209":
        findings = tensorflow_0.upgraded("a.py", text, ast.parse(text)).findings
    elif code == "TFM201":
        findings = api.rewrite_native("a.py", text).findings
    else:
        findings = api.check_api("a.py", ast.parse(text), assume_tf1=assume_tf1)
    return {finding.code for finding in findings}


@pytest.mark.parametrize("code", CODES)
def test_example_has_the_finding_and_the_cure_has_none(code):
    before, after = examples(code)
    is_about_tf1 = code < "TFM4" or code == "TFM413"
    assert code in found(before, code, is_about_tf1)
    if code == "TFM207":
        assert set(after.split("\n")) <= set(compat.rewrite_compat("a.py", before).text.split("\n"))
    else:
        assert found(after, code, is_about_tf1) == set()


def test_every_trap_is_run():
    assert {code for code in CODES if code.startswith("TFM5")} <= FAILURES.keys()


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    texts = {f"{code} {side}": text for code in FAILURES for side, text in enumerate(examples(code))}
    return run_programs(texts, tmp_path_factory.mktemp("pages"))


@pytest.mark.parametrize("code", FAILURES)
def test_example_fails_and_the_cure_works(code, outcomes):
    before, after = outcomes[f"{code} 0"], outcomes[f"{code} 1"]
    failure, cured = FAILURES[code]
    if isinstance(failure, str):
        assert failure in re.split(r"(?m)^(?=[\w.]+Error: )", before["error"])[-1]
    else:
        assert before == {"printed": failure, "results": {}}
    assert after == {"printed": cured, "results": {}}
