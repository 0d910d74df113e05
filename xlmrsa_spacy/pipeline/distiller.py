"""`xlmrsa_distiller`: during training, the heads and the encoder imitate a teacher."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..errors import InputError
from ..gold import Review, get_gold
from ..loading import find_component, load_heads
from ..models.heads import extractor_decoding
from ..models.heads.distillation import (
    TEMPERATURE,
    extractor_distillation_loss,
    softmax_distillation_loss,
)
from ..models.heads.extractor import NEW_TERM
from ..models.heads.sentiment import Query
from ..models.heads.words import Answers, Words
from .extractor import AspectExtractor
from .head import Head
from .sentiment import NAMED, OVERALL, Sentiment

# The folder, beside its vectors, that holds the pipeline which made them.
TEACHER = "teacher"

_SAMPLE_TEXTS = 100
# Added to the teacher's logits, so that the student is also asked about aspects that nearly were.
_LENIENCE = 1.5


class _Heads(NamedTuple):
    extractor: AspectExtractor
    sentiment: Sentiment

    @classmethod
    def of(cls, nlp: Language) -> _Heads:
        return cls(find_component(nlp, AspectExtractor), find_component(nlp, Sentiment))


class Distiller(Head):
    """Learns from the texts that have a teacher's vectors, labelled or not. It predicts nothing.

    The teacher's heads read those vectors, and their answers are soft labels for the pipeline's
    own heads. The encoder also learns to hold the teacher's vectors, up to a linear map.

    vector_weight: The weight of that second loss, the mean squared error of a word's vector.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str, *, vector_weight: float) -> None:
        super().__init__(vocab, model, name, scorer=None)
        self.vector_weight = vector_weight
        self.temperature = TEMPERATURE

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        taught: str | None = None,
        pretrained: str | None = None,
    ) -> None:
        """Read the teacher in `taught`, a folder that `xlmrsa teach` wrote.

        pretrained: An unfinished student of the same teacher, whose linear map to start from.
        """
        records = (get_gold(example.reference).taught for example in get_examples())
        sample = [record.vectors for record in islice(filter(None, records), _SAMPLE_TEXTS)]
        if not (nlp and taught and sample):
            raise InputError(
                f"'{self.name}' has no teacher. Run `xlmrsa teach` on the corpus, and give its "
                f"folder as `taught` to [corpora.train] and [initialize.components.{self.name}]."
            )
        docs = [example.predicted for example in islice(get_examples(), 10)]
        self._set_teacher(nlp, load_heads(Path(taught, TEACHER)), sample, docs)
        if pretrained:
            self._copy_weights(find_component(load_heads(pretrained), Distiller))

    def initialize_rehearsal(self, nlp: Language, teacher: Language, docs: list[Doc]) -> None:
        """Learn from an earlier state of `nlp` itself, whose vectors `docs` have.

        The linear map is then the identity, so the encoder is held to those very vectors.
        """
        self._set_teacher(nlp, teacher, [to_numpy(doc.tensor) for doc in docs], docs)
        linear = self.model.get_ref("head").layers[0]
        linear.set_param("W", linear.ops.asarray2f(np.diag(1 / self._spread)))
        linear.set_param("b", linear.ops.asarray1f(-self._mean / self._spread))

    def _set_teacher(
        self, nlp: Language, heads: Language, sample: list[np.ndarray], docs: list[Doc]
    ) -> None:
        self._own, self._teacher = _Heads.of(nlp), _Heads.of(heads)
        for own, teacher in zip(self._own, self._teacher, strict=True):
            if own.labels != teacher.labels:
                raise InputError(
                    f"'{own.name}' has the labels {list(own.labels)}, and its teacher "
                    f"{list(teacher.labels)}. List the same, and put '{self.name}' after it."
                )
        vectors = np.concatenate(sample, dtype=np.float32)
        self._mean, self._spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-6
        self.model.initialize(X=(docs, len(self._mean)))

    def predict(self, docs: Sequence[Doc]) -> Any:
        return None

    def set_annotations(self, docs: Sequence[Doc], answers: Answers) -> None:
        pass

    def _require_labels(self, reviews: Sequence[Review]) -> None:
        """The heads check them."""

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        words = answers.words
        own, guess = np.hsplit(answers.scores, [-len(self._mean)])
        wanted, taught = self._teacher_vectors(reviews, words)
        error = (guess - (wanted - self._mean) / self._spread) * taught[:, None]
        weight = self.vector_weight / len(self._mean)
        loss, d_own = weight * float(np.square(error).sum()), np.zeros_like(own)

        def imitate(head: Head, questions: Any, measure: Callable) -> None:
            nonlocal loss, d_own
            inner = head.model.get_ref("head")
            scores, backprop = inner.begin_update((inner.ops.asarray2f(own), questions))
            part, gradient = measure(to_numpy(scores))
            # `update` takes the mean of what is returned, but the head's parameters learn here.
            d_own += to_numpy(backprop(inner.ops.asarray2f(gradient / len(reviews)))) * len(reviews)
            loss += part

        tags = _answer(self._teacher.extractor, wanted, None)
        spans, queries = self._questions(tags, words, taught)
        imitate(
            self._own.extractor,
            None,
            lambda scores: extractor_distillation_loss(
                scores, tags, words, taught, spans, self.temperature
            ),
        )
        if queries:
            verdicts = _answer(self._teacher.sentiment, wanted, queries)
            imitate(
                self._own.sentiment,
                queries,
                lambda scores: softmax_distillation_loss(scores, verdicts, self.temperature),
            )
        return loss, np.hstack([d_own, 2 * weight * error])

    def _teacher_vectors(
        self, reviews: Sequence[Review], words: Words
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each word's vector, and whether it has one. One that noise added gets the mean."""
        vectors = np.tile(self._mean, (len(words), 1))
        taught = np.zeros(len(words), bool)
        for review, own in zip(reviews, words.docs, strict=True):
            if review.taught and own:
                rows = review.taught.rows_at(words.all_offsets(own))
                places = own.start + np.flatnonzero(rows >= 0)
                vectors[places], taught[places] = review.taught.vectors[rows[rows >= 0]], True
        return vectors, taught

    def _questions(
        self, tags: np.ndarray, words: Words, taught: np.ndarray
    ) -> tuple[list[range], list[Query]]:
        """The aspects that the teacher's `tags` suggest, and what to ask of their sentiment."""
        rows, categories = self._own.sentiment.rows, self._own.extractor.labels
        lenient = np.where(taught[:, None], tags + _LENIENCE, -np.inf)
        lenient[:, NEW_TERM] = tags[:, NEW_TERM]
        terms = [
            found.words for found in extractor_decoding.find_terms(lenient, words, threshold=0.5)
        ]
        implicit = extractor_decoding.find_implicit(lenient, words)
        queries = [Query(own, rows[OVERALL]) for own in words.docs if taught[own].any()]
        likely = (
            extractor_decoding.choose_categories(extractor_decoding.pool(tags, terms)[0])
            if terms
            else []
        )
        for term, chosen in zip(terms, likely, strict=True):
            for label in NAMED, *(categories[row] for row in chosen):
                queries.append(Query(words.around(term), rows.get(label, rows[NAMED]), term))
        for found, row in implicit:
            queries.append(Query(words.sentence_of(found.words.start).words, rows[categories[row]]))
        return terms + [found.words for found, _ in implicit], queries


def _answer(head: Head, vectors: np.ndarray, questions: Any) -> np.ndarray:
    inner = head.model.get_ref("head")
    return to_numpy(inner.predict((inner.ops.asarray2f(vectors), questions)))
