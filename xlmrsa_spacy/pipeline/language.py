"""The component that says which language a Doc is in."""

from collections.abc import Collection

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import InputError
from ..extensions import register_extensions
from ..text.doc_text import doc_text
from ..text.languages import Detector, detect_language


class LanguageDetector(Pipe):
    """Writes `doc._.detected_language`: an ISO 639-1 code, or None if the text does not tell."""

    def __init__(self, name: str, *, detector: Detector, languages: Collection[str] | None) -> None:
        register_extensions()
        if languages is not None:
            known = detector.languages()
            unknown = [code for code in languages if code not in known]
            if unknown or not languages:
                raise InputError(
                    f"The setting 'languages' of {name} has {unknown or 'no language'}. Leave it "
                    f"out to allow any language, or list some of: {', '.join(sorted(known))}."
                )
        self.name = name
        self.detector = detector
        self.languages = None if languages is None else frozenset(languages)

    def __call__(self, doc: Doc) -> Doc:
        text = doc_text(doc)
        doc._.detected_language = detect_language(text, self.detector, candidates=self.languages)
        return doc
