import os
import subprocess
import sys

import pytest

from tfmigrate import pipeline
from tfmigrate.pipeline import migrate
from tfmigrate.project import stamps

# Only imports are tested, so these programs run beside a stand-in for TensorFlow.
USER = "import tensorflow as tf\nprint(SUPPORT(mnist.read_data_sets).__module__)\n"
LIBRARY = "# library\n# joins {}\n" + USER
ENTRY = "import tensorflow as tf\n"


@pytest.fixture
def run(project, tmp_path):
    project.write({"../stand_ins/tensorflow.py": "def __getattr__(name):\n    return name\n"})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "stand_ins"), "PYTHONDONTWRITEBYTECODE": "1"}

    def printed(*arguments):
        done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    return printed


def copies(project):
    return sorted(path.rpartition("/")[0] for path in project.snapshot() if path.endswith("/mnist.py"))


def test_each_folder_of_scripts_gets_a_copy(project, cli, run):
    project.write({"one/a.py": USER, "one/b.py": USER, "two/c.py": USER})
    cli("rewrite", ".")
    assert copies(project) == ["one/tf_support", "two/tf_support"]
    assert run("two/c.py") == ["tf_support.mnist"]


def test_a_script_shares_its_copy_with_the_package_beside_it(project, cli, run):
    project.write({"a.py": USER + "import pkg.m\n", "pkg/__init__.py": "", "pkg/m.py": LIBRARY.format("a.py")})
    cli("rewrite", ".")
    assert (copies(project), run("a.py")) == (["tf_support"], ["tf_support.mnist"] * 2)


def test_a_package_that_is_installed_carries_its_copy(project, cli, run):
    project.write(
        {"pkg/__init__.py": "", "pkg/m.py": LIBRARY.format("pkg/m.py"), "setup.py": "setup(packages=['pkg'])\n"}
    )
    cli("rewrite", ".")
    assert run("-c", "import pkg.m") == ["pkg.tf_support.mnist"]
    assert project.read("setup.py") == "setup(packages=['pkg', 'pkg.tf_support'])\n"


def test_an_entry_point_inside_a_package_runs_as_a_module(project, cli, run):
    entry = ENTRY + "from pkg import m\n"
    project.write({"pkg/__init__.py": "", "pkg/main.py": entry, "pkg/m.py": LIBRARY.format("pkg/main.py")})
    cli("rewrite", ".")
    assert run("-m", "pkg.main") == ["pkg.tf_support.mnist"]


def test_a_lone_script_in_a_package_runs_by_its_path_and_as_a_module(project, cli, run):
    project.write({"pkg/__init__.py": "", "pkg/main.py": USER})
    cli("rewrite", ".")
    assert run("pkg/main.py") == run("-m", "pkg.main") == ["tf_support.mnist"]


def test_a_lone_script_in_an_installed_package_uses_the_packages_copy(project, cli, run):
    project.write({"pkg/__init__.py": "", "pkg/main.py": USER, "pkg/m.py": "import pkg\n", "setup.py": ""})
    cli("rewrite", ".")
    assert (copies(project), run("-m", "pkg.main")) == (["pkg/tf_support"], ["pkg.tf_support.mnist"])


def test_a_script_that_extends_the_path_imports_the_copy_afterwards(project, cli, run):
    entry = USER.replace("print", "import sys\nsys.path.append('.')\nfrom pkg import m\nprint")
    project.write({"pkg/__init__.py": "", "pkg/m.py": LIBRARY.format("bin/a.py"), "bin/a.py": entry, "setup.py": ""})
    cli("rewrite", ".")
    assert run("bin/a.py") == ["pkg.tf_support.mnist"] * 2


@pytest.mark.parametrize(
    ("sibling", "opening", "is_shared"),
    [
        ("import pkg.m\n", "__version__ = '1'\n", True),
        ("import pkg.m\n", "from . import m\n", False),
        ("import sys\nsys.path.append('.')\nimport pkg.m\n", "", False),
        ("", "", False),
    ],
)
def test_a_script_shares_the_copy_of_a_package_that_its_folder_relies_on(project, cli, sibling, opening, is_shared):
    project.write({"pkg/__init__.py": opening, "pkg/m.py": "import pkg\n" + USER, "setup.py": ""})
    project.write({"bin/a.py": USER, "bin/b.py": sibling})
    cli("rewrite", ".")
    assert copies(project) == (["pkg/tf_support"] if is_shared else ["bin/tf_support", "pkg/tf_support"])
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize("theirs", ["tf_support.py", "tf_support/mnist.py"])
def test_the_users_own_name_is_never_taken(project, cli, run, theirs):
    project.write({"a.py": USER, theirs: "mine = 1\n"})
    cli("rewrite", ".")
    assert (run("a.py"), project.read(theirs)) == (["tf_support2.mnist"], "mine = 1\n")
    assert cli("diff", ".").bytes == b""


def test_the_rules_leave_imports_of_the_users_own_package_alone(project, cli, monkeypatch):
    monkeypatch.setattr(pipeline, "migrate", migrate)
    theirs = "from tf_support import ops, unused\n"
    project.write(
        {
            "a.py": ENTRY + theirs + "print(tf.div(ops.log(4.0), ops.two))\n",
            "tf_support/ops.py": ENTRY + "two = 2\ndef log(x):\n    return tf.log(x)\n",
            "tf_support/unused.py": "",
        }
    )
    assert cli("rewrite", ".").code == 0
    new = project.read("a.py")
    assert theirs in new and "from tf_support2 import ops as tf_ops\n" in new and "tf_ops.div(ops.log(" in new
    assert "tf.math.log" in project.read("tf_support/ops.py")
    assert '"tf_support/ops.py"' in project.read(".tfmigrate/record.json")
    assert cli("diff", ".").bytes == b""


def test_a_later_rewrite_extends_the_copy_and_keeps_what_it_had(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(optimizers.Adam)\n"})
    cli("rewrite", ".")
    assert "class RMSProp" not in project.read("tf_support/optimizers.py")
    project.write({"b.py": ENTRY + "SUPPORT(optimizers.RMSProp)\n"})
    cli("rewrite", ".")
    assert all(f"class {name}(" in project.read("tf_support/optimizers.py") for name in ("Adam", "RMSProp"))


@pytest.mark.parametrize("package", ["", "pkg."])
def test_what_a_migrated_project_comes_to_use_is_added(project, cli, package):
    project.write({"pkg/__init__.py": "", "pkg/m.py": "import pkg\n", "setup.py": ""} if package else {})
    script, copy = package.replace(".", "/") + "a.py", package.replace(".", "/") + "tf_support"
    project.write({script: ENTRY + "saver = SUPPORT(checkpoints.Saver)()\n"})
    cli("rewrite", ".")
    assert "def restore" not in project.read(f"{copy}/checkpoints.py")
    more = f"from {package}tf_support import losses\nlosses.log_loss\n"
    project.write({script: project.read(script) + more, "helper.py": "def load(saver):\n    saver.restore('model')\n"})
    assert cli("rewrite", ".").code == 0
    assert "def restore" in project.read(f"{copy}/checkpoints.py")
    assert "def log_loss" in project.read(f"{copy}/losses.py")
    assert cli("diff", ".").bytes == b""


def test_a_file_that_another_script_imports_counts_for_the_same_copies_each_time(project, cli):
    helper = "# library\n# joins run/b.py\n" + ENTRY + "SUPPORT(losses.log_loss)\n"
    project.write({"a.py": USER, "run/b.py": ENTRY, "utils/helper.py": helper})
    cli("rewrite", ".")
    assert cli("diff", ".").bytes == b""


def test_an_older_copy_is_updated_unless_it_was_edited(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(feeds.to_numpy)\n"})
    cli("rewrite", ".")
    today, older = project.read("tf_support/feeds.py"), stamps.stamped("def to_numpy(values):\n    return values\n")
    project.write({"tf_support/feeds.py": older})
    assert (cli("rewrite", ".").code, project.read("tf_support/feeds.py")) == (0, today)
    project.write({"tf_support/feeds.py": older + b"# mine\n"})
    assert (cli("rewrite", ".").code, project.read("tf_support/feeds.py")) == (0, older.decode() + "# mine\n")
    assert "tf_support/feeds.py:1: TFM109" in cli("report", ".").out


def test_a_feature_is_added_when_it_comes_to_be_used_and_then_stays(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(trace.function)\n"})
    cli("rewrite", ".")
    for code, has_queues in ("", False), ("lines.enqueue(1)\n", True), ("", True):
        project.write({"b.py": code})
        cli("rewrite", ".")
        assert ("QueueClose" in project.read("tf_support/trace.py")) == has_queues


def test_an_edited_module_that_lacks_a_feature_is_reported(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(summaries.scalar)\n"})
    cli("rewrite", ".")
    project.write({"tf_support/summaries.py": project.read("tf_support/summaries.py") + "# mine\n"})
    project.write({"b.py": "from tf_support.weight_store import store\n"})
    assert "tf_support/summaries.py:1: TFM109" in cli("report", ".").out


@pytest.mark.parametrize("edited", ["", "feeds.py", "trace_steps.py", "trace_streams.py"])
def test_the_parts_of_an_older_copy_are_joined_all_at_once_or_not_at_all(project, cli, edited):
    project.write({"a.py": ENTRY + "SUPPORT(trace.function)\nSUPPORT(feeds.like)\n"})
    cli("rewrite", ".")
    older = {
        "trace.py": "from .trace_steps import function, reset\n",
        "trace_steps.py": "def function(inputs, outputs): ...\ndef reset(): ...\n",
        "trace_streams.py": project.read("tf_support/trace_streams.py").replace(".trace ", ".trace_steps "),
    }
    project.write({f"tf_support/{name}": stamps.stamped(text) for name, text in older.items()})
    project.write({f"tf_support/{edited}": project.read(f"tf_support/{edited}") + "# mine\n"} if edited else {})
    cli("rewrite", ".")
    is_joined = not edited.startswith("trace")
    assert ("def reset" in project.read("tf_support/trace.py")) == is_joined
    assert ("can be deleted" in project.read("tf_support/trace_steps.py")) == is_joined
    assert ("from .trace import" in project.read("tf_support/trace_streams.py")) == is_joined
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize("spec", ["tf.TensorSpec([])", "None"])
def test_an_older_file_stays_where_the_program_relies_on_what_it_did(project, cli, spec):
    project.write({"a.py": f"{ENTRY}x_spec = {spec}\nSUPPORT(feeds.like)\n"})
    cli("rewrite", ".")
    older = stamps.stamped("def like(model, values):\n    if values is None:\n        return None\n")
    project.write({"tf_support/feeds.py": older})
    cli("rewrite", ".")
    assert (project.read("tf_support/feeds.py") == older.decode()) == (spec == "None")


@pytest.mark.parametrize("requirements", ["", "tensorflow==1.15.5\n"])
def test_a_project_that_now_requires_tf_keras_gets_no_substitutes(project, cli, requirements):
    project.write({"a.py": ENTRY + "SUPPORT(stand_ins.for_layers)()\n"})
    project.write({"requirements.txt": requirements} if requirements else {})
    cli("rewrite", ".")
    assert ("tf_support/substitutes.py" in project.snapshot()) == (not requirements)
    assert cli("diff", ".").bytes == b""


def test_a_copy_with_functions_that_are_no_longer_shipped_keeps_them(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(feeds.to_numpy)\n"})
    cli("rewrite", ".")
    earlier = stamps.stamped("def select(results, names):\n    return results\n")
    project.write({"tf_support/feeds.py": earlier, "b.py": ENTRY + "SUPPORT(feeds.like)\n"})
    cli("rewrite", "b.py")
    assert project.read("tf_support/feeds.py") == earlier.decode()
    assert "from tf_support2 import feeds" in project.read("b.py")


def test_an_edited_copy_is_never_overwritten(project, cli):
    project.write({"a.py": ENTRY + "SUPPORT(optimizers.Adam)\n"})
    cli("rewrite", ".")
    edited = project.read("tf_support/optimizers.py") + "# mine\n"
    more = "SUPPORT(optimizers.RMSProp)\n"
    project.write({"tf_support/optimizers.py": edited, "a.py": project.read("a.py") + more, "b.py": ENTRY + more})
    result = cli("rewrite", ".")
    assert (result.code, project.read("tf_support/optimizers.py")) == (1, edited)
    assert "a.py:1: TFM105" in result.out
    assert "from tf_support2 import optimizers" in project.read("b.py")


@pytest.mark.parametrize(
    ("script", "imports"),
    [("main.py", "import utils.rows"), ("run/main.py", "import sys\nsys.path.insert(0, 'utils')\nimport rows")],
)
def test_a_helper_finds_the_copy_of_the_script_that_imports_it(project, cli, run, script, imports):
    project.write({"utils/rows.py": LIBRARY.format("utils/rows.py"), script: imports + "\n"})
    cli("rewrite", ".")
    assert run(script) == ["tf_support.mnist"]


def test_a_script_without_tensorflow_in_a_package_has_a_copy_beside_it(project, cli, run):
    project.write({"data/__init__.py": "", "data/prepare.py": LIBRARY.format("data/prepare.py")})
    cli("rewrite", ".")
    assert run("data/prepare.py") == ["tf_support.mnist"]
