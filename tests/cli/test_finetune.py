import json

import pytest

import xlmrsa_spacy
from xlmrsa_spacy.finetuning import workflow
from xlmrsa_spacy.models.encoder.onnx_runtime import OnnxRuntime


@pytest.fixture
def example(root):
    return root / "projects" / "finetune" / "example.csv"


def test_from_labels_to_an_int8_pipeline(cli, example, tmp_path, monkeypatch):
    general = workflow.held_out_reviews()[::10]
    monkeypatch.setattr(workflow, "held_out_reviews", lambda: general)
    output, scores = tmp_path / "gym", tmp_path / "scores.json"
    shown = cli("finetune", example, output, "--steps", 3, "--scores", scores)
    saved = json.loads(scores.read_text())
    assert saved["conclusion"] in shown
    assert [(row["texts"], row["size"]) for row in saved["scores"]] == [
        *[("Your held-out texts", 6)] * 3,
        *[("General reviews", len(general))] * 3,
    ]
    assert {"equipment", "room"} < set(saved["categories"])
    assert "treadmills" not in (output / "vocab" / "strings.json").read_text()
    nlp = xlmrsa_spacy.load(output)
    doc = nlp("The pasta was delicious.")
    assert doc._.category_sentiment["food"]["sentiment"] == "positive"
    assert doc._.culture_shift
    assert list(nlp.get_pipe("extractor").labels) == saved["categories"]
    assert isinstance(nlp.get_pipe("encoder").shim.predictor, OnnxRuntime)


def test_a_folder_of_other_files_is_left_alone(cli, example, tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(SystemExit, match="is not a saved pipeline"):
        cli("finetune", example, tmp_path)


def test_scores_do_not_replace_the_labels(cli, tmp_path):
    (labels := tmp_path / "labels.json").write_text("mine")
    with pytest.raises(SystemExit, match="is also an input"):
        cli("finetune", labels, tmp_path / "out", "--scores", labels, "--force")
    assert labels.read_text() == "mine"
