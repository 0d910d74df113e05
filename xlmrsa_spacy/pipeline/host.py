"""`xlmrsa`: a whole pipeline as one component of an existing application."""

import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import copy_context
from functools import partial
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import load_config_from_str, load_model_from_config
from thinc.api import Config, get_current_ops

from ..errors import InputError, check_share
from ..extensions import EXTENSIONS, copy_extensions, register_extensions
from ..io.categories import Categories, check_categories
from ..loading import load, use_categories
from ..models.backend.devices import current_device, enter_device
from .batching import annotate, batch_docs
from .encoder import Encoder
from .extractor import AspectExtractor
from .normalizers import Normalizer
from .sentiment import Sentiment
from .seqlab import SeqLab
from .spans import ENTS, given_terms, set_spans

# The inner pipeline encodes one batch ahead, so it gets several at a time.
_INNER_BATCHES = 8
_MOST_STRINGS = 100_000
_LOADING = threading.Lock()
_APPLIED = "xlmrsa_host_categories"


class Xlmrsa(Pipe):
    """Runs its own pipeline on `doc.text`, so results do not depend on the host's tokenizer.

    Reads `doc._.culture` and `doc._.named_terms`. Writes the other extensions and
    `doc.spans[spans_key]`, nothing else. The pipeline is loaded when first needed: a saved host
    holds its own copy, and loads on a machine where `pipeline` names nothing.
    """

    def __init__(
        self,
        name: str,
        *,
        pipeline: str,
        aspects_from: str | None,
        spans_key: str,
        threshold: float | None,
        categories: Categories | None,
    ) -> None:
        self.name = name
        self.pipeline = pipeline
        self.aspects_from = aspects_from
        self.spans_key = spans_key
        self.threshold = None if threshold is None else check_share("threshold", threshold)
        self._categories = None if categories is None else _checked_setting(categories)
        self._device = get_current_ops(), current_device()
        self._nlp: Language | None = None
        self._blank: Language | None = None
        self._host_spans: str | None = None
        self._unread: list[str] = []
        register_extensions()

    @property
    def nlp(self) -> Language:
        """The inner pipeline."""
        with _LOADING:
            return self._nlp or self._adopt(copy_context().run(self._load))

    def set_categories(self, categories: Categories | None) -> None:
        """Use these categories from now on, or with None the extractor's own. They are saved."""
        use_categories(self.nlp, categories)

    def _load(self) -> Language:
        """On the device that was current when the component was added, whichever thread asks."""
        enter_device(*self._device)
        nlp = load(self.pipeline)
        nlp.meta.pop(_APPLIED, None)
        return nlp

    def __call__(self, doc: Doc) -> Doc:
        return self._write(doc, self.nlp(self._read(doc), disable=self._unread))

    def pipe(
        self, stream: Iterable[Doc], *, batch_size: int = 256, disable: Sequence[str] = ()
    ) -> Iterator[Doc]:
        """disable: Components of the inner pipeline."""
        # A pipeline that does not load is no fault of a Doc, so the error handler never sees it.
        _ = self.nlp
        for docs in batch_docs(stream, batch_size, scale=_INNER_BATCHES):
            yield from annotate(self, docs, partial(self.predict, docs, disable))

    def predict(self, docs: Sequence[Doc], disable: Sequence[str] = ()) -> list[Doc]:
        """The inner pipeline's own Docs."""
        return list(self.nlp.pipe(map(self._read, docs), disable=[*self._unread, *disable]))

    def set_annotations(self, docs: Sequence[Doc], results: Sequence[Doc]) -> None:
        for doc, inner in zip(docs, results, strict=True):
            self._write(doc, inner)

    def _read(self, doc: Doc) -> Doc:
        inner = self._tokenize(doc.text)
        inner._.culture = doc._.culture
        inner._.named_terms = given_terms(doc, self._host_spans)
        return inner

    def _write(self, doc: Doc, inner: Doc) -> Doc:
        own = {"culture", "detected_language"} if doc._.detected_language else {"culture"}
        copy_extensions(inner, doc, [name for name in EXTENSIONS if name not in own])
        set_spans(doc, self.spans_key)
        return doc

    def _tokenize(self, text: str) -> Doc:
        """In a Vocab that is replaced as it grows, since the host's memory zones miss ours."""
        blank = self._blank
        if blank is None or len(blank.vocab.strings) > _MOST_STRINGS:
            settings = {"tokenizer": self.nlp.config["nlp"]["tokenizer"]}
            blank = self._blank = spacy.blank(
                self.nlp.config["nlp"]["lang"], config={"nlp": settings}
            )
        return blank.tokenizer(text)

    def _adopt(self, nlp: Language) -> Language:
        for name, component in nlp.pipeline:
            if isinstance(component, Xlmrsa):
                raise InputError(
                    f"pipeline is '{self.pipeline}', an application that has an `xlmrsa` component "
                    f"itself. Name the pipeline inside it: its folder '{name}'."
                )
            if isinstance(component, Sentiment | SeqLab) and self.threshold is not None:
                component.threshold = self.threshold
        # A saved pipeline has had the setting applied, and `set_categories` may have followed.
        # spaCy doubles each "$" of a config whenever it saves and loads it.
        setting = re.sub(r"\$+", "$", srsly.json_dumps(self._categories, sort_keys=True))
        if self._categories and setting != nlp.meta.get(_APPLIED):
            use_categories(nlp, self._categories)
            nlp.meta[_APPLIED] = setting
        self._host_spans = self.aspects_from or _spans_from_outside(nlp)
        self._unread = _unread_components(nlp)
        self._nlp = nlp
        return nlp

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.nlp.to_disk(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Xlmrsa:
        self._adopt(load(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps([self.nlp.config.to_str(), self.nlp.to_bytes()])

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Xlmrsa:
        config, weights = srsly.msgpack_loads(data)
        self._adopt(load_model_from_config(load_config_from_str(config)).from_bytes(weights))
        return self


def _checked_setting(categories: Categories) -> dict[str, list[str]]:
    """spaCy would write some names and examples to config.cfg, and fail to read them back."""
    checked = check_categories(categories)
    for name, examples in checked.items():
        setting = {name: examples} if isinstance(categories, Mapping) else [name]
        config = Config({"xlmrsa": {"categories": setting}})
        try:
            is_kept = Config().from_str(config.to_str(interpolate=False)) == config
        except Exception:  # Those of configparser, and confection's own.
            is_kept = False
        if not is_kept:
            raise InputError(
                f"A saved config cannot hold the category {name!r}: its name has a sign such as "
                "':' or '=', or an example has '${'. Give it to set_categories() instead."
            )
    return checked


def _spans_from_outside(nlp: Language) -> str | None:
    """The extractor's `aspects_from`, unless a component before it writes those spans."""
    written = set()
    for name, component in nlp.pipeline:
        if isinstance(component, AspectExtractor):
            return None if component.aspects_from in written else component.aspects_from
        if "doc.ents" in nlp.get_pipe_meta(name).assigns:
            written.add(ENTS)
        written.add(nlp.get_pipe_config(name).get("spans_key"))
    return None


def _unread_components(nlp: Language) -> list[str]:
    """The normalizers, if nothing reads them: tokens never leave the inner pipeline.

    Our encoder reads the text itself, but another package's component may read the norms.
    """
    components = dict(nlp.pipeline)
    own = all(
        component.__module__.startswith(f"{__package__}.") for component in components.values()
    )
    if own and any(isinstance(component, Encoder) for component in components.values()):
        return [name for name, component in components.items() if isinstance(component, Normalizer)]
    return []
