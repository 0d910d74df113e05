"""`xlmrsa prune`."""

import pytest

import xlmrsa_spacy

SHAPE = "--layers", 2, "--heads", 1, "--units", 32


def verdicts(nlp, reviews):
    docs = nlp.pipe(review.text for review in reviews)
    return [[(own["term"], own["sentiment"]) for own in doc._.aspect_sentiment] for doc in docs]


@pytest.fixture
def trained(tiny, tmp_path):
    tiny.to_disk(tmp_path / "trained")
    return tmp_path / "trained"


def test_a_pruned_pipeline_is_smaller_and_agrees_in_int8_too(
    cli, tiny, trained, toy_corpus, toy_reviews, tmp_path
):
    steps = "--steps", 800, "--batch-pieces", 512, "--workers", 1
    cli("prune", trained, toy_corpus, tmp_path / "pruned", *SHAPE, *steps)
    cli("finish", tmp_path / "pruned", toy_corpus, tmp_path / "finished")
    pruned = xlmrsa_spacy.load(tmp_path / "pruned")
    weights = pruned.get_pipe("encoder").shim.initial
    assert weights.config["layer_sizes"][0][0] == weights.config["layer_sizes"][1][0] == 1
    units = [len(weights.tensors[f"encoder.layer.{n}.intermediate.dense.bias"]) for n in (0, 1)]
    assert sum(units) <= 80
    for nlp in pruned, xlmrsa_spacy.load(tmp_path / "finished"):
        pairs = zip(verdicts(nlp, toy_reviews), verdicts(tiny, toy_reviews), strict=True)
        assert sum(own == wanted for own, wanted in pairs) >= 0.8 * len(toy_reviews)


def test_layers_are_dropped(cli, trained, toy_corpus, tmp_path):
    shape = "--layers", 1, "--heads", 2, "--units", 64
    cli("prune", trained, toy_corpus, tmp_path / "out", *shape, "--steps", 1, "--batch-pieces", 64)
    config = xlmrsa_spacy.load(tmp_path / "out").get_pipe("encoder").shim.initial.config
    assert config["layer_sizes"] == [[2, 64]]


def test_a_larger_shape_is_refused(cli, trained, toy_corpus, tmp_path):
    with pytest.raises(SystemExit, match="heads is 3; give a number from 1 to 2"):
        cli("prune", trained, toy_corpus, tmp_path / "out", *SHAPE, "--heads", 3)
