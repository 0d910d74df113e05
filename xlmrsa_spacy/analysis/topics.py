"""What reviews talk about, with no names given: their aspects, clustered by topic vector."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain, islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError, check_share
from ..io.categories import is_other, name_words
from ..loading import no_topic_head
from ..models.heads.categories import unit
from ..pipeline.batching import batch_docs
from ..pipeline.categorizer import Categorizer
from ..pipeline.cleaner import cleaner_names
from ..pipeline.host import Xlmrsa
from ..records import Aspect, Topic, term_offsets
from .results import Request, chunk_requests

SIMILARITY = 0.75
MIN_ASPECTS = 3
# Hierarchical clustering takes quadratic memory, so it sees only the commonest terms.
_CLUSTERED_TERMS = 3000
_ASSIGNED_AT_ONCE = 1024
_EXAMPLE_TERMS = 8


@dataclass
class _Mentions:
    """The aspects that have one term, or one implicit aspect, and the sum of their vectors."""

    vector: Any = 0.0
    count: int = 0
    spellings: Counter[str] = field(default_factory=Counter)


def find_topics(
    texts: Iterable[str],
    nlp: Language,
    *,
    similarity: float = SIMILARITY,
    min_aspects: int = MIN_ASPECTS,
) -> list[Topic]:
    """Group the aspects of some reviews by meaning, across languages. The largest topic is first.

    similarity: The least mean cosine between two groups that are one topic. More gives finer ones.
    min_aspects: Smaller topics are left out.
    """
    check_share("similarity", similarity)
    if isinstance(texts, str):
        raise InputError("texts is one string. Give a list of reviews.")
    nlp, head = _topic_head(nlp)
    return _topics(_aspect_vectors(texts, nlp, head), similarity, min_aspects)


def group_aspects(texts: Mapping[str, list[Aspect]], nlp: Language) -> list[Topic]:
    """All the topics of texts whose aspects are known. Only the encoder and the topic head run."""
    nlp, head = _topic_head(nlp)

    def vectors() -> Iterator[tuple[Aspect, np.ndarray]]:
        known = iter(texts.values())
        for chunk in chunk_requests(map(Request, texts)):
            with nlp.memory_zone():
                for docs in head.encode(request.text for request in chunk):
                    yield from _with_vectors(head, docs, islice(known, len(docs)))

    return _topics(vectors(), SIMILARITY, min_aspects=1)


def _topics(
    aspects: Iterable[tuple[Aspect, np.ndarray]], similarity: float, min_aspects: int
) -> list[Topic]:
    terms, implicit = _mentions(aspects)
    if not terms:
        return []
    terms.sort(key=lambda term: -term.count)
    common = terms[:_CLUSTERED_TERMS]
    groups = _cluster(common, similarity)
    # Not at length 1, so that a product with one is the mean cosine with the group's terms.
    means = np.array([_directions(group).mean(axis=0) for group in groups])
    for rest in batched(terms[len(common) :] + implicit, _ASSIGNED_AT_ONCE, strict=False):
        for mentions, cosines in zip(rest, _directions(rest) @ means.T, strict=True):
            if cosines.max() >= similarity:
                groups[cosines.argmax()].append(mentions)
    topics = sorted(map(_topic, groups), key=lambda topic: -topic["aspects"])
    return [topic for topic in topics if topic["aspects"] >= min_aspects]


def topic_categories(topics: Iterable[Topic]) -> dict[str, list[str]]:
    """Topics as `categories`: each name, with the next commonest terms as its examples."""
    return {
        topic["name"]: [*topic["terms"]][1 : 1 + _EXAMPLE_TERMS]
        for topic in topics
        if not is_other(topic["name"])
    }


def _topic_head(nlp: Language) -> tuple[Language, Categorizer]:
    """The head, and the pipeline that it is in, which may be inside an `xlmrsa`."""
    nlp = next((own.nlp for _, own in nlp.pipeline if isinstance(own, Xlmrsa)), nlp)
    head = next((own for _, own in nlp.pipeline if isinstance(own, Categorizer)), None)
    if head is None:
        raise no_topic_head()
    return nlp, head


def _aspect_vectors(
    texts: Iterable[str], nlp: Language, head: Categorizer
) -> Iterator[tuple[Aspect, np.ndarray]]:
    """Each aspect that the pipeline finds. No Doc is kept."""
    for chunk in chunk_requests(map(Request, texts)):
        with nlp.memory_zone():
            read = nlp.pipe((r.text for r in chunk), disable=[head.name, *cleaner_names(nlp)])
            for docs in batch_docs(read, nlp.batch_size):
                yield from _with_vectors(head, docs, (doc._.aspect_sentiment for doc in docs))


def _with_vectors(
    head: Categorizer, docs: list[Doc], aspects: Iterable[list[Aspect]]
) -> Iterator[tuple[Aspect, np.ndarray]]:
    found = [*map(_distinct, aspects)]
    return zip(chain(*found), head.aspect_vectors(docs, found), strict=True)


def _mentions(
    aspects: Iterable[tuple[Aspect, np.ndarray]],
) -> tuple[list[_Mentions], list[_Mentions]]:
    """Those of each distinct term, and each implicit aspect."""
    terms: dict[str, _Mentions] = defaultdict(_Mentions)
    implicit = []
    for aspect, vector in aspects:
        term = " ".join((aspect["term"] or "").split())
        if not (vector.any() and any(map(str.isalpha, term))):
            implicit.append(_Mentions(vector, 1))
            continue
        mentions = terms[name_words(term).casefold()]
        mentions.vector += vector
        mentions.count += 1
        mentions.spellings[term] += 1
    return list(terms.values()), implicit


def _distinct(aspects: list[Aspect]) -> list[Aspect]:
    """A term with two categories is two records, and one mention."""
    return [*{term_offsets(aspect) or row: aspect for row, aspect in enumerate(aspects)}.values()]


def _cluster(terms: list[_Mentions], similarity: float) -> list[list[_Mentions]]:
    """By average linkage, in which each distinct term counts once."""
    from scipy.cluster.hierarchy import fclusterdata

    if len(terms) == 1:
        return [terms]
    labels = fclusterdata(
        _directions(terms), 1 - similarity, "distance", metric="cosine", method="average"
    )
    groups = defaultdict(list)
    for term, label in zip(terms, labels, strict=True):
        groups[label].append(term)
    return list(groups.values())


def _directions(mentions: Sequence[_Mentions]) -> np.ndarray:
    return unit(np.array([own.vector for own in mentions]))


def _topic(group: list[_Mentions]) -> Topic:
    terms = {own.spellings.most_common(1)[0][0]: own.count for own in group if own.spellings}
    return {"name": next(iter(terms)), "aspects": sum(own.count for own in group), "terms": terms}
