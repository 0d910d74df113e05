"""The projects that build and fine-tune a pipeline, end to end on tiny models."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
import typer
from weasel.util import load_project_config

import xlmrsa_spacy
from xlmrsa_spacy.cli import build_app
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.records import SHIFTS
from xlmrsa_spacy.training.corpus import make_example

BUNDLED = ("small", "small-refined", "small-native", "small-categories", "large", "large-refined")
QUICK = "--training.max_steps 60 --training.eval_frequency 60 --training.dropout 0.0"
SCHEDULE = "--training.optimizer.learn_rate"
FAST = f"{QUICK} {SCHEDULE}.initial_rate 0.01 {SCHEDULE}.warmup_steps 2"
LOAD_PACKAGE = (
    "import spacy, sys; print(spacy.load(sys.argv[1])('the soup was great.')._.aspect_sentiment)"
)


def python(*arguments, **environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path} | environment
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def run_project(root, tmp_path):
    """Run a workflow in a copy of a project, and return that copy."""

    shutil.copytree(root / "configs", tmp_path / "configs")

    def run(name, workflow, overrides, **variables):
        generated = shutil.ignore_patterns("assets", "corpus", "training", "packages", "*.lock")
        project = shutil.copytree(root / "projects" / name, tmp_path / "p" / name, ignore=generated)
        options = [f"--vars.{key}={value}" for key, value in variables.items()]
        python(
            "-m",
            "spacy",
            "project",
            "run",
            workflow,
            project,
            *options,
            SPACY_CONFIG_OVERRIDES=overrides,
        )
        return project

    return run


@pytest.fixture
def labels(toy_reviews, tmp_path):
    file = tmp_path / "labels.jsonl"
    keys = "term", "category", "sentiment"
    rows = [
        {
            "text": review.text,
            "aspects": [
                {key: a[key] for key in keys} | {"topic": a["term"]} for a in review.aspects
            ],
        }
        for review in toy_reviews
    ]
    srsly.write_jsonl(file, rows)
    return file


@pytest.mark.parametrize("encoder", ["xlmrsa_encoder", "transformer"])
def test_finetune(run_project, labels, tiny, tiny_backbone, tmp_path, encoder):
    tiny.to_disk(tmp_path / "tiny")
    settings = {"overrides": "", "pipeline": tmp_path / "tiny"}
    if encoder == "transformer":
        settings = {
            "config": "xlm-roberta-base",
            "overrides": f"{FAST} --variables.backbone {tiny_backbone}",
        }
        project = run_project("finetune", "from_config", labels=labels, **settings)
        assert srsly.read_json(project / "metrics" / "dev.json")["all"]["terms"]["f"] > 60
    else:
        project = run_project("finetune", "all", labels=labels, **settings)
        assert srsly.read_json(project / "metrics" / "finetune.json")["scores"][0]["after"] > 60

    final = project / "training" / "final"
    nlp = xlmrsa_spacy.load(final)
    assert encoder in nlp.pipe_factories.values()
    assert nlp.get_pipe("extractor").labels == ("food", "place", "service")
    assert (final / "encoder" / "graph.onnx").exists() == (encoder == "xlmrsa_encoder")
    assert [doc._.aspect_sentiment for doc in nlp.pipe(["", "the soup was great.", " "])][::2] == [
        [],
        [],
    ]
    assert getattr(nlp("the soup")._, "trf_data", None) is None
    with pytest.raises(InputError, match="no vectors"):
        nlp("the soup", disable=["encoder", "transformer"])

    package, site = project / "packages" / "xx_reviews-0.1.0", tmp_path / "site"
    requirements = json.loads((package / "meta.json").read_text())["requirements"]
    assert any(name.startswith("xlmrsa") for name in requirements)
    python("-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, package)
    assert "'term': 'soup'" in python("-c", LOAD_PACKAGE, "xx_reviews", PYTHONPATH=str(site))


def test_bundled(run_project, labels, tiny_backbone, tmp_path):
    assets = tmp_path / "assets"
    assets.mkdir()
    lines = labels.read_text().splitlines(keepends=True)
    (assets / "train.jsonl").write_text("".join(lines[:-8] + lines[-2:]))
    (assets / "test.jsonl").write_text("".join(lines[-8:-2]))
    manifest = [
        f"{f.name}\t{hashlib.sha256(f.read_bytes()).hexdigest()}\t" for f in assets.iterdir()
    ]
    (tmp_path / "assets.tsv").write_text("\n".join(["path\tsha256\turl", *manifest]))
    (tmp_path / "categories.toml").write_text(
        'food = ["food"]\nservice = ["service"]\nambiance = ["place"]'
    )
    (tmp_path / "toy.toml").write_text(
        'manifest = "assets.tsv"\ncategories = "categories.toml"\n[[source]]\n'
        'name = "semeval2016-en"\n'
        'format = "labels"\ntrain = "train.jsonl"\ntest = "test.jsonl"\ndev_share = 0.2'
    )
    rows = [
        f"the soup was {word} {number},,{score},{country}"
        for number in range(20)
        for word, score in [("great", 8 + number % 3), ("awful", 2 + number % 3)]
        for country in ("north", "south")
    ]
    (assets / "rated.csv").write_text("\n".join(["Positive,Negative,Score,Country", *rows]))
    small = {"layers": 1, "embedding_bytes": 8, "relu_steps": 20}
    encoders = {"large": {"frozen_layers": 0}, "small": small}
    for name, encoder in encoders.items():
        config = spacy.util.load_config(file := tmp_path / "configs" / f"{name}.cfg")
        config["initialize"]["components"]["encoder"] |= encoder
        config.to_disk(file, interpolate=False)
    for name in "small-native", "small-categories":
        config = spacy.util.load_config(file := tmp_path / "configs" / f"{name}.cfg")
        config["initialize"]["components"]["categorizer"] = {"teacher": str(tiny_backbone)}
        config.to_disk(file, interpolate=False)
    overrides = (
        f"{FAST} --variables.backbone {tiny_backbone} --training.batcher.size 300 "
        "--components.encoder.model.learn_rate_factor 1.0"
    )
    variables = {"recipe": tmp_path / "toy", "assets": assets, "rated": "rated.csv"}
    project = run_project("bundled", "all", overrides, **variables)
    for name in encoders:
        nlp = xlmrsa_spacy.load(project / "training" / name)
        own = ["fallback", "categorizer"] if name == "small" else []
        heads = ["extractor", "sentiment", *own, "culture"]
        assert nlp.pipe_names[3:] == ["encoder", *heads, "cleaner"]
        assert nlp("the soup was great.")._.culture_shift["shift"] in SHIFTS
        assert (
            srsly.read_json(project / "metrics" / f"{name}.json")["semeval2016-en"]["terms"]["f"]
            > 60
        )
        assert str(tmp_path) not in (project / "training" / name / "config.cfg").read_text()
    assert (project / "packages" / "xx_small-0.2.0" / "setup.py").exists()


@pytest.mark.parametrize(
    "name",
    [*BUNDLED, "minilm", "finetune", "xlm-roberta-base", "xlm-roberta-large"],
)
def test_every_score_weight_is_a_score(root, name, tiny, toy_reviews):
    config = spacy.util.load_config(root / "configs" / f"{name}.cfg")
    weights = spacy.util.load_model_from_config(config, auto_fill=True).config["training"][
        "score_weights"
    ]
    scores = tiny.evaluate([make_example(tiny, review) for review in toy_reviews])
    assert weights.keys() <= scores.keys()
    assert scores["spans_aspects_f"] == 1


@pytest.mark.parametrize(
    "name", ["compare", "culture", "finetune", "xlm_rsa", "cross_lingual", "bundled"]
)
def test_every_step_names_a_real_command_and_its_options(root, name):
    project = load_project_config(root / "projects" / name)
    steps = {step["name"]: step["script"] for step in project["commands"]}
    assert {step for workflow in project["workflows"].values() for step in workflow} <= set(steps)
    commands = typer.main.get_command(build_app()).commands
    lines = [shlex.split(line) for script in steps.values() for line in script]
    ours = [words[3:] for words in lines if words[:3] == ["python", "-m", "xlmrsa_spacy"]]
    assert ours
    for command, *arguments in ours:
        known = {flag for own in commands[command].params for flag in own.opts + own.secondary_opts}
        assert {word.split("=")[0] for word in arguments if word.startswith("--")} <= known


def test_no_two_paths_of_a_step_become_one(root):
    """Interpolation joins an item that ends in a variable to a next one that starts with one."""
    for file in root.glob("projects/*/project.yml"):
        written, read = srsly.read_yaml(file), load_project_config(file.parent)
        for before, after in zip(written["commands"], read["commands"], strict=True):
            for key in before.keys() & {"script", "deps", "outputs"}:
                assert len(after[key]) == len(before[key]), after[key]
