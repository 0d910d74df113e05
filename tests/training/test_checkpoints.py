"""`xlmrsa train` after an interruption."""

import pytest

import xlmrsa_spacy
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.pipeline.extractor import AspectExtractor
from xlmrsa_spacy.training.checkpoints import CHECKPOINT


@pytest.fixture
def train(cli, root, tiny_backbone, toy_corpus, tmp_path, monkeypatch):
    """Runs the command, and returns the texts and the loss of each step that it took."""
    update = AspectExtractor.update

    def run(stop_at=None, seed=0, start=None, max_steps=30):
        steps = []

        def record(self, examples, **options):
            if len(steps) == stop_at:
                raise InputError("interrupted")
            loss = update(self, examples, **(options | {"losses": {}}))[self.name]
            options["losses"][self.name] = loss
            steps.append(([example.text for example in examples], loss))

        monkeypatch.setattr(AspectExtractor, "update", record)
        settings = {
            "paths.train": toy_corpus,
            "paths.dev": toy_corpus,
            "system.seed": seed,
            "variables.backbone": tiny_backbone,
            "variables.categories": '["food", "place", "service"]',
            "initialize.components.encoder.frozen_layers": 0,
            "training.dropout": 0.0,
            "training.max_steps": max_steps,
            "training.eval_frequency": 10,
            "training.batcher.size": 60,
            "training.optimizer.learn_rate.initial_rate": 0.02,
            "training.optimizer.learn_rate.warmup_steps": 2,
        }
        if start:
            settings["initialize.components.extractor.pretrained"] = start
        options = [f"--set={key}={value}" for key, value in settings.items()]
        try:
            cli("train", root / "configs" / "large.cfg", tmp_path / "model", *options)
        except SystemExit as stop:
            if "interrupted" not in str(stop):
                raise
        return steps

    return run


def test_a_second_run_takes_up_the_weights_and_the_texts(train, tmp_path):
    first = train(stop_at=25)
    second = train()
    assert len(second) == 11
    assert [texts for texts, _ in second[:5]] == [texts for texts, _ in first[20:]]
    assert second[1][1] == pytest.approx(first[21][1], rel=0.02)
    assert second[1][1] < first[0][1] * 0.7
    assert not (tmp_path / "model" / CHECKPOINT).exists()
    assert "extractor" in xlmrsa_spacy.load(tmp_path / "model").pipe_names


def test_other_settings_do_not_continue_it_or_lose_it(train, tmp_path):
    train(stop_at=2)
    with pytest.raises(SystemExit, match="unfinished run with other settings"):
        train(seed=1)
    assert (tmp_path / "model" / CHECKPOINT).exists()


def test_nor_do_other_weights_to_start_from(train, untrained, tiny, tmp_path):
    tiny.to_disk(start := tmp_path / "start")
    train(stop_at=2, start=start)
    untrained()[0].to_disk(start)
    with pytest.raises(SystemExit, match="unfinished run"):
        train(start=start)


@pytest.mark.parametrize(("max_steps", "scored"), [(10, True), (13, False)])
def test_saved_scores_are_those_of_the_saved_weights(train, tmp_path, max_steps, scored):
    train(max_steps=max_steps)
    assert bool(xlmrsa_spacy.load(tmp_path / "model").meta.get("performance")) == scored
