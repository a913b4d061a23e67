"""Each page about the graph shows a program that gets its finding, and a cure that is native without it."""

import re

import pytest

from tfmigrate import pipeline
from tfmigrate.core.findings import Status
from tfmigrate.report import codes


def migrated(text):
    (program,) = pipeline.migrate({"main.py": text}, pipeline.Options())
    return program.status, {finding.code for finding in program.findings}


# TFM312 takes a second file, and has a case in testdata/programs. The others are about the traced form.
NOT_ABOUT_NATIVE = ("TFM312", "TFM320", "TFM321", "TFM322")


@pytest.mark.parametrize(
    "code", [code for code in codes.all_codes() if "TFM300" < code < "TFM4" and code not in NOT_ABOUT_NATIVE]
)
def test_example_has_the_finding_and_the_cure_has_none(code):
    before, after = re.findall(r"(?s)```python\n(.*?)```", codes.page(code))
    assert code in migrated(before)[1]
    assert migrated(after) == (Status.NATIVE, set())
