"""spaCy's training loop, with a checkpoint from which an interrupted run goes on."""

import sys
import zlib
from contextlib import nullcontext
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, Optimizer

from ..corpora.docbin import corpus_files
from ..errors import InputError
from ..gold import Review
from ..io.atomic import whole_file
from ..loading import find_pipeline
from ..models.backend.devices import CPU
from .corpus import make_example
from .saving import save_pipeline
from .teaching import read_taught
from .workers import start_workers

CHECKPOINT = "checkpoint.msgpack"
_WARM_UP_STEPS = 20


def train_resumably(config: Config, output: Path, *, gpu_id: int, workers: int = 0) -> None:
    """Train to the config's `max_steps` or `max_epochs`, and save the last weights in `output`.

    Each evaluation leaves a checkpoint there. A run that finds one takes up its weights, and its
    place in the texts and the schedules. Only the optimizer's running averages start again.

    workers: Processes that each add a batch to every step. Only the encoder is then on the GPU.
    """
    checkpoint, recipe = output / CHECKPOINT, _describe(config)
    done, weights = _read_checkpoint(checkpoint, recipe)
    nlp = init_nlp(config, use_gpu=CPU if workers else gpu_id)
    if weights:
        nlp.from_bytes(weights, exclude=["vocab"])
        print(f"Going on from step {done}")
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    train, dev = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    if not (settings["max_steps"] or settings["max_epochs"] > 0):
        raise InputError("Training would never end. Set `max_steps` or `max_epochs` in [training].")
    if weights:
        _take_up_schedules(settings["optimizer"], done)
    if workers:
        learner: Any = start_workers(nlp, train, settings, count=workers, gpu_id=gpu_id, done=done)
        batches = repeat((0, [make_example(nlp, Review(""))]))
    else:
        learner = nullcontext(nlp)
        batches = loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
    with learner as updated:
        steps = loop.train_while_improving(
            updated,
            settings["optimizer"],
            islice(batches, done, settings["max_steps"] + 1 if settings["max_steps"] else None),
            loop.create_evaluation_callback(nlp, dev, settings["score_weights"]),
            dropout=settings["dropout"],
            eval_frequency=settings["eval_frequency"],
            accumulate_gradient=settings["accumulate_gradient"],
            patience=0,
            max_steps=0,
            exclude=settings["frozen_components"],
            annotating_components=settings["annotating_components"],
            before_update=settings["before_update"],
        )
        log, close_log = settings["logger"](nlp, sys.stdout, sys.stderr)
        for _, info, best in steps:
            if best is None:
                # The last evaluation's scores are no longer those of these weights.
                nlp.meta.pop("performance", None)
            else:
                step = done + info["step"]
                loop.update_meta(settings, nlp, info)
                _write_checkpoint(checkpoint, recipe, step, nlp)
                log(info | {"step": step})
        close_log()
    with nlp.use_params(settings["optimizer"].averages):
        save_pipeline(loop.create_before_to_disk_callback(settings["before_to_disk"])(nlp), output)
    checkpoint.unlink(missing_ok=True)


def _describe(config: Config) -> str:
    """The settings, and checksums of the texts, the weights to start from and what is taught."""
    path, taught = (config.get("paths", {}).get(name) for name in ("train", "taught"))
    config = config.interpolate()
    files = corpus_files(path) if path else []
    components = config.get("initialize", {}).get("components", {}).values()
    for start in sorted({own["pretrained"] for own in components if own.get("pretrained")}):
        files += sorted(filter(Path.is_file, find_pipeline(start).glob("*/*")))
    checksums = [zlib.crc32(file.read_bytes()) for file in files]
    checksums += [zlib.crc32(repr(sorted(read_taught(Path(taught)))).encode())] if taught else []
    return f"{config.to_str()}\n{checksums}"


def _take_up_schedules(optimizer: Optimizer, done: int) -> None:
    """Go to the checkpoint's own step, which is repeated at a learning rate of zero.

    Adam's first steps are full-sized whatever the gradient, so the rate then rises gently.
    """
    for _ in range(done):
        optimizer.step_schedules()
    rates = optimizer.schedules.get("learn_rate") or repeat(optimizer.learn_rate)
    optimizer.learn_rate = 0.0
    optimizer.schedules["learn_rate"] = (
        rate * min(1, step / _WARM_UP_STEPS) for step, rate in enumerate(rates, 1)
    )


def _read_checkpoint(path: Path, recipe: str) -> tuple[int, bytes | None]:
    if not path.exists():
        return 0, None
    saved = srsly.read_msgpack(path)
    if saved["config"] != recipe:
        raise InputError(
            f"{path} is an unfinished run with other settings, texts or first weights. Delete it "
            "to start again, or choose another output folder."
        )
    return saved["step"], saved["pipeline"]


def _write_checkpoint(path: Path, recipe: str, step: int, nlp: Language) -> None:
    saved = {"config": recipe, "step": step, "pipeline": nlp.to_bytes(exclude=["vocab"])}
    with whole_file(path) as file:
        file.write(srsly.msgpack_dumps(saved))
