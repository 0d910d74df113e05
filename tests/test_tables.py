"""benchmarks/tables.py writes the measured figures of the docs from benchmarks/results."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPT = ROOT / "benchmarks" / "tables.py"


def run_script(*arguments):
    command = [sys.executable, SCRIPT, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def repository(tmp_path):
    shutil.copytree(ROOT / "benchmarks" / "results", tmp_path / "benchmarks" / "results")
    return tmp_path


def set_scores(repository, file, sets):
    (repository / "benchmarks" / "results" / file).write_text(json.dumps({"sets": sets}))


def test_no_page_has_stale_figures():
    result = run_script("--check")
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_builder_is_used_by_a_page(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT.parent)
    script = runpy.run_path(str(SCRIPT))
    pages = [page for pattern in script["PAGES"] for page in ROOT.glob(pattern)]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert set(re.findall(r"<!--figures:(\w+)-->", text)) == set(script["BUILDERS"])


def test_a_stale_figure_fails_the_check_until_it_is_rewritten(repository):
    speed, page = repository / "benchmarks/results/speed.json", repository / "README.md"
    speed.write_text(json.dumps({"times_stock_spacy": {"sentences": 12.3}}))
    page.write_text(stale := "It is <!--figures:speedup_on_sentences-->99<!--end--> times.\n")
    checked = run_script("--check", "--root", repository)
    assert (checked.returncode, checked.stdout, page.read_text()) == (
        1,
        "Stale: README.md\n",
        stale,
    )
    assert run_script("--root", repository).returncode == 0
    assert page.read_text() == stale.replace("99", "12")
    assert run_script("--check", "--root", repository).returncode == 0


def test_a_test_set_that_was_not_scored_gives_a_dash_or_no_row(repository):
    own = {"texts": 10, "aspects": 50.0}
    set_scores(repository, "accuracy.json", {"native-pl-hotels": own, "semeval2016-es": own})
    set_scores(repository, "accuracy_large.json", {"native-new": own})
    names = "native", "semeval", "summary", "all_measures", "mabsa", "other_sets"
    page = repository / "README.md"
    page.write_text("".join(f"<!--figures:{name}--><!--end-->\n" for name in names))
    assert run_script("--root", repository).returncode == 0
    text = page.read_text(encoding="utf-8")
    assert "| Polish hotels | 50.0 | – |\n| native-new | – | 50.0 |" in text
    assert "| Mean of es, fr, nl, ru | – | – | 67.2 |" in text
    assert "Chinese" not in text
    assert "| en |" not in text


def test_the_readme_has_all_of_its_headline_rows():
    """A row that finds no results is left out, which a renamed key would otherwise hide."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for row in "Sentences per second", "Peak memory", "F1, SemEval-2016", "F1, native reviews":
        assert re.search(rf"^\| {row}[^|]*\| \d", readme, re.MULTILINE), row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<!--figures:nonesuch--><!--end-->", "no builder called nonesuch"),
        ("<!--figures:native--> Prose. <!--figures:semeval--><!--end-->", "has no <!--end-->"),
    ],
)
def test_a_faulty_marker_is_named_and_loses_no_prose(repository, text, message):
    (page := repository / "README.md").write_text(text)
    assert message in run_script("--root", repository).stderr
    assert page.read_text() == text
