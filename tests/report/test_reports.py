import contextlib
import json
import os
import pty
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tfmigrate import pipeline
from tfmigrate.project.stored import record
from tfmigrate.report import codes

REPOSITORY = Path(__file__).parents[2]
OLD = "import tensorflow as tf\ntf.old(1)\n"
HOSTILE = "</script><img src=x> `tick` | pipe [a](b) @team ::error::x \x1b[31m %0A"
HARD = f"import tensorflow as tf\ntf.old(1)\ntf.hard(2)  # {HOSTILE}\n"
HOSTILE_NAME = "a|`<b>,\n::error::\x1b[2J.py"


def report(cli, *options):
    return json.loads(cli("report", ".", "--format", "json", *options).out)


def codes_in(content):
    return [finding["code"] for program in content["programs"] for finding in program["findings"]]


def test_text(project, cli):
    project.write({"a.py": OLD, "b.py": OLD + "tf.hard(2)\n", "broken.py": "x = 1\ndef (:\n"})
    result = cli("report", ".")
    assert result.code == 1
    assert result.out == (
        "native   a.py  (form 1, no variables; not verified)\n"
        "compat   b.py  (not verified)\n"
        "  b.py:3: TFM111 tf.hard(2)\n"
        "      Simplify.\n"
        "skipped  broken.py\n"
        "  broken.py:2: TFM102 The file is neither valid Python 3.11 nor Python 2: invalid syntax.\n"
        "      Fix the syntax error, or exclude the file.\n"
        "\n"
        "Blockers, by the code that they hold back:\n"
        "  TFM111 Division may have changed meaning: 3 lines in 1 program\n"
        "  TFM102 File cannot be parsed: 2 lines in 1 program\n"
        "\n"
        "3 programs: 1 native, 1 compat, 1 skipped. A rewrite would change 2 files.\n"
        "Next: apply the changes: tfmigrate rewrite .\n"
    )


def test_json_before_and_after_a_rewrite(project, cli):
    project.write({"a.py": OLD, "b.py": OLD + "SUPPORT(optimizers.Adam)\ntf.hard(2)\n"})
    before = report(cli)
    assert (before["version"], before["summary"]["native"], before["summary"]["compat"]) == (1, 1, 1)
    assert (before["pending_files"][:2], before["rewritten_files"]) == (["a.py", "b.py"], [])
    cli("rewrite", ".")
    after = report(cli)
    assert (after["pending_files"], after["rewritten_files"]) == ([], before["pending_files"])
    assert after["programs"][0]["form"] == 1
    # The added import moved the line.
    assert [content["programs"][1]["findings"][0]["line"] for content in (before, after)] == [4, 5]
    assert record.load(project.root)[1].findings[0].line == 4


def test_every_json_key_is_documented(project, cli):
    project.write({"a.py": HARD})
    content, manual = report(cli), (REPOSITORY / "docs/reports.md").read_text()
    program = content["programs"][0]
    assert [key for key in (*content, *program, *program["findings"][0]) if f"`{key}`" not in manual] == []


def test_check_fails_while_a_rewrite_is_due(project, cli):
    project.write({"a.py": OLD})
    hook = re.search(r"entry: tfmigrate (.*)", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())[1].split()
    assert (cli("report", ".").code, cli(*hook).code) == (0, 1)
    cli("rewrite", ".")
    assert cli(*hook).code == 0


def test_verdicts_show_until_the_code_changes(project, cli):
    project.write({"a.py": OLD})
    cli("rewrite", ".")
    check = {"entry": "a.py", "verdict": "differs", "summary": "The loss differs."}
    record.save_verdicts(project.root, {"version": 1, "verdict": "differs", "checks": [check]})
    assert "verify: differs for a.py: The loss differs." in cli("report", ".").out
    assert "| differs | The loss differs. |" in cli("report", ".", "--format", "md").out
    project.write({"b.py": OLD})
    assert report(cli)["verify"] is None
    cli("rewrite", ".")
    assert report(cli)["verify"] is None


def test_select_ignore_and_comments_hide_findings_but_keep_the_status(project, cli):
    project.write({"a.py": HARD, "broken.py": "def (:\n"})
    assert codes_in(report(cli, "--select", "tfm10")) == ["TFM102"]
    assert codes_in(report(cli, "--select", "TFM102,TFM111", "--ignore", "TFM102")) == ["TFM111"]
    project.write({"pyproject.toml": '[tool.tfmigrate]\nignore = ["TFM111"]\nexclude = ["broken.py"]\n'})
    assert (codes_in(report(cli)), cli("report", ".").code) == ([], 1)
    assert codes_in(report(cli, "--ignore", "TFM102")) == ["TFM111"]
    project.write({"pyproject.toml": "", "broken.py": ""})
    lines = ["tf.hard(1)  # tfmigrate: ignore[TFM102, TFM111]", "# tfmigrate: ignore[TFM111]", "tf.hard(2)"]
    project.write({"a.py": OLD + "\n".join([*lines, "tf.hard(3)  # tfmigrate: ignore[TFM102]"])})
    assert [finding["line"] for finding in report(cli)["programs"][0]["findings"]] == [6]


@pytest.mark.parametrize("table", ['exclude = "a"', "jobs = 0", "exlude = []", "exclude = ["])
def test_bad_settings(project, cli, table):
    project.write({"pyproject.toml": f"[tool.tfmigrate]\n{table}\n"})
    result = cli("report", ".")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "pyproject.toml" in result.err


def test_text_and_github_stay_text(project, cli):
    project.write({HOSTILE_NAME: HARD})
    for arguments in (
        ["report", "."],
        ["diff", ".", "--stat"],
        ["report", ".", "--format", "github"],
        ["rewrite", "."],
    ):
        result = cli(*arguments)
        assert "\x1b" not in result.out + result.err
        assert "\n::error" not in result.out + result.err
    annotation, _ = cli("report", ".", "--format", "github").out.splitlines()
    assert annotation.startswith("::warning file=a|`<b>%2C%0A%3A%3Aerror%3A%3A\\x1b[2J.py,line=3,title=TFM111::tf.hard")
    assert annotation.endswith("%250A%0ASimplify.")


def test_markdown_stays_text(project, cli):
    project.write({HOSTILE_NAME: HARD})
    rendered = MarkdownIt("commonmark").enable("table").render(cli("report", ".", "--format", "md").out)
    tags = set(re.findall(r"<(\w+)", rendered))
    assert tags == {"h2", "h3", "p", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert "<td><code>a|`&lt;b&gt;,\\n::error::\\x1b[2J.py:3</code></td>" in rendered
    assert "| pipe [a](b) @\u2060team" in rendered


def test_markdown_fits_a_pull_request(project, cli):
    project.write({f"program_{number}.py": HARD * 3 for number in range(300)})
    text = cli("report", ".", "--format", "md").out
    assert len(text) < 65_536
    assert "more are in the HTML report" in text


def test_sarif(project, cli, monkeypatch):
    project.write({"a b.py": HARD})
    monkeypatch.chdir(project.root.parent)
    content = json.loads(cli("report", "project", "--format", "sarif").out)
    (run,) = content["runs"]
    (result,) = run["results"]
    assert (content["version"], result["level"]) == ("2.1.0", "warning")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "TFM111"
    assert "\\[a\\](b)" in result["message"]["text"]
    place = {"artifactLocation": {"uri": "project/a%20b.py"}, "region": {"startLine": 3}}
    assert result["locations"] == [{"physicalLocation": place}]


def test_every_code_has_a_page_with_a_before_and_after(cli):
    files = [file for folder in ("tfmigrate", "transforms") for file in (REPOSITORY / folder).rglob("*.py")]
    used = {code for file in files for code in re.findall(r"""["'](TFM\d{3})["']""", file.read_text())}
    assert "TFM101" in used
    assert sorted(used - set(codes.all_codes())) == []
    for code in codes.all_codes():
        page = cli("explain", code.lower()).out
        assert re.fullmatch(rf"# {code}: .*## Before\n.*```.*## After\n.*```.*", page, re.DOTALL), code
    assert "TFM101  File cannot be read\n" in cli("explain").out


def on_a_terminal(folder, **environment):
    reader, writer = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    command = [sys.executable, "-m", "tfmigrate", "diff", folder]
    with subprocess.Popen(command, stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        chunks = []
        with open(reader, "rb", buffering=0) as screen, contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                chunks.append(chunk)
    return b"".join(chunks).decode()


def test_a_terminal_gets_colour_progress_and_cells(tmp_path):
    cell = {"cell_type": "code", "source": ["print 1  # \x1b[2J"]}
    (tmp_path / "old.ipynb").write_text(json.dumps({"cells": [cell]}))
    coloured, plain = on_a_terminal(tmp_path), on_a_terminal(tmp_path, NO_COLOR="1")
    assert "\x1b[32m+print(1)  # \\x1b[2J" in coloured
    assert "Migrating" in coloured
    assert "+++ b/old.ipynb:cell 1" in plain
    assert "\x1b[32m" not in plain


def test_shell_completion():
    words = {"_TFMIGRATE_COMPLETE": "complete_bash", "COMP_WORDS": "tfmigrate explain TFM11", "COMP_CWORD": "2"}
    done = subprocess.run([sys.executable, "-m", "tfmigrate"], env=os.environ | words, capture_output=True, text=True)
    assert done.stdout.split() == ["TFM110", "TFM111"]


def test_the_pre_commit_hook_fails_until_the_rewrite(project, cli):
    hook = re.search(r"entry: tfmigrate (.*)", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())[1].split()
    project.write({"a.py": "import tensorflow as tf\ntf.old(1)\n"})
    assert [cli(*command).code for command in (hook, ("rewrite", "."), hook)] == [1, 0, 0]


@pytest.mark.parametrize("output_format", ["text", "md", "html"])
def test_a_builder_that_is_traced_once_cannot_be_stepped_through(project, cli, monkeypatch, output_format):
    project.write({"a.py": OLD})
    assert "debugger" not in cli("report", ".", "--format", output_format).out
    migrate = pipeline.migrate
    monkeypatch.setattr(pipeline, "migrate", lambda *given: [replace(p, form=5) for p in migrate(*given)])
    assert "a debugger cannot step through it" in cli("report", ".", "--format", output_format).out
    cli("rewrite", ".")
    assert "a debugger cannot step through it" in cli("report", ".", "--format", output_format).out
