"""Files may import each other by the name of the folder that is rewritten, or through `PYTHONPATH`."""

import pytest
from program_runs import Job, rewrite, run_new, status_of

from tfmigrate import pipeline
from tfmigrate.core.findings import Status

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
    ("model", "opening", "function"),
    [
        *(("src/project/model.py", *spelling) for spelling in SPELLINGS.items()),
        ("lib/model.py", "import model", "model.doubled"),
    ],
)
def test_a_folder_on_the_search_path_is_part_of_the_program(model, opening, function):
    [program] = pipeline.migrate({"examples/a.py": MAIN.format(opening, function), model: MODEL}, pipeline.Options())
    assert (program.status, program.files) == (Status.NATIVE, ["examples/a.py", model])


@pytest.mark.parametrize(("name", "member"), [("logging", "doubled"), ("gym", "make")])
def test_a_library_with_the_name_of_a_distant_file_stays_a_library(name, member):
    sources = {"a.py": f"import tensorflow, {name}\n{name}.{member}()\n", f"tools/{name}.py": MODEL}
    assert ["a.py"] in [program.files for program in pipeline.migrate(sources, pipeline.Options())]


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


@pytest.mark.parametrize(
    ("code", "loaded"),
    [
        ("m = import_module(a)\ngetattr(m, 'doubled')()\nm = import_module(b)\nm.train()", ["nets/a.py", "runs/b.py"]),
        ("import_module(a).doubled()", ["nets/a.py"]),
        ("name = '%s.%s' % ('nets', a)\ngetattr(import_module(name), b)()", ["nets/a.py"]),
        ("def load(a):\n    return import_module(f'runs.{a}')", ["runs/b.py"]),
        ("import_module(a)", []),
    ],
)
def test_modules_that_are_imported_by_a_computed_name_are_part_of_the_program(code, loaded):
    main = f"import sys, tensorflow as tf\nfrom importlib import import_module\na, b = sys.argv[1:]\n{code}\n"
    sources = {"main.py": main, "nets/a.py": MODEL, "runs/b.py": MODEL.replace("doubled", "train")}
    assert ["main.py", *loaded] in [program.files for program in pipeline.migrate(sources, pipeline.Options())]
