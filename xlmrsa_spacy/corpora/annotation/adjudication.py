"""One review for each text, however many people labelled it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...gold import Kind, Review
from ...text.tokenizer import encodable
from ..alignment import align, without_duplicates
from ..report import CorpusFile
from .exports import Annotation
from .offsets import Unit, find_unit
from .scheme import aspect_labels, overall_label

type _Version = tuple[Annotation, Review]


def annotated_reviews(
    file: CorpusFile, annotations: Iterable[Annotation], *, usual: Unit
) -> Iterator[Review]:
    """annotations: The oldest first.

    usual: How the tool counts offsets by default.
    """
    annotations = list(annotations)
    if (unit := find_unit(annotations, usual=usual)) != usual:
        file.report.note(f"offsets fit the words better as {unit}: read so", str(file.path))
    labelled = [(annotation, aspect_labels(annotation, unit)) for annotation in annotations]
    # A project may have no way to mark some kinds of label, so only those in use are complete.
    kinds: set[Kind] = set()
    for label in (label for own, labels in labelled if not own.partial for label in labels):
        kinds.add("terms" if label.term else "implicit")
        if label.opinion:
            kinds.add("opinions")
    texts: dict[str, list[_Version]] = defaultdict(list)
    for annotation, labels in labelled:
        if not (text := encodable(annotation.text).strip()):
            annotation.note("empty text left out")
            continue
        review = align(annotation.file, text, labels, complete=() if annotation.partial else kinds)
        overall = overall_label(annotation)
        texts[text].append((annotation, replace(review, overall=overall, group=annotation.group)))
    for versions in texts.values():
        annotation, review = _merged(versions)
        for aspect in review.aspects:
            if not aspect["sentiment"]:
                annotation.note("aspect kept without a sentiment")
        yield review


def _merged(versions: Sequence[_Version]) -> _Version:
    """Partial annotations add up, where no full one has the say."""
    full = [version for version in versions if not version[0].partial]
    parts = [review for annotation, review in versions if annotation.partial]
    annotation, review = _chosen(full) if full else versions[-1]
    used = parts if "terms" not in review.complete else []
    aspects = without_duplicates(aspect for own in (review, *used) for aspect in own.aspects)
    verdicts = Counter(part.overall for part in reversed(parts) if part.overall)
    overall = review.overall if full and review.overall else None
    overall = overall or max(verdicts, key=verdicts.__getitem__, default=None)
    return annotation, replace(review, aspects=aspects, overall=overall)


def _chosen(versions: Sequence[_Version]) -> _Version:
    """The ground truth, or else the commonest of each person's last word. The latest wins a tie."""
    latest: dict[object, _Version] = {}
    for version in reversed([v for v in versions if v[0].ground_truth] or versions):
        latest.setdefault(version[0].annotator, version)
    votes = Counter(_content(review) for _, review in latest.values())
    annotation, review = max(latest.values(), key=lambda version: votes[_content(version[1])])
    if len(votes) > 1:
        annotation.note("annotators disagree: the commonest version kept, or the latest of those")
    return annotation, review


def _content(review: Review) -> tuple[object, ...]:
    return review.overall, frozenset(tuple(aspect.values()) for aspect in review.aspects)
