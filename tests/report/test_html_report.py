import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tfmigrate import pipeline
from tfmigrate.core.findings import Status
from tfmigrate.core.outcome import Place, Program, SignatureChange, VariableRecord
from tfmigrate.project.stored import record

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")

OLD = "import tensorflow as tf\ntf.old(1)\n"
HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def open_report(browser, cli, tmp_path):
    page, problems, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "report.html"

    def opened():
        cli("report", ".", "--format", "html", "-o", file)
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert (problems, set(requests)) == ([], {file.as_uri()})


def test_state_blockers_and_filters(project, open_report):
    project.write({"a.py": OLD, "b.py": OLD, "hard.py": OLD + "tf.hard(2)\n", "broken.py": "def (:\n" + "\n" * 9})
    page = open_report()
    expect(page.locator(".headline")).to_contain_text("4 programs: 2 native, 1 compat, 1 skipped.")
    expect(page.locator(".next pre")).to_have_text("tfmigrate rewrite .")
    expect(page.get_by_role("button")).to_have_text(["TFM102", "TFM111"])
    shown = page.locator(".program:visible > summary .name")
    page.get_by_label("status").select_option("native")
    expect(shown).to_have_text(["a.py", "b.py"])
    page.get_by_label("File name").fill("B.")
    expect(shown).to_have_text(["b.py"])
    page.get_by_role("button", name="TFM111").click()
    expect(shown).to_have_text(["hard.py"])
    shown.click()
    expect(page.locator("td.code.removed")).to_have_text("tf.old(1)")
    expect(page.locator("td.code.added mark")).to_have_text("new")
    expect(page.locator("tr:has(td.code:text-is('tf.hard(2)')) + tr .finding")).to_contain_text("hard.py:3")


def test_source_text_stays_text(project, open_report):
    project.write({"<img src=x>.py": f"{OLD}tf.hard(2)  # {HOSTILE}\n"})
    page = open_report()
    expect(page.locator(".finding")).to_contain_text(HOSTILE)
    expect(page.locator(".program > summary .name")).to_have_text("<img src=x>.py")
    expect(page.locator("img")).to_have_count(0)


def test_maps_and_plots_after_a_rewrite(project, cli, open_report, monkeypatch):
    place = Place("a.py", 2)
    program = Program(["a.py"], ["a.py"], Status.NATIVE, 5, texts={"a.py": "import keras\n"})
    program.variables.append(VariableRecord(place, "dense/kernel", "Model.dense"))
    program.signature_changes.append(SignatureChange(place, "Model.train", "no longer takes `sess`"))
    monkeypatch.setattr(pipeline, "migrate", lambda sources, *rest: [program] if sources["a.py"] == OLD else [])
    project.write({"a.py": OLD})
    cli("rewrite", ".")
    series = {"name": "loss", "steps": [1, 2, 3], "old": [3.0, 2.0, 1.0], "new": [3.0, float("nan"), 1.5]}
    check = {"entry": "a.py", "verdict": "differs", "summary": "The loss differs.", "series": [series]}
    record.save_verdicts(project.root, {"version": 1, "verdict": "differs", "checks": [check]})
    page = open_report()
    old, new = (page.locator(f"path.{side}").get_attribute("d") for side in ("old", "new"))
    assert (old.count("M"), old.count("L"), new.count("M"), new.count("L")) == (1, 2, 2, 0)
    page.get_by_text("Variables (1)").click()
    for text in ("Model.dense", "no longer takes sess", "a debugger cannot step through", "import keras"):
        expect(page.locator(".program")).to_contain_text(text)
    backgrounds = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1]


def test_a_thousand_files_build_no_diff_until_one_is_opened(project, open_report):
    project.write({f"program_{number}.py": OLD for number in range(1000)})
    page = open_report()
    expect(page.locator(".program")).to_have_count(1000)
    expect(page.locator(".diff")).to_have_count(0)
    page.get_by_text("program_999.py").click()
    expect(page.locator(".diff")).to_have_count(1)


def test_the_bar_is_sized_by_the_users_lines_and_support_code_is_folded(project, open_report):
    project.write({"a.py": OLD + "SUPPORT(optimizers.Adam)\n", "hard.py": OLD + "tf.hard(2)\n" * 28})
    page = open_report()
    assert [part.evaluate("part => part.style.flexGrow") for part in page.locator(".bar span").all()] == ["3", "30"]
    expect(page.get_by_text("tf_support/optimizers.py")).to_have_count(0)
    page.locator(".support > summary").click()
    expect(page.get_by_text("tf_support/optimizers.py")).to_have_count(1)
