"""What the trainable heads share: they ask questions about a batch's words and score them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import InputError
from ..gold import Review, get_gold
from ..io.versions import PIPELINE_FORMAT, check_pipeline_format
from ..loading import find_component, load_heads
from ..models.heads.words import Answers, Words
from .trainable import Scorer, Trainable


class Head(Trainable):
    """A component whose model is `with_words`.

    A subclass gives `ask`, `set_annotations`, `ask_gold` and `loss`. Some of its parameters have
    a row for each of `RESERVED`, and then one for each label.
    """

    RESERVED: tuple[str, ...] = ()

    def __init__(self, vocab: Vocab, model: Model, name: str, *, scorer: Scorer | None) -> None:
        super().__init__(vocab, model, name, scorer=scorer, format=PIPELINE_FORMAT, labels=None)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"] or ())

    @property
    def rows(self) -> dict[str, int]:
        return {label: row for row, label in enumerate(self.RESERVED + self.labels)}

    def ask(self, docs: Sequence[Doc], words: Words) -> Any:
        """The model's questions in prediction."""
        return None

    def ask_gold(self, reviews: Sequence[Review], words: Words) -> Any:
        """The model's questions in training."""
        return None

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        """The loss summed over the batch, and the gradient of the scores."""
        raise NotImplementedError

    def predict(self, docs: Sequence[Doc]) -> Answers:
        self._require_trained()
        self._require_vectors(docs)
        return self.model.predict((docs, partial(self.ask, docs)))

    def _require_trained(self) -> None:
        if self.cfg["labels"] is None:
            raise InputError(
                f"The component '{self.name}' is not trained. Load a trained pipeline, add the "
                "`xlmrsa` component instead, or call nlp.initialize() before training."
            )

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not examples:
            return losses
        reviews = [get_gold(example.reference) for example in examples]
        self._require_labels(reviews)
        set_dropout_rate(self.model, drop)
        docs = [example.predicted for example in examples]
        answers, backprop = self.model.begin_update((docs, partial(self.ask_gold, reviews)))
        loss, gradient = self.loss(reviews, answers) if answers.words else (0.0, np.zeros(0))
        backprop(gradient / len(examples))
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss / len(examples)
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        pretrained: str | None = None,
    ) -> None:
        """Size the model for `labels`, by default those of the examples.

        pretrained: A pipeline whose head to start from. A label that it shares with this one
            keeps what was learned about it.
        """
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        if labels is None:
            labels = sorted(self.find_labels(get_gold(eg.reference) for eg in get_examples()))
        self.cfg["labels"] = list(labels)
        docs = list(islice((eg.predicted for eg in get_examples() if len(eg.predicted)), 10))
        if not docs:
            raise InputError(f"'{self.name}' has no text to start from: the corpus is empty.")
        self.model.initialize(X=(docs, len(self.rows)))
        if pretrained:
            self._copy_weights(find_component(load_heads(pretrained), type(self)))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # spaCy would read a missing file of settings as an empty one, and lose the labels.
        check_pipeline_format(srsly.json_loads(Path(path, "cfg").read_bytes()))
        return super().from_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        check_pipeline_format(srsly.json_loads(srsly.msgpack_loads(bytes_data).get("cfg", "{}")))
        return super().from_bytes(bytes_data, exclude=exclude)

    def _copy_weights(self, source: Head) -> None:
        shared = [label for label in self.rows if label in source.rows]
        rows, source_rows = ([head.rows[label] for label in shared] for head in (self, source))
        nodes = (head.model.get_ref("head").walk() for head in (self, source))
        for node, source_node in zip(*nodes, strict=True):
            for name in node.param_names:
                value, source_value = node.get_param(name), source_node.get_param(name)
                by_label = name in node.attrs.get("label_params", ())
                if value.shape[by_label:] != source_value.shape[by_label:]:
                    raise InputError(
                        f"'{self.name}' cannot start from the pretrained head: its {name} has "
                        f"shape {value.shape}, not {source_value.shape}. Use the same encoder "
                        "and head settings, or set `pretrained` to null."
                    )
                value[rows if by_label else ...] = source_value[source_rows if by_label else ...]

    def _require_vectors(self, docs: Sequence[Doc]) -> None:
        """A listener whose encoder has not run gives zeros, which would read as "no opinion"."""
        for node in self.model.get_ref("tok2vec").walk():
            if isinstance(node, Tok2VecListener):
                width = node.maybe_get_dim("nO")
                missing = any(
                    len(doc) and np.shape(doc.tensor) != (len(doc), width) for doc in docs
                )
            else:
                missing = node.name == "transformer-listener" and any(
                    not doc.has_extension("trf_data") or doc._.trf_data is None for doc in docs
                )
            if missing:
                raise InputError(
                    f"'{self.name}' got no vectors from its encoder. Enable the encoder, and put "
                    f"'{self.name}' after it and before the cleaner."
                )
