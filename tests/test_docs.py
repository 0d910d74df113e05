"""The manual is followed as written: each page's snippets run in order, in one new folder.

Training takes two steps, and tiny models stand in for those that must be downloaded. A command
that installs, downloads, starts a cluster or runs a project or a benchmark is only checked for
naming real things. test_projects.py and test_install.py run the main ones.
"""

import ast
import csv
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
import spacy
import srsly
import typer
from openpyxl import Workbook

from xlmrsa_spacy.analysis.ray import ray_session
from xlmrsa_spacy.cli import build_app
from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.translation.local import LocalTranslator

ROOT = Path(__file__).parent.parent
PLUGIN = ROOT / "components" / "template_plugin" / "README.md"
INDEXES = "benchmarks/README.md", "configs/README.md"
PAGES = sorted(
    page
    for pattern in ("*.md", "docs/*.md", "components/**/*.md", "projects/**/README.md", *INDEXES)
    for page in ROOT.glob(pattern)
)
SNIPPET = re.compile(r"^```(python|sh|bash)\n((?s:.*?))^```", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")
QUICK = "--training.max_steps 2 --training.eval_frequency 2"


def name(path):
    return str(path.relative_to(ROOT))


def snippets(page):
    """Each Python block as a string, and each shell command as a list of words."""
    for language, code in SNIPPET.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield code
        else:
            for line in code.replace("\\\n", " ").splitlines():
                yield shlex.split(re.sub(r"^\w+=\w+ ", "", line), comments=True)


@pytest.fixture
def users_files(tmp_path, monkeypatch, toy_reviews, toy_corpus):
    """The files that the manual supposes its reader to have."""
    monkeypatch.chdir(tmp_path)
    for folder in "configs", "examples":
        shutil.copytree(ROOT / folder, folder)
    rows = [["date", "hotel", "country", "lang", "score", "stars", "Title", "review"]]
    for number in range(120):
        word, stars = [("great", 5), ("awful", 1)][number % 2]
        place = ["north", "south"][number // 2 % 2]
        score, text = 2 * stars - number % 3 // 2, f"Day {number}: the soup was {word}."
        language = {"north": "en", "south": "de"}[place]
        rows.append(["2026-01-15", place, place, language, score, stars, "Lunch", text])
    with Path("reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    labels = [{"text": review.text, "aspects": review.aspects} for review in toy_reviews]
    for workbook_name, labels_name in ("reviews", "english"), ("export", "labels"):
        workbook.save(f"{workbook_name}.xlsx")
        srsly.write_jsonl(f"{labels_name}.jsonl", labels)
    shutil.copy(toy_corpus, "test.spacy")
    Path("brackets.txt").write_text("The [soup:negative] was cold.\n")


@pytest.fixture
def shell(cli, request, monkeypatch, tmp_path):
    def stand_in(config):
        """The settings that make a config quick, and free of downloads."""
        if "seqlab" in config:
            backbone = request.getfixturevalue("tiny_seq2seq")("t5")
            return (
                f"{QUICK} --variables.backbone {backbone} --components.seqlab.model.frozen_layers 1"
            )
        return QUICK

    def run(words):
        config = next((word for word in words if word.endswith(".cfg")), "")
        monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", stand_in(config))
        if "my-pipeline" in words and words[words.index("my-pipeline") - 1] == "--pipeline":
            request.getfixturevalue("tiny").to_disk("my-pipeline")
        match words:
            case ["xlmrsa", command, *arguments] if {"--ray", "--download"} & set(arguments):
                options = typer.main.get_command(build_app()).commands[command].params
                known = {flag for option in options for flag in option.opts}
                assert {word for word in arguments if word.startswith("-")} <= known
            case ["xlmrsa", *arguments, ">", file]:
                Path(file).write_text(cli(*arguments), encoding="utf-8")
            case ["xlmrsa", "finetune", *arguments]:
                cli("finetune", *arguments, "--steps", 2)
            case ["xlmrsa", *arguments]:
                cli(*arguments)
            case ["python", "-m", "spacy", "train", *arguments]:
                typer.main.get_command(spacy.cli.app)(["train", *arguments], standalone_mode=False)
            case _:
                check_names(words)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(
        LocalTranslator, "__call__", lambda _, texts, **__: [f"{t}!" for t in texts]
    )
    return run


def check_names(words):
    match words:
        case ["pip", "install", target] if extras := re.fullmatch(r"\.(?:\[(.*)\])?", target):
            project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
            assert set(re.findall(r"\w+", extras[1] or "")) <= set(project["optional-dependencies"])
        case ["pip", "install", "--group", group]:
            assert (
                group in tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
            )
        case ["make", target]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["python", "-m", "spacy", "project", "run", workflow, folder, *options]:
            project = srsly.read_yaml(ROOT / folder / "project.yml")
            assert workflow in project["workflows"]
            assert {flag.removeprefix("--vars.") for flag in options[::2]} <= set(project["vars"])
        case ["python", "-m", "spacy", "project", "assets", folder]:
            assert srsly.read_yaml(ROOT / folder / "project.yml")["assets"]
        case ["python", "-m", "spacy", "download", "en_core_web_sm"]:
            pass
        case ["python", "-m", "nltk.downloader", "wordnet"]:
            pass
        case ["python", script, *arguments]:
            source = (ROOT / script).read_text(encoding="utf-8")
            if "from speed import" in source:
                source += (ROOT / "benchmarks" / "speed.py").read_text(encoding="utf-8")
            nodes = ast.walk(ast.parse(source))
            strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
            assert {word for word in arguments if word.startswith("--")} <= strings
        case _:
            pytest.fail(f"This test cannot follow {shlex.join(words)}")


@pytest.mark.parametrize("page", [p for p in PAGES if any(snippets(p)) and p != PLUGIN], ids=name)
def test_snippets(page, users_files, shell):
    namespace = {"__name__": "__main__"}
    for snippet in snippets(page):
        if isinstance(snippet, list):
            shell(snippet)
        else:
            with ray_session() if "import ray" in snippet else nullcontext():
                exec(compile(snippet, page.name, "exec"), namespace)


def test_the_template_plugin_is_found_through_its_entry_points(users_files, tmp_path):
    shutil.copytree(PLUGIN.parent, name(PLUGIN.parent))
    site = tmp_path / "site"
    for snippet in snippets(PLUGIN):
        match snippet:
            case ["pip", *arguments]:
                command = ["-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "-t", site]
            case ["xlmrsa", *arguments]:
                command = ["-m", "xlmrsa_spacy", *arguments]
            case code:
                command = ["-c", code]
        environment = os.environ | {"PYTHONPATH": str(site)}
        subprocess.run([sys.executable, *command], env=environment, check=True)
    [review] = read_corpus("own.spacy")
    assert review.text == "The soup was cold."
    assert [(a["term"], a["sentiment"]) for a in review.aspects] == [("soup", "negative")]


@pytest.mark.parametrize("example", sorted(ROOT.glob("components/*/example.py")), ids=name)
def test_example(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(example), run_name="__main__")
    assert capsys.readouterr().out


def test_every_component_has_a_page_and_an_example():
    spacy.blank("xx")
    factories = {key for key in spacy.util.registry.factories.get_all() if key.startswith("xlmrsa")}
    for file in "README.md", "example.py":
        assert {path.parent.name for path in ROOT.glob(f"components/xlmrsa*/{file}")} == factories


def test_the_readme_shows_real_output(capsys):
    readme = ROOT / "README.md"
    exec(next(snippet for snippet in snippets(readme) if isinstance(snippet, str)), {})
    assert f"```text\n{capsys.readouterr().out}```" in readme.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for target, anchor in LINK.findall(page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        assert not anchor or anchor in anchors(path)
