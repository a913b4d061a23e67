import pytest

OLD = "import tensorflow as tf\ntf.old(1)\n"
SUMMARIES = OLD + "tf.summary.scalar('loss', 1)\n"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "requirements-dev.txt",
            "# tensorflow==1.4\r\nTensorFlow_GPU == 1.15.0  # why\r\nnumpy==1.16.4\r\nsix>=1.1\r\ntqdm==4.1",
            "# tensorflow==1.4\r\ntensorflow>=2.22  # why\r\ntensorboard>=2.22\r\nnumpy>=1.26\r\nsix>=1.1\r\ntqdm==4.1",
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
            "name: tensorflow\ndependencies:\n  - python>=3.11\n  - conda-forge::numpy>=1.26\n"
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
            '[tool.poetry.dependencies]\npython = ">=3.11"\ntensorflow = ">=2.22"\ntensorboard = ">=2.22"\n',
        ),
        (
            "environment.yml",
            "dependencies:\n  - pandas=0.23.0=py36_0\n  - tensorflow=1.12.0\n  - tensorflow-base=1.12.0=gpu_py36_0\n"
            "  - pip:\n    - tensorflow-tensorboard==1.5.1\n    - scikit_learn>=0.19\n",
            "dependencies:\n  - pandas>=2.2.2\n  - tensorflow>=2.22\n  - tensorboard>=2.22\n"
            "  - pip:\n    - scikit_learn>=0.19\n",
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
        ("docker/Dockerfile.gpu", "# tensorflow-gpu\nFROM tensorflow/tensorflow:1.15.5-gpu\n", "2: TFM122"),
    ],
)
def test_what_is_not_edited_is_reported(project, cli, path, content, finding):
    project.write({"a.py": OLD, path: content})
    before = project.snapshot()[path]
    assert f"{path}:{finding}" in cli("report", ".").out
    assert (cli("rewrite", ".").code, project.snapshot()[path]) == (0, before)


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
