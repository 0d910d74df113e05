"""`xlmrsa_categorizer`: a topic vector for each aspect, and from it the user's own categories."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..errors import InputError, check_share, require_extra
from ..gold import Review, get_gold, get_topic
from ..io.categories import OTHER, Categories, check_categories, is_other, name_words
from ..models.backend.devices import current_device
from ..models.heads.categories import TopicQuery, topic_loss, unit
from ..models.heads.category_matching import Prototypes, make_prototypes, match_categories
from ..models.heads.words import Answers, Words
from ..records import Aspect, sentence_offsets, term_offsets
from ..verdicts import category_verdicts
from .batching import batch_docs
from .extractor import AspectExtractor
from .head import Head
from .spans import given_terms

# A word that could be a category's name, in Latin or Cyrillic letters.
NAME_WORD = re.compile(r"\b[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿḀ-ỿ]{4,15}\b")

_RANKED_TOPICS = 2000
_SAMPLE_TERMS = 2000
_COMMON_WORDS = 150_000
# A term's own meaning is mixed into its topic's, so that a finer name than the topic can find it.
_TERM_SHARE = 0.5
_WITHOUT_TOPIC = 0.5
# The rest of a sentence often names the topic where the term does not: "The app won't let me in".
_SENTENCE_SHARE = 0.8
# A text this short, on one topic, is also learned whole: it is what a user gives as an example.
_EXAMPLE_WORDS = 25


class _Target(NamedTuple):
    query: TopicQuery
    topic: str | None
    term: str | None


class _Queries(list[TopicQuery]):
    """Queries, with the gold labels of each."""

    def __init__(self, targets: list[_Target]) -> None:
        super().__init__(target.query for target in targets)
        self.targets = targets


class Categorizer(Head):
    """Learns to give an aspect the vector that a sentence encoder gives its topic and its term.

    Once it has categories, it rewrites those of `doc._.aspect_sentiment`, and with them
    `doc._.category_sentiment`. Until then it does nothing.

    loss_weight: The weight of its loss beside the other heads'.
    other_rate: The share of the aspects on unlisted topics that become `other`, once calibrated.
    """

    def __init__(
        self, nlp: Language, model: Model, name: str, *, loss_weight: float, other_rate: float
    ) -> None:
        super().__init__(nlp.vocab, model, name, scorer=None)
        self.cfg.update(categories={}, calibration={})
        self._nlp = nlp
        self._prototypes: Prototypes | None = None
        self.loss_weight = loss_weight
        self.other_rate = check_share("other_rate", other_rate)
        self._teacher: Any = None

    @property
    def categories(self) -> dict[str, list[str]]:
        """A copy of the names, each with its examples."""
        return {name: list(examples) for name, examples in self.cfg["categories"].items()}

    def set_categories(self, categories: Categories | None) -> None:
        """Use these in place of the extractor's, or with None its own again. They are saved."""
        checked = {} if categories is None else check_categories(categories)
        self._prototypes = self._encode_categories(checked) if checked else None
        self.cfg["categories"] = checked

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        active = self.cfg["categories"]
        return super().pipe(stream, batch_size=batch_size) if active else iter(stream)

    def predict(self, docs: Sequence[Doc]) -> list[list[str]]:  # type: ignore[override]
        """The category of each aspect of each Doc. Without categories, an empty list."""
        if not (categories := self.cfg["categories"]):
            return []
        # Weights that were loaded or trained since need new prototypes.
        prototypes = self._prototypes = self._prototypes or self._encode_categories(categories)
        names = [*_texts_of(categories), next(filter(is_other, categories), OTHER)]
        aspects = [doc._.aspect_sentiment for doc in docs]
        vectors = self.vectors_in_context(docs, aspects)
        calibration = self.cfg["calibration"]
        rows = iter(match_categories(vectors, prototypes, calibration, other_rate=self.other_rate))
        return [[names[next(rows)] for _ in own] for own in aspects]

    def set_annotations(self, docs: Sequence[Doc], names: list[list[str]]) -> None:
        if not names:
            return
        extractors = (own for _, own in self._nlp.pipeline if isinstance(own, AspectExtractor))
        source = next((extractor.aspects_from for extractor in extractors), None)
        for doc, own in zip(docs, names, strict=True):
            given = {term for term in given_terms(doc, source) or () if term[1]}
            doc._.aspect_sentiment = aspects = _merge_duplicates(
                old if (term_offsets(old), old["category"]) in given else old | {"category": name}
                for old, name in zip(doc._.aspect_sentiment, own, strict=True)
            )
            doc._.category_sentiment = category_verdicts(aspects)

    def aspect_vectors(self, docs: Sequence[Doc], aspects: Sequence[list[Aspect]]) -> np.ndarray:
        """(aspects, width) unit vectors for some records of each Doc, which the encoder has read.

        A record that covers no word gets zeros.
        """
        return self._vectors(
            docs,
            lambda words: [topic_query(words, i, a) for i, own in enumerate(aspects) for a in own],
        )

    def vectors_in_context(
        self, docs: Sequence[Doc], aspects: Sequence[list[Aspect]]
    ) -> np.ndarray:
        """The vectors that are matched with categories.

        An aspect that is alone in its sentence is mixed with that sentence's vector.
        """

        def ask(words: Words) -> list[TopicQuery | None]:
            queries: list[TopicQuery | None] = []
            for doc, own in enumerate(aspects):
                terms = set(zip(map(sentence_offsets, own), map(term_offsets, own), strict=True))
                sharing = Counter(sentence for sentence, _ in terms)
                for aspect in own:
                    scope, term = words.scope_of(doc, aspect)
                    sentence = words.locate(doc, offsets := sentence_offsets(aspect))
                    near = range(max(scope.start, sentence.start), min(scope.stop, sentence.stop))
                    context = TopicQuery(near, near) if near and sharing[offsets] == 1 else None
                    queries += _query(scope, term, words.opinion_of(doc, aspect)), context
            return queries

        vectors = self._vectors(docs, ask)
        return unit(vectors[::2] + _SENTENCE_SHARE * vectors[1::2])

    def text_vectors(self, texts: Iterable[str]) -> np.ndarray:
        """(texts, width) unit vectors of whole texts, such as names. Zeros for one with no word."""

        def ask(words: Words) -> list[TopicQuery | None]:
            return [TopicQuery(own, own) if own else None for own in words.docs]

        return np.concatenate([self._vectors(docs, ask) for docs in self.encode(texts)])

    def encode(self, texts: Iterable[str]) -> Iterator[list[Doc]]:
        """Batches of Docs that only this head's encoder has read."""
        for docs in batch_docs(map(self._nlp.make_doc, texts), self._nlp.batch_size):
            for _, component in self._nlp.components:
                if self.name in getattr(component, "listening_components", ()):
                    docs = list(component.pipe(docs))  # type: ignore[attr-defined]
            yield docs

    def _vectors(
        self, docs: Sequence[Doc], ask: Callable[[Words], list[TopicQuery | None]]
    ) -> np.ndarray:
        self._require_trained()
        self._require_vectors(docs)
        queries: list[TopicQuery | None] = []

        def answerable(words: Words) -> list[TopicQuery]:
            queries.extend(ask(words))
            return [query for query in queries if query]

        scores = self.model.predict((docs, answerable)).scores
        vectors = np.zeros((len(queries), self._width), np.float32)
        if any(queries):
            vectors[[query is not None for query in queries]] = unit(scores)
        return vectors

    @property
    def _width(self) -> int:
        return self.model.get_ref("head").layers[-1].get_dim("nO")

    def _encode_categories(self, categories: dict[str, list[str]]) -> Prototypes:
        self._require_trained()
        groups = _texts_of(categories).values()
        texts = [text for own in groups for text in own]
        vectors = self.text_vectors(texts)
        for text, vector in zip(texts, vectors, strict=True):
            if not vector.any():
                raise InputError(f"{text!r}, among the categories, has no word to read.")
        bounds = np.cumsum([0, *map(len, groups)])
        return make_prototypes([vectors[start:stop] for start, stop in pairwise(bounds)])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._prototypes = None
        return super().from_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._prototypes = None
        return super().from_bytes(bytes_data, exclude=exclude)

    def _copy_weights(self, source: Head) -> None:
        super()._copy_weights(source)
        self.cfg["calibration"] = dict(source.cfg["calibration"])

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        teacher: str | None = None,
        revision: str | None = None,
        examples: Callable[[Language], Iterable[Example]] | None = None,
        pretrained: str | None = None,
    ) -> None:
        """Without a `teacher`, the head stays as it is in training.

        teacher, revision: A sentence encoder on the model hub, or its folder.
        examples: A corpus with the topics to learn. By default, the training examples, of which
            spaCy gives only the first hundred where the corpus is streamed.
        pretrained: A pipeline whose head to start from.
        """
        if not (teacher or pretrained):
            if self.cfg["labels"] is not None:
                return
            raise InputError(
                f"[initialize.components.{self.name}] needs `teacher` or `pretrained`."
            )
        super().initialize(get_examples, nlp=nlp, labels=[], pretrained=pretrained)
        if not teacher:
            return
        require_extra("train", "torch", "transformers", feature="Training the topic head")
        from ..models.encoder.sentence_encoder import SentenceEncoder

        source = examples(nlp) if examples and nlp else get_examples()
        aspects = [aspect for example in source for aspect in get_gold(example.reference).aspects]
        topics = _commonest(map(get_topic, aspects), _RANKED_TOPICS)
        terms = _commonest((aspect["term"] for aspect in aspects), _SAMPLE_TERMS)
        if not topics:
            raise InputError(f"'{self.name}' has nothing to learn from: no aspect has a `topic`.")
        self._teacher = SentenceEncoder(
            teacher,
            revision=revision,
            sample=topics + terms,
            width=self._width,
            device=current_device(),
        )
        self._topics = unit(self._teacher(topics))

    def encode_phrases(self, reviews: Sequence[Review], *, device: str) -> None:
        """Ask the teacher now for all that it will be asked: topics, terms and common words."""
        if self._teacher:
            aspects = [aspect for review in reviews for aspect in review.aspects]
            phrases = {phrase for own in aspects for phrase in (get_topic(own), own["term"])}
            words = (word for review in reviews for word in NAME_WORD.findall(review.text))
            phrases.update(_commonest(words, _COMMON_WORDS))
            self._teacher.close([phrase.lower() for phrase in phrases if phrase], device=device)

    def _require_labels(self, reviews: Sequence[Review]) -> None:
        """It has none."""

    def ask_gold(self, reviews: Sequence[Review], words: Words) -> _Queries:
        self._prototypes = None
        targets: list[_Target] = []
        for doc, review in enumerate(reviews if self._teacher else ()):
            own = [
                _Target(query, get_topic(aspect), aspect["term"])
                for aspect in review.aspects
                if (get_topic(aspect) or aspect["term"])
                and (query := topic_query(words, doc, aspect))
            ]
            whole = TopicQuery(words.docs[doc], words.docs[doc])
            if len(own) == 1 and own[0].topic and own[0].query != whole:
                own += (
                    [own[0]._replace(query=whole)] if len(whole.subject) <= _EXAMPLE_WORDS else []
                )
            targets += own
        return _Queries(targets)

    def loss(self, reviews: Sequence[Review], answers: Answers) -> tuple[float, np.ndarray]:
        targets: list[_Target] = answers.questions.targets
        if not targets:
            return 0.0, np.zeros_like(answers.scores)
        phrases = [
            (phrase or "").lower()
            for _, topic, term in targets
            for phrase in (topic or term, term or topic)
        ]
        topics, terms = unit(self._teacher(phrases)).reshape(len(targets), 2, -1).swapaxes(0, 1)
        weights = self.loss_weight * np.array([1.0 if t.topic else _WITHOUT_TOPIC for t in targets])
        weights *= topics.any(axis=1)
        return topic_loss(answers.scores, unit(topics + _TERM_SHARE * terms), weights, self._topics)


def topic_query(words: Words, doc: int, aspect: Aspect) -> TopicQuery | None:
    """An aspect's term and its opinion words. Its sentence stands in for what it lacks."""
    return _query(*words.scope_of(doc, aspect), words.opinion_of(doc, aspect))


def _query(scope: range, term: range, opinion: range) -> TopicQuery | None:
    return TopicQuery(term or scope, opinion or scope) if scope else None


def _texts_of(categories: dict[str, list[str]]) -> dict[str, list[str]]:
    """What stands for each category. The word "other" is no topic, so only its examples do."""
    texts = {
        name: examples if is_other(name) else [name_words(name), *examples]
        for name, examples in categories.items()
    }
    return {name: own for name, own in texts.items() if own}


def _merge_duplicates(aspects: Iterable[Aspect]) -> list[Aspect]:
    """Keep the surest record of a term, or of a sentence, in each category and sentiment."""
    surest: dict[tuple, Aspect] = {}
    for aspect in aspects:
        term = term_offsets(aspect)
        key = term, term or sentence_offsets(aspect), aspect["category"], aspect["sentiment"]
        if key not in surest or aspect["confidence"] > surest[key]["confidence"]:
            surest[key] = aspect
    return list(surest.values())


def _commonest(phrases: Iterable[str | None], count: int) -> list[str]:
    return [phrase for phrase, _ in Counter(filter(None, phrases)).most_common(count)]
