import ast
import io
import json
import tokenize

import numpy as np
import pytest
from api_cases import CASES, DATA, RUNNABLE, listing, migrate, run_programs

from tfmigrate.analysis.tensorflow.names.meaning import written_for_tf1
from tfmigrate.analysis.tensorflow.names.source import source_of
from tfmigrate.transforms.api import rewrite_native
from tfmigrate.transforms.compat import rewrite_compat


def read(case, name):
    path = DATA / case / name
    return path.read_text() if path.exists() else ""


def comments(text):
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return {token.string for token in tokens if token.type == tokenize.COMMENT}


@pytest.mark.parametrize("case", CASES)
def test_text_and_findings(case):
    after, findings = migrate(case, read(case, "before.py"))
    assert after == read(case, "after.py")
    assert listing(findings) == read(case, "findings.txt")
    assert comments(read(case, "before.py")) <= comments(after)


@pytest.mark.parametrize("case", CASES)
def test_second_run_changes_nothing(case):
    after = read(case, "after.py")
    if "compat" in case:
        assert rewrite_compat("main.py", after, assume_tf1=False).text == after
    else:
        assert rewrite_native("main.py", after, assume_tf1=False, imported=False).text == after


@pytest.mark.parametrize("case", [case for case in RUNNABLE if case.startswith("native/")])
def test_native_output_has_no_tf1_left(case):
    after = read(case, "after.py")
    assert not written_for_tf1(source_of(ast.parse(after)))
    assert "compat.v1" not in after and "tensorflow.python" not in after


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    texts = {case: migrate(case, read(case, "before.py"))[0] for case in RUNNABLE}
    return run_programs(texts, tmp_path_factory.mktemp("cases"))


def assert_same(new, old, name):
    if isinstance(old, list):
        assert isinstance(new, list), name
        for new_item, old_item in zip(new, old, strict=True):
            assert_same(new_item, old_item, name)
        return
    assert isinstance(new, dict), name
    assert (new["dtype"], new["shape"]) == (old["dtype"], old["shape"]), name
    if old["dtype"].startswith("float"):
        np.testing.assert_allclose(new["values"], old["values"], rtol=1e-5, atol=1e-6, err_msg=name)
    else:
        assert new["values"] == old["values"], name


@pytest.mark.parametrize("case", RUNNABLE)
def test_gives_what_tf1_gave(case, outcomes):
    new, old = outcomes[case], json.loads(read(case, "tf1.json"))
    assert "error" not in new, new["error"]
    assert old["printed"] or old["results"]
    assert (new["printed"], new.keys(), new.get("exit")) == (old["printed"], old.keys(), old.get("exit"))
    for name, value in old.get("results", {}).items():
        assert_same(new["results"][name], value, name)
