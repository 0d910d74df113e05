"""Training with worker processes."""

import multiprocessing
from itertools import repeat

import numpy as np
import pytest

import xlmrsa_spacy
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.training.workers import Workers

pytestmark = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="needs fork"
)


def gradients(nlp):
    network = nlp.get_pipe("encoder").shim.torch_runtime().network
    found = [own.grad.numpy() for own in network.parameters() if own.grad is not None]
    nodes = [
        node for name in ("extractor", "sentiment") for node in nlp.get_pipe(name).model.walk()
    ]
    found += [node.get_grad(name) for node in nodes for name in node.param_names]
    return np.concatenate([own.ravel() for own in found])


def test_a_step_has_the_gradient_of_all_the_workers_batches(untrained):
    (alone, examples), (shared, same) = untrained(), untrained()
    wanted = alone.update(examples, sgd=False)
    losses = {}
    with Workers(shared, lambda part: repeat(same[part]), count=2, frozen=[]) as workers:
        workers.update([], drop=0.0, losses=losses)
    assert losses["extractor"] == pytest.approx(wanted["extractor"], rel=1e-2)
    error = np.linalg.norm(gradients(shared) - gradients(alone))
    assert error < 0.02 * np.linalg.norm(gradients(alone))


def test_a_workers_error_is_raised_and_no_process_is_left(untrained):
    def batches(part):
        raise InputError("no texts today")

    with (
        pytest.raises(InputError, match="no texts today"),
        Workers(untrained()[0], batches, count=2, frozen=[]) as workers,
    ):
        workers.update([], drop=0.0, losses={})
    assert multiprocessing.active_children() == []


def test_the_command_learns_with_workers(cli, root, tiny_backbone, toy_corpus, tmp_path):
    settings = {
        "paths.train": toy_corpus,
        "paths.dev": toy_corpus,
        "variables.backbone": tiny_backbone,
        "variables.categories": '["food", "place", "service"]',
        "initialize.components.encoder.frozen_layers": 0,
        "training.dropout": 0.0,
        "training.max_steps": 150,
        "training.batcher.size": 60,
        "training.optimizer.learn_rate.initial_rate": 0.02,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }
    options = [f"--set={key}={value}" for key, value in settings.items()]
    cli("train", root / "configs" / "large.cfg", tmp_path / "model", "--workers", 2, *options)
    (aspect,) = xlmrsa_spacy.load(tmp_path / "model")("the soup was awful.")._.aspect_sentiment
    assert (aspect["term"], aspect["sentiment"]) == ("soup", "negative")
