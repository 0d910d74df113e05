"""The language of a text, by py3langid or langdetect."""

import math
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import regex

from .ngram_model import load_ngram_model
from .patterns import IDEOGRAPHIC
from .plain import plain

# More is read where markup takes up much of the opening.
_READ_CHARACTERS = 500, 4000
_JUDGED_CHARACTERS = 400
# A character of Chinese, Japanese or Korean says about as much as three letters.
_DENSE = rf"{IDEOGRAPHIC}\p{{Hangul}}"
_LONG_ENOUGH = regex.compile(
    rf"(?:\P{{L}}*+\p{{L}}){{8}}|(?:[^{_DENSE}]*+[{_DENSE}]){{3}}", regex.V1
)
# In log-likelihood. A language that leads the next by less is wrong about half the time.
_LEAD = 1.0
# A few words are often shared by languages, and then the rarest of those tends to lead.
_SHORT_LEAD, _SHORT_BYTES = 4.0, 20
_NO_LANGUAGE = "zxx"
_VARIETIES = {"ary": "ar", "arz": "ar", "yue": "zh", "wuu": "zh", "uzs": "uz"}


class Detector(Protocol):
    """A back end for language detection. It must pickle, and answer alike each time."""

    def languages(self) -> Collection[str]:
        """The ISO 639-1 codes that it can answer."""

    def __call__(self, text: str, candidates: Collection[str] | None) -> str | None:
        """The code of the likeliest language, among `candidates` if given, or None."""


def detect_language(
    text: str, detector: Detector, *, candidates: Collection[str] | None = None
) -> str | None:
    """The language of the opening of `text`, or None if it is too short to tell."""
    for size in _READ_CHARACTERS:
        opening = plain(text.lstrip()[:size]).text[:_JUDGED_CHARACTERS]
        if len(opening) == _JUDGED_CHARACTERS or len(text) <= size:
            break
    return detector(opening, candidates) if _LONG_ENOUGH.match(opening) else None


class Py3langid:
    """py3langid's naive Bayes model over byte n-grams, loaded once a process at first use."""

    def languages(self) -> Collection[str]:
        return {label for label in load_ngram_model().labels if len(label) == 2}

    def __call__(self, text: str, candidates: Collection[str] | None) -> str | None:
        model = load_ngram_model()
        if (scores := model.score(text)) is None:
            return None
        best, least = None, -math.inf
        lead = _SHORT_LEAD if len(text.encode(errors="replace")) < _SHORT_BYTES else _LEAD
        for column in scores.argsort()[::-1]:
            label, score = model.labels[column], scores.item(column)
            if score <= least or (best is None and label == _NO_LANGUAGE):
                break
            code = _VARIETIES.get(label, label)
            if code != best and len(code) == 2 and (candidates is None or code in candidates):
                if best is not None:
                    return None
                best, least = code, score - lead
        return best


@cache
def _langdetect_factory() -> Any:
    # Not the module's own factory, whose seed is shared with other code.
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    profiles = sorted(Path(PROFILES_DIRECTORY).iterdir())
    factory.load_json_profile([path.read_text(encoding="utf-8") for path in profiles])
    factory.set_seed(0)
    return factory


class Langdetect:
    """langdetect's sampler over character n-grams, seeded, loaded once a process at first use."""

    def languages(self) -> Collection[str]:
        return {label[:2] for label in _langdetect_factory().langlist}

    def __call__(self, text: str, candidates: Collection[str] | None) -> str | None:
        from langdetect import LangDetectException

        detector = _langdetect_factory().create()
        if candidates is not None:
            detector.set_prior_map(
                {name: 1 for name in detector.langlist if name[:2] in candidates}
            )
        detector.append(text)
        try:
            ranked = detector.get_probabilities()
        except LangDetectException:
            return None
        # Chinese comes as "zh-cn" or "zh-tw".
        return ranked[0].lang[:2] if ranked else None
