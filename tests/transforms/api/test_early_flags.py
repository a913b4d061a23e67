import ast
import subprocess
import sys

import pytest

from tfmigrate.transforms.api import rewrite_native
from tfmigrate.transforms.api.early_flags import EarlyFlags
from tfmigrate.transforms.bundling import support_files

START = "import tensorflow as tf\nflags = tf.app.flags\nflags.DEFINE_integer('size', 1, '')\nFLAGS = flags.FLAGS\n"


def test_flags_of_tensorflow_1_4(tmp_path):
    uses = (
        "flags.DEFINE_string('log_dir', 'logs', '')\n"
        "FLAGS._parse_flags()\nFLAGS.rows = [FLAGS.size] * 2\n"
        "print(FLAGS.__flags['rows'], FLAGS.__dict__['__flags']['size'])\n"
    )
    text = START + uses
    new = rewrite_native("a.py", EarlyFlags([text]).upgraded("a.py", text, ast.parse(text))).text
    new = f"import absl.logging\n{new}"
    (tmp_path / "a.py").write_text(new)
    (tmp_path / "tf_support").mkdir()
    for module, code in support_files([new]).items():
        (tmp_path / "tf_support" / module).write_text(code)
    run = subprocess.run([sys.executable, "a.py", "--size=3", "--other"], cwd=tmp_path, capture_output=True)
    assert run.stdout == b"[3, 3] 3\n"


@pytest.mark.parametrize(
    "use", ["FLAGS.size = 2", "FLAGS.__flags['size'].value", "flags.DEFINE_bool(name, True, '')\nFLAGS.other = False"]
)
def test_what_runs_on_1_15_stays(use):
    text = f"{START}{use}\n"
    assert EarlyFlags([text]).upgraded("a.py", text, ast.parse(text)) == text
