"""The base install as a user gets it: the latest libraries, in a virtual environment of its own.

pip needs its index for this.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

from xlmrsa_spacy.loading import WEIGHTS

MAIN_JOB = """
import importlib.util, sys

def offline(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), "used the network"

sys.addaudithook(offline)
import spacy

assert importlib.util.find_spec("torch") is None
host = spacy.blank("en")
assert not {"onnxruntime", "nltk", "sentencepiece", "pyarabic"} & set(sys.modules)
host.add_pipe("xlmrsa")
for nlp in spacy.load("xlmrsa_spacy"), host:
    aspects = nlp("Great pizza, but rude staff.")._.aspect_sentiment
    found = [(aspect["term"], aspect["sentiment"]) for aspect in aspects]
    assert found == [("pizza", "positive"), ("staff", "negative")], found
assert "onnxruntime" in sys.modules
assert sys.modules["xlmrsa_spacy"].__file__.startswith(sys.prefix)
"""


def run(*command, **options):
    return subprocess.run(command, **options, capture_output=True, text=True, timeout=900)


def pip(python, *arguments):
    result = run(python, "-m", "pip", *arguments)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def python(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    source = folder / "source"
    shutil.copytree(root, source, ignore=shutil.ignore_patterns(".*", "projects", "*.egg-info"))
    pip(sys.executable, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, source)
    assert run(sys.executable, "-m", "venv", folder / "venv").returncode == 0
    python = folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    pip(python, "install", "--no-compile", *folder.glob("*.whl"))
    return python


def assert_prints(python, code, output, folder):
    """With warnings as errors, and leaving nothing in the working, home or temporary folder."""
    environment = {"HOME": str(folder), "TMPDIR": str(folder), "PYTHONUTF8": "1"}
    result = run(python, "-B", "-W", "error", "-c", code, cwd=folder, env=environment)
    assert (result.returncode, result.stdout, result.stderr) == (0, output, "")
    assert not list(folder.iterdir())


def test_from_a_wheel(python, tmp_path):
    assert_prints(python, MAIN_JOB, "", tmp_path)


@pytest.mark.parametrize("extras", [False, True])
def test_the_readmes_example(python, root, tmp_path, extras):
    readme = (root / "README.md").read_text(encoding="utf-8")
    code, output = (re.search(f"(?s)```{kind}\n(.*?)```", readme)[1] for kind in ("python", "text"))
    assert_prints(sys.executable if extras else python, code, output, tmp_path)


def test_a_missing_extra_is_named(python, toy_corpus, tmp_path):
    arguments = "finish", WEIGHTS / "small", toy_corpus, "out"
    result = run(python, "-m", "xlmrsa_spacy", *arguments, cwd=tmp_path)
    assert result.returncode == 1
    assert 'pip install "xlmrsa_spacy[train]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_large_names_its_extra(python, tmp_path):
    result = run(
        python, "-m", "xlmrsa_spacy", "analyze", "Good soup.", "--pipeline=large", cwd=tmp_path
    )
    assert result.returncode == 1
    assert "xlm-roberta-large needs torch" in result.stderr
    assert 'pip install "xlmrsa_spacy[train]"' in result.stderr


def test_from_a_git_url(python, root, tmp_path):
    if not (root / ".git").exists():
        pytest.skip("not a git checkout")
    pip(python, "install", "--no-deps", "--force-reinstall", f"git+{root.as_uri()}")
    assert_prints(python, MAIN_JOB, "", tmp_path)
