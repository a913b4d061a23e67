"""The folder that is rewritten may itself be the package that its files import."""

import pytest
from program_runs import Job, rewrite, run_new, status_of

from tfmigrate import pipeline
from tfmigrate.findings import Status

MODEL = "import tensorflow as tf\ndef doubled():\n    x = tf.placeholder(tf.float32)\n    return x, 2 * x\n"
MAIN = "import tensorflow as tf\n{}\nx, y = {}()\nprint(tf.Session().run(y, {{x: 1.5}}))\n"
SPELLINGS = {
    "from project import model": "model.doubled",
    "from project.model import doubled": "doubled",
    "import project.model": "project.model.doubled",
    "import project.model as m": "m.doubled",
}


def test_its_files_are_one_program_and_run_from_the_folder_above(tmp_path):
    jobs = []
    for number, (opening, function) in enumerate(SPELLINGS.items()):
        (root := tmp_path / str(number) / "project").mkdir(parents=True)
        files = {
            "model.py": MODEL,
            "main.py": MAIN.format(opening, function),
            **({"__init__.py": ""} if number % 2 else {}),
        }
        for name, text in files.items():
            (root / name).write_text(text)
        outcome = rewrite(root)
        assert (status_of(outcome), [p.files for p in outcome.programs]) == (Status.NATIVE, [["main.py", "model.py"]])
        jobs.append(Job(root.parent, ("-m project.main",)))
    assert [(result["printed"], result["error"]) for result in run_new(jobs)] == [("3.0\n", "")] * len(jobs)


@pytest.mark.parametrize(
    ("opening", "own", "other"),
    [
        ("from sklearn.metrics import f1_score", "def accuracy(): ...", ""),
        ("from sklearn import metrics\nmetrics.f1_score", "def accuracy(): ...", ""),
        ("from sklearn.metrics import f1_score", "from sklearn.metrics import f1_score", ""),
        ("from sklearn.metrics import f1_score", "def f1_score(): ...", "import metrics"),
    ],
)
def test_a_library_with_a_module_of_the_same_name_stays_a_library(opening, own, other):
    tf = "import tensorflow as tf\n"
    sources = {"main.py": f"{tf}{opening}\n", "metrics.py": f"{tf}{own}\n", "other.py": other}
    assert ["main.py"] in [program.files for program in pipeline.migrate(sources, pipeline.Options())]
