import pytest

OLD = "import tensorflow as tf\ntf.old(1)\n"
SUMMARIES = OLD + "tf.summary.scalar('loss', 1)\n"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "requirements-dev.txt",
            "# tensorflow==1.4\r\nTensorFlow_GPU == 1.15.0  # why\r\nnumpy==1.16.4\r\nsix>=1.1\r\ntqdm==4.1",
            "# tensorflow==1.4\r\ntensorflow>=2.22  # why\r\ntensorboard>=2.22\r\nnumpy>=2.1\r\nsix>=1.1\r\ntqdm==4.1",
        ),
        (
            "requirements/base.txt",
            "tensorflow>=1.4,<2 ; os_name == 'posix'\ntensorboard==1.4\ntensorflow-hub\n",
            "tensorflow>=2.22 ; os_name == 'posix'\ntensorboard>=2.22\ntensorflow-hub\n",
        ),
        (
            "environment.yml",
            "name: tensorflow\ndependencies:\n  - python=3.6\n  - conda-forge::numpy=1.14.2=py36_0\n"
            "  - pip:\n    - tensorflow-gpu==1.8\n",
            "name: tensorflow\ndependencies:\n  - python=3.11\n  - conda-forge::numpy>=2.1\n"
            "  - pip:\n    - tensorflow>=2.22\n    - tensorboard>=2.22\n",
        ),
        (
            "setup.py",
            "setup(\n  keywords=['tensorflow'],\n  install_requires=[\n    'tensorflow<2',\n    'numpy',\n  ],\n)\n",
            "setup(\n  keywords=['tensorflow'],\n  install_requires=[\n    'tensorflow>=2.22',\n"
            "    'tensorboard>=2.22',\n    'numpy',\n  ],\n)\n",
        ),
        (
            "setup.cfg",
            "[metadata]\nkeywords =\n    tensorflow\n[options]\ninstall_requires =\n    tensorflow~=1.12\n",
            "[metadata]\nkeywords =\n    tensorflow\n[options]\ninstall_requires =\n    tensorflow>=2.22\n"
            "    tensorboard>=2.22\n",
        ),
        (
            "pyproject.toml",
            '[project]\nkeywords = ["tensorflow"]\ndependencies = ["tensorflow==1.15.*", "protobuf<3.21"]\n',
            '[project]\nkeywords = ["tensorflow"]\n'
            'dependencies = ["tensorflow>=2.22", "tensorboard>=2.22", "protobuf>=6.31.1"]\n',
        ),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "^3.6"\ntensorflow-gpu = "^1.15"\n',
            '[tool.poetry.dependencies]\npython = "^3.11"\ntensorflow = ">=2.22"\ntensorboard = ">=2.22"\n',
        ),
        (
            "environment.yml",
            "dependencies:\n  - pandas=0.23.0=py36_0\n  - tensorflow=1.12.0\n  - tensorflow-base=1.12.0=gpu_py36_0\n"
            "  - pip:\n    - tensorflow-tensorboard==1.5.1\n    - scikit_learn>=0.19\n",
            "dependencies:\n  - pandas>=2.2.2\n"
            "  - pip:\n    - scikit_learn>=0.19\n    - tensorflow>=2.22\n    - tensorboard>=2.22\n",
        ),
        (
            "setup.py",
            "setup(python_requires='>=2.7, <3.7', install_requires=['tensorflow<2'],\n"
            "  extras_require={'gpu': ['tensorflow-gpu<2']})\n",
            "setup(python_requires='>=3.11', install_requires=['tensorflow>=2.22', 'tensorboard>=2.22'],\n"
            "  extras_require={'gpu': ['tensorflow>=2.22', 'tensorboard>=2.22']})\n",
        ),
        (
            "pyproject.toml",
            '[project]\nrequires-python = "~=3.6.0"\ndependencies = ["tensorflow<2", "tensorboard"]\n',
            '[project]\nrequires-python = ">=3.11"\ndependencies = ["tensorflow>=2.22", "tensorboard"]\n',
        ),
    ],
)
def test_pins_are_raised(project, cli, path, old, new):
    project.write({"a.py": SUMMARIES, path: old})
    report = cli("report", ".").out
    assert ("TFM120" in report, "TFM121" in report, "TFM124" in report) == (True, False, False)
    assert (cli("rewrite", ".").code, project.read(path)) == (0, new)
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize(
    ("path", "content", "finding"),
    [
        ("requirements.txt", "tensorflow==1.15.0 \\\n    --hash=sha256:00\n", "1: TFM121"),
        ("requirements.txt", "tqdm\n./wheels/tensorflow-1.4.0-cp36-none-any.whl\n", "2: TFM121"),
        ("requirements.txt", "tensorflow==1.15\n".encode("utf-16")[:-1], "1: TFM121"),
        ("setup.py", "setup(install_requires=['tensorflow-gpu==' + VERSION])\n", "1: TFM121"),
        ("setup.py", "setup(install_requires=['tensorflow' + SUFFIX, 'tensorflow==1.%d' % 4])\n", "1: TFM121"),
        ("docker/Dockerfile.gpu", "# tensorflow-gpu\nFROM nvidia/cuda:10.0-base\n", "2: TFM122"),
        ("Dockerfile", "FROM debian\nRUN apt-get install \\\n  python3.6\n", "3: TFM122"),
        ("install.sh", "pip install tensorflow==$VERSION\n", "1: TFM121"),
        ("install.sh", "conda install tensorflow-gpu=1.14\n", "1: TFM121"),
        ("submit.sh", "gcloud ai-platform jobs submit --runtime-version 1.15\n", "1: TFM122"),
        ("tox.ini", "[tox]\nenvlist = py27, py36\n", "2: TFM122"),
        ("Pipfile.lock", '{"default": {\n"tensorflow": {"hashes": [], "version": "==1.15.5"}}}\n', "2: TFM121"),
        ("poetry.lock", '[[package]]\nname = "tensorflow"\nversion = "1.15.5"\n', "2: TFM121"),
        ("pyproject.toml", '[tool.poetry.dependencies]\ntensorflow = "1.15"\nbroken\n', "2: TFM121"),
        ("env.yml", "dependencies:\n  - tensorflow=1.15\n - [\n", "2: TFM121"),
        ("setup.py", "import pkg_resources\n", "1: TFM121"),
        ("requirements.txt", "tflearn==0.3.2\n", "1: TFM121"),
    ],
)
def test_what_is_not_edited_is_reported(project, cli, path, content, finding):
    project.write({"a.py": OLD, path: content})
    before = project.snapshot()[path]
    assert f"{path}:{finding}" in cli("report", ".").out
    assert (cli("rewrite", ".").code, project.snapshot()[path]) == (0, before)


FREEZE = "astor==0.8.1\ngoogle-pasta==0.2.0\nWerkzeug==2.2.3\ngym==0.17.3\nenum34==1.1\n"
POETRY = "[tool.poetry.dependencies]\n"
EDITS = {
    "numpy 1 crashes TensorFlow": (
        "requirements.txt",
        "numpy<2\nnumpy~=1.26.0; os_name == 'nt'\n",
        "numpy>=2.1\nnumpy>=2.1; os_name == 'nt'\n",
    ),
    "packages on TensorFlow": (
        "requirements.txt",
        "tensorflow==1.15\ntensorflow-gpu==1.15\ntensorflow-estimator==1.15.1\ntensorflow_serving_api==1.15.0\nsklearn\n",
        "tensorflow>=2.22\ntensorflow_serving_api>=2.21\nscikit-learn\n",
    ),
    "a freeze keeps only what is imported": (
        "requirements.txt",
        FREEZE + "six @ file:///tmp/build/80754af9/six_1/work\nmine @ file:///src/mine\n",
        "astor>=0.8.1\ngoogle-pasta>=0.2.0\nWerkzeug>=2.2.3\ngym==0.17.3\nsix\nmine @ file:///src/mine\n",
    ),
    "a release of the same interface": ("requirements.txt", "gym[atari]~=0.15.3\n", "gym[atari]>=0.17.3,<0.18\n"),
    "markers": (
        "requirements.txt",
        'tensorflow==1.15.5; python_version < "3.8"\npandas==0.25; python_version == "3.6" and os_name == "nt"\n'
        'futures; python_version < "3"\nscipy==1.2; python_version < "3"\nscipy; python_version >= "3"\n',
        'tensorflow>=2.22\npandas>=2.2.2; os_name == "nt"\n'
        'futures; python_version < "3"\nscipy>=1.14; python_version < "3"\nscipy; python_version >= "3"\n',
    ),
    "two keys become one": (
        "pyproject.toml",
        POETRY + 'tensorflow-gpu = { version = "1.15", optional = true }\ntensorflow = "1.15.5"\nnumpy = "^1.16"\n'
        'six = "^1.11"\n[tool.poetry.extras]\ngpu = ["tensorflow-gpu"]\n',
        POETRY + 'tensorflow = ">=2.22"\nnumpy = ">=2.1"\nsix = "^1.11"\n[tool.poetry.extras]\ngpu = []\n',
    ),
    "an optional key with a condition": (
        "pyproject.toml",
        POETRY + 'tensorflow-gpu = { version = "1.15", python = "<3.8", optional = true }\n'
        '[tool.poetry.extras]\ngpu = ["tensorflow-gpu"]\n',
        POETRY + 'tensorflow = { version = ">=2.22", optional = true }\n[tool.poetry.extras]\ngpu = ["tensorflow"]\n',
    ),
    "Pipfile": (
        "Pipfile",
        '[packages]\ntensorflow = "==1.15.5"\ntqdm = "*"\n[requires]\npython_full_version = "3.6.9"\n',
        '[packages]\ntensorflow = ">=2.22"\ntqdm = "*"\n[requires]\npython_version = "3.11"\n',
    ),
    "conda under any name": (
        "deploy/gpu.yaml",
        "dependencies:\n- python=3.6.9=h0371630_0\n- tensorflow-gpu=1.14\n- tqdm=4.1=py36_0\nprefix: /a\n",
        "dependencies:\n- python=3.11\n- tqdm>=4.1\n- pip\n- pip:\n  - tensorflow>=2.22\nprefix: /a\n",
    ),
    "conda on one line": (
        "env.yml",
        "dependencies: [python=3.6, tensorflow=1.14, pip]\n",
        "dependencies: [python=3.11, {pip: [tensorflow>=2.22]}, pip]\n",
    ),
    "setup.py": (
        "setup.py",
        "NEEDS = ['é', 'tensorflow==1.4', 'enum34']\nreqs.append('numpy<1.19')\nsetup(extra={'tensorflow': NEEDS})\n",
        "NEEDS = ['é', 'tensorflow>=2.22']\nreqs.append('numpy>=2.1')\nsetup(extra={'tensorflow': NEEDS})\n",
    ),
    "Dockerfile": (
        "Dockerfile",
        "FROM python:3.6.9-slim-stretch AS a\nFROM tensorflow/tensorflow:1.15.5-gpu-py3\n"
        "RUN pip3.6 install -U 'tensorflow < 2' \\\n  numpy==1.16 tqdm && python3.6 a.py\n",
        "FROM python:3.11-slim AS a\nFROM tensorflow/tensorflow:2.22.0-gpu\n"
        "RUN pip3 install -U 'tensorflow>=2.22' \\\n  \"numpy>=2.1\" tqdm && python3 a.py\n",
    ),
    "a script": (
        "scripts/run.sh",
        "PY=${PY:-python3.7}  # python3.7\n$PY -c \"import tensorflow as tf; assert tf.__version__.startswith('1.')\"\n"
        "conda create -n tensorflow-gpu python=3.6\n",
        "PY=${PY:-python3}  # python3.7\n$PY -c \"import tensorflow as tf; assert tf.__version__.startswith('2.')\"\n"
        "conda create -n tensorflow-gpu python=3.11\n",
    ),
    "GitHub's CI": (
        ".github/workflows/ci.yml",
        "matrix:\n  python: [3.6, '3.7', 3.12]\nsteps:\n  - with: {python-version: \"3.7\"}\n",
        'matrix:\n  python: ["3.11", 3.12]\nsteps:\n  - with: {python-version: "3.11"}\n',
    ),
    "Travis": (
        ".travis.yml",
        'python:\n  - 2.7\n  - "3.6"\ninstall:\n  - "pip install tensorflow==1.15"\n',
        'python:\n  - "3.11"\ninstall:\n  - "pip install \'tensorflow>=2.22\'"\n',
    ),
    "pyenv": (".python-version", "3.6.9\r\n", "3.11\r\n"),
}


@pytest.mark.parametrize("name", EDITS)
def test_each_kind_of_file(project, cli, name):
    path, old, new = EDITS[name]
    project.write({"a.py": OLD + "import gym\n", path: old})
    report = cli("report", ".").out
    assert ("TFM120" in report, "TFM121" in report, "TFM122" in report) == (True, False, False)
    assert (cli("rewrite", ".").code, project.read(path)) == (0, new)


def test_the_finding_lists_what_was_lifted_removed_and_kept(project, cli):
    project.write({"a.py": OLD + "import gym\n", "requirements.txt": FREEZE})
    report = " ".join(cli("report", ".").out.split())
    for part in ("`astor==0.8.1` is now `astor>=0.8.1`", "Removed: `enum34==1.1`", "may be too old: gym."):
        assert part in report


def test_another_service_keeps_its_pins(project, cli):
    other = {"web/app.py": "print(1)\n", "web/requirements.txt": "numpy==1.16\n", "web/Dockerfile": "FROM python:3.6\n"}
    project.write({"model/a.py": OLD, "model/requirements/dev.txt": "pytest==4\n", **other})
    cli("rewrite", ".")
    assert {path: project.read(path) for path in other} == other
    assert project.read("model/requirements/dev.txt") == "pytest>=7.2\n"


def test_a_first_line_that_names_an_old_python(project, cli):
    project.write({"a.py": "#!/usr/bin/python2.7\n" + OLD})
    cli("rewrite", ".")
    assert project.read("a.py").startswith("#!/usr/bin/env python3\n")


@pytest.mark.parametrize("others", [{}, {"requirements.txt": "tqdm\n"}])
def test_a_needed_package_that_no_file_lists_is_named_once(project, cli, others):
    project.write({"a.py": OLD, "b.py": SUMMARIES, "c.py": SUMMARIES, **others})
    assert "b.py:1: TFM124 The migrated code needs `tensorboard`" in cli("rewrite", ".").out
    assert cli("report", ".").out.count("TFM124") == 1


def test_requirements_in_utf_16(project, cli):
    old = "tqdm\r\ntensorflow==1.15\r\n".encode("utf-16")
    project.write({"a.py": OLD, "requirements.txt": old})
    assert (cli("diff", ".").code, cli("rewrite", ".").code) == (0, 0)
    assert project.snapshot()["requirements.txt"][0] == "tqdm\r\ntensorflow>=2.22\r\n".encode("utf-16")
    assert "requirements.txt:2: TFM120" in cli("report", ".").out
    assert "u0000" not in cli("report", ".", "--format", "html").out
    cli("undo", ".")
    assert project.snapshot()["requirements.txt"][0] == old


def test_pins_stay_unless_tensorflow_code_changes(project, cli):
    project.write({"a.py": "print 1\n", "requirements.txt": "tensorflow==1.4\n"})
    cli("rewrite", ".")
    assert project.read("requirements.txt") == "tensorflow==1.4\n"


@pytest.mark.parametrize(
    "check",
    [
        "assert tf.__version__.startswith('1.')",
        "assert tf.__version__ == '1.4.0', 'Use 1.4'",
        "assert int(tf.__version__.split('.')[0]) < 2",
        "if LooseVersion(tf.__version__) >= LooseVersion('2.0'):\n    raise ImportError('too new')",
    ],
)
def test_a_check_for_version_1_asks_for_version_2(project, cli, check):
    project.write({"a.py": f"{OLD}{check}\n"})
    assert "a.py:3: TFM123" in cli("report", ".").out
    cli("rewrite", ".")
    assert project.read("a.py").endswith('(1)\nassert tf.__version__.startswith("2."), "This needs TensorFlow 2."\n')


@pytest.mark.parametrize(
    "check", ["assert tf.__version__ >= '1.4'", "if tf.__version__ < '1.4':\n    raise E", "print(tf.__version__)"]
)
def test_a_check_that_passes_stays(project, cli, check):
    project.write({"a.py": f"{OLD}{check}\n"})
    cli("rewrite", ".")
    assert project.read("a.py").endswith(f"{check}\n")
