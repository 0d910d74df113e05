"""Convert labelled files to a corpus, and perhaps a dev corpus cut from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..gold import Review
from ..io.atomic import check_suffix
from ..io.categories import name_key
from ..io.review_table import Reading
from .docbin import INSIDE_TOKEN, SUFFIX, read_corpus, write_corpus
from .readers import get_reader, guess_format
from .report import CorpusFile, Report
from .splitting import group_copies, hold_out


@dataclass(frozen=True)
class Conversion:
    """The reviews in each file that was written, and what was left out or changed."""

    written: dict[Path, list[Review]]
    report: Report


def convert_files(
    inputs: Sequence[Path],
    output: Path,
    *,
    format: str | None = None,
    language: str | None = None,
    dev: tuple[Path, float] | None = None,
    reading: Reading | None = None,
) -> Conversion:
    """Read every input, and only then write. `dev` is a path and the share of texts for it."""
    _check_outputs(output, dev)
    report = Report()
    reviews = read_labels(inputs, report, format=format, language=language, reading=reading)
    written = {output: reviews}
    if dev:
        dev_output, share = dev
        written[output], written[dev_output] = hold_out(group_copies(reviews), share)
        if not written[dev_output]:
            raise InputError(
                "Nothing can be held out for dev: all texts are in one group, or are copies of "
                "one text. Add more texts, or leave out --dev-output."
            )
    for path, part in written.items():
        for aspect in write_corpus(part, path):
            report.note(INSIDE_TOKEN, repr(aspect["term"]))
    return Conversion(written, report)


def read_labels(
    inputs: Sequence[Path],
    report: Report,
    *,
    format: str | None = None,
    language: str | None = None,
    reading: Reading | None = None,
) -> list[Review]:
    """The reviews of labelled files and of corpora. `report` gets what was left out or changed."""
    files = [CorpusFile(path, language, report, reading=reading or Reading()) for path in inputs]
    reviews = [
        replace(review, source=review.source or file.path.stem)
        for file in files
        for review in (
            read_corpus(file.path)
            if file.path.suffix == SUFFIX
            else get_reader(format or guess_format(file))(file)
        )
    ]
    _merge_categories(reviews, report)
    if not reviews:
        problem = f"There is no labelled text in {', '.join(map(str, inputs))}."
        raise InputError("\n".join([problem, *report.summary()]))
    return reviews


def _merge_categories(reviews: Sequence[Review], report: Report) -> None:
    """Names that differ only in case, `-` or `_` become the commonest of their spellings."""
    aspects = [aspect for review in reviews for aspect in review.aspects]
    usual: dict[str, str] = {}
    for name, _ in Counter(filter(None, (aspect["category"] for aspect in aspects))).most_common():
        usual.setdefault(name_key(name), name)
    for aspect in aspects:
        if (own := aspect["category"]) and own != usual[name_key(own)]:
            aspect["category"] = usual[name_key(own)]
            report.note("category merged with another spelling", repr(own))


def _check_outputs(output: Path, dev: tuple[Path, float] | None) -> None:
    for path in [output, dev[0]] if dev else [output]:
        check_suffix(path, SUFFIX)
    if dev and dev[0].resolve() == output.resolve():
        raise InputError(f"The corpus and the dev corpus would both be {output}. Name two files.")
    if dev and not 0 < dev[1] < 1:
        raise InputError(f"The dev share is {dev[1]}. It must lie between 0 and 1, such as 0.1.")
