"""The components that give tokens a norm, a stem and a stop-word flag. The text stays as it is.

Norms are written at once. Few callers want stems, so a component only leaves its settings in
`doc.user_data`, as plain values that travel with the Doc, and the getters work from those.
"""

from functools import cache

from spacy.attrs import ORTH
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.util import registry

from ..errors import InputError
from ..extensions import register_extensions
from ..text.doc_text import doc_text
from ..text.stemmers import Stemmer
from ..text.words import is_arabic, is_stop_word, normalize

_SETTINGS_KEY = {True: "xlmrsa_arabic_normalizer", False: "xlmrsa_european_normalizer"}
_OTHERS_IN_ARABIC_SCRIPT = frozenset({"fa", "ur", "ps", "ug", "ku", "sd"})


class Normalizer(Pipe):
    """Normalises either the words in Arabic script, or all the others."""

    arabic: bool

    def __init__(self, name: str, *, stemmer: str) -> None:
        register_extensions()
        register_token_extensions()
        _stemmer(stemmer)
        self.name = name
        self.stemmer = stemmer

    def _annotate(self, doc: Doc, language: str | None) -> Doc:
        doc.user_data[_SETTINGS_KEY[self.arabic]] = self.stemmer, language
        strings, has_arabic = doc.vocab.strings, is_arabic(doc_text(doc))
        if self.arabic and not has_arabic:
            return doc
        for i, orth in enumerate(doc.to_array(ORTH).tolist()):
            word = strings[orth]
            is_own = not has_arabic or is_arabic(word) is self.arabic
            # Where lower case is all there is to do, spaCy's own norm stands, such as "not" for
            # "n't". It takes an empty norm for a missing one, so markup gets a space.
            if is_own and (norm := normalize(word)) != word.lower():
                doc[i].norm_ = norm or " "
        return doc


class ArabicNormalizer(Normalizer):
    """Writes `Token.norm_`, `._.xlmrsa_stem` and `._.xlmrsa_is_stop` for Arabic words.

    A Doc detected as another language of that script, such as Persian, is left alone.
    """

    arabic = True

    def __call__(self, doc: Doc) -> Doc:
        if doc._.detected_language in _OTHERS_IN_ARABIC_SCRIPT:
            return doc
        return self._annotate(doc, "ar")


class EuropeanNormalizer(Normalizer):
    """Writes `Token.norm_`, `._.xlmrsa_stem` and `._.xlmrsa_is_stop` for all but Arabic words.

    The language is `language` if given, else the detected one, else the pipeline's.
    """

    arabic = False

    def __init__(self, name: str, *, stemmer: str, language: str | None) -> None:
        if language is not None and not (len(language) == 2 and language.islower()):
            raise InputError(
                f"The setting 'language' of {name} is {language!r}. Give an ISO 639-1 code such "
                "as 'fr', or leave it out to use the detected language."
            )
        super().__init__(name, stemmer=stemmer)
        self.language = language

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.language or doc._.detected_language or doc.lang_)


@cache
def _stemmer(name: str) -> Stemmer:
    if name not in registry.misc:
        raise InputError(
            f"No stemmer is registered as {name!r}. Use 'xlmrsa.Snowball.v1', 'xlmrsa.ISRI.v1' or "
            "'xlmrsa.Tashaphyne.v1', or register your own with @spacy.registry.misc."
        )
    return registry.misc.get(name)()


def _settings(token: Token) -> tuple[str, str | None] | None:
    """The stemmer and language of the normalizer that saw `token`, if one did."""
    return token.doc.user_data.get(_SETTINGS_KEY[is_arabic(token.text)])


def _get_stem(token: Token) -> str | None:
    if not (settings := _settings(token)):
        return None
    stemmer, language = settings
    norm = normalize(token.text)
    return norm and _stemmer(stemmer)(norm, language)


def _get_is_stop(token: Token) -> bool | None:
    if not (settings := _settings(token)):
        return None
    norm = normalize(token.text)
    return not norm or is_stop_word(norm, settings[1])


def register_token_extensions() -> None:
    """Register `token._.xlmrsa_stem` and `token._.xlmrsa_is_stop`, never over another's."""
    for name, getter in (("xlmrsa_stem", _get_stem), ("xlmrsa_is_stop", _get_is_stop)):
        if not Token.has_extension(name):
            Token.set_extension(name, getter=getter)
        elif Token.get_extension(name)[2] is not getter:
            raise InputError(
                f"Other code has registered the extension Token._.{name}, which xlmrsa_spacy "
                f"writes. Rename that one, or call Token.remove_extension({name!r}) first."
            )
