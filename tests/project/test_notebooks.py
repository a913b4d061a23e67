import json

import pytest

from tfmigrate.pipeline.files.sources import python3_texts
from tfmigrate.project.errors import Unusable
from tfmigrate.project.notebooks import magics
from tfmigrate.project.notebooks.notebook import Notebook

IMPORT = "import tensorflow as tf\n"


def notebook(*sources, indent=1, **metadata):
    """A source that starts with "md:" is a Markdown cell."""
    output = {"output_type": "stream", "name": "stdout", "text": ["tf.old(é)\n"]}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": [source[3:]]}
        if source.startswith("md:")
        else {"cell_type": "code", "metadata": {"id": 1.50}, "outputs": [output], "source": source.splitlines(True)}
        for source in sources
    ]
    content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2}
    return json.dumps(content, indent=indent, ensure_ascii=False) + "\n"


def cells(text):
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]


def lines(text):
    return "".join(cells(text)[1:]).splitlines(keepends=True)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: json.dumps(json.loads(text), separators=(",", ":")),
        lambda text: json.dumps(json.loads(text), indent="\t", sort_keys=True).replace("<", "\\u003c"),
        lambda text: json.dumps({"cells": [{"source": source, "cell_type": "code"} for source in cells(text)[1:]]}),
        lambda text: json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": lines(text)}]}]}, indent=1),
    ],
    ids=["jupyter", "windows", "compact", "escaped", "one string", "format 3"],
)
def test_only_the_edited_lines_change(project, cli, saved):
    def made(call):
        return saved(notebook("md:Call tf.old(1)", IMPORT, f"é = 1 < 2\n{call}(1)"))

    project.write({"a.ipynb": made("tf.old")})
    assert cli("rewrite", ".").code == 0
    assert project.read("a.ipynb") == made("tf.new")
    assert cli("diff", ".").bytes == b""


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline\ntf.old(1)",
        "%%time\ntf.old(1)\n",
        "\n%%capture out\nif x:\n    !ls 'a b'\n    tf.old(1)",
        "%time y = tf.old(1)",
        "%timeit -n 3 tf.old(1)",
        "files = !ls\ntf.nn?\n?tf\ntf.old(1)",
        "!wget a \\\n  b\ntf.old(1)",
        "pip install tqdm\ncd ..\ntf.old(1)",
        "x = (7\n  % 2\n  != 1)\ny = '''\n!not a command\n'''\ntf.old(1)",
        "from __future__ import print_function\ntf.old(1)",
        "get_ipython().run_cell('x = 1')\ntf.old(1)",
        "await fetch()\ntf.old(1);",
    ],
)
def test_magics_survive_an_edit_to_their_cell(project, cli, source):
    project.write({"a.ipynb": notebook(IMPORT, source)})
    assert cli("rewrite", ".").code == 0
    assert cells(project.read("a.ipynb")) == [IMPORT, source.replace("tf.old", "tf.new")]


def test_other_languages_are_left_alone(project, cli):
    other = notebook(IMPORT + "tf.old(1) <- 2", kernelspec={"language": "R"})
    project.write({"a.ipynb": notebook(IMPORT, "%%bash\necho (1 '", "tf.old(2)"), "r.ipynb": other})
    project.write({".ipynb_checkpoints/a.ipynb": "{"})
    assert cli("rewrite", ".").code == 0
    assert cells(project.read("a.ipynb"))[2] == "tf.new(2)"
    assert project.read("r.ipynb") == other


def test_installing_lines_ask_for_current_tensorflow(project, cli):
    install = "%tensorflow_version 1.x\n!pip install -q tensorflow-gpu==1.15 tqdm==4.1 'numpy<1.17'"
    project.write({"a.ipynb": notebook(install, IMPORT)})
    cli("rewrite", ".")
    assert cells(project.read("a.ipynb"))[0] == "!pip install -q \"tensorflow>=2.22\" tqdm==4.1 'numpy>=2.1'"
    assert cli("diff", ".").bytes == b""


def test_python_2_cells(project, cli):
    project.write({"a.ipynb": notebook("%pylab inline\nprint 'a'", "for i in xrange(3):\n    print i")})
    cli("rewrite", ".")
    assert cells(project.read("a.ipynb")) == ["%pylab inline\nprint('a')", "for i in range(3):\n    print(i)"]


def test_findings_name_the_cell_and_the_line_of_the_file(project, cli):
    text = notebook("md:Title", IMPORT, "%%time\nx = 1\ntf.hard(2)")
    project.write({"a.ipynb": text})
    assert "a.ipynb:cell 3:3: TFM111" in cli("report", ".").out
    (finding,) = json.loads(cli("report", ".", "--format", "json").out)["programs"][0]["findings"]
    assert "tf.hard(2)" in text.split("\n")[finding["line"] - 1]


@pytest.mark.parametrize(
    ("content", "place"),
    [("", "1"), ("{\n<<<<<<< HEAD", "2"), ("[]", "1"), ('{"cells": [3]}', "1"), (notebook("x", "def (:"), "cell 2:1")],
)
def test_a_broken_notebook_is_skipped(project, cli, content, place):
    project.write({"a.ipynb": content})
    result = cli("rewrite", ".")
    assert (result.code, project.read("a.ipynb")) == (1, content)
    assert f"a.ipynb:{place}: TFM102" in result.out


def test_a_graph_spread_over_cells_moves_into_the_first():
    old = Notebook(notebook("x = 1", "md:Then", "y = x", "z = y", "print(z)").encode())
    head, _, last = old.text.rpartition("# %%")
    first, *rest = head.splitlines(keepends=True)
    new = old.with_text(f"{first}def build():\n{''.join('    ' + line for line in rest)}# %%{last}")
    assert cells(new) == ["def build():\n    x = 1\n    y = x\n    z = y", "Then", "", "", "print(z)"]


def test_code_stays_in_its_cell_when_the_marker_is_lost():
    old = Notebook(notebook("a = 1", "b = 2", "c = 3").encode())
    assert cells(old.with_text("import keras\na = 1\nb = 2\nb += 1\nc = 3\n")) == [
        "import keras\na = 1",
        "b = 2\nb += 1",
        "c = 3",
    ]


def test_a_cell_of_shell_code_is_never_joined_with_python():
    old = Notebook(notebook("a = 1", "%%bash\nls").encode())
    with pytest.raises(Unusable, match="not Python"):
        old.with_text("def build():\n    a = 1\n    " + magics.mask("%%bash\nls\n"))


def test_a_cell_may_be_indented_as_a_whole(project, cli):
    project.write({"a.ipynb": notebook(IMPORT, "  x = 1\n", "\n  if x:\n    tf.old(1)\n")})
    assert cli("rewrite", ".").code == 0
    assert cells(project.read("a.ipynb"))[1:] == ["  x = 1\n", "if x:\n  tf.new(1)\n"]


def test_the_text_that_verify_runs_needs_no_ipython(project):
    cells = ["%matplotlib inline\nx = 1", "if x:\n    !pip install nothing\n%time x += 1", "%%bash\nexit 1"]
    document = {"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    project.write({"a.ipynb": json.dumps(document)})
    names = {}
    exec(python3_texts(project.root, "a.ipynb")["a.ipynb"], names)
    assert names["x"] == 2


@pytest.mark.parametrize("first", ["from __future__ import print_function\nprint(1, 2)", "print(1, end='')"])
def test_print_as_a_function_in_one_cell_and_a_statement_in_another(project, cli, first):
    project.write({"a.ipynb": notebook(first, "print 'a', 2")})
    cli("rewrite", ".")
    assert cells(project.read("a.ipynb")) == [first, "print('a', 2)"]
