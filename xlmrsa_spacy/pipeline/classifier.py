"""`xlmrsa_classifier`: a whole-review model that `xlmrsa compare` trained."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import srsly
from spacy.tokens import Doc

from ..errors import InputError
from ..extensions import register_extensions
from ..records import OverallSentiment, overall_verdict
from ..text.plain import has_letters
from .batching import PredictingPipe


class TextModel(Protocol):
    """`labels` is empty until it is trained. `predict` gives (texts, labels) probabilities."""

    labels: list[str]

    def predict(self, texts: Sequence[str]) -> np.ndarray: ...

    def to_files(self) -> dict[str, bytes]: ...

    def from_files(self, files: dict[str, bytes]) -> None: ...


class ReviewClassifier(PredictingPipe):
    """Reads `doc.text`, whatever the tokenizer, and writes `doc._.overall_sentiment`."""

    def __init__(self, name: str, model: TextModel) -> None:
        self.name = name
        # Not `model`, which spaCy takes for a Thinc model.
        self.text_model = model
        register_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.text_model.labels)

    def predict(self, docs: Sequence[Doc]) -> list[OverallSentiment | None]:
        if not self.labels:
            raise InputError(
                f"The component '{self.name}' is not trained. Load a pipeline that "
                "`xlmrsa compare --save` wrote."
            )
        texts = [doc.text for doc in docs]
        return [
            self._verdict(row) if has_letters(text) else None
            for text, row in zip(texts, self.text_model.predict(texts), strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], verdicts: list[OverallSentiment | None]) -> None:
        for doc, verdict in zip(docs, verdicts, strict=True):
            doc._.overall_sentiment = verdict

    def _verdict(self, probabilities: np.ndarray) -> OverallSentiment:
        return overall_verdict(dict(zip(self.labels, probabilities.tolist(), strict=True)))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._files().items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> ReviewClassifier:
        files = filter(Path.is_file, Path(path).iterdir())
        return self._restore({file.name: file.read_bytes() for file in files})

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> ReviewClassifier:
        return self._restore(srsly.msgpack_loads(data))

    def _files(self) -> dict[str, bytes]:
        return self.text_model.to_files() if self.labels else {}

    def _restore(self, files: dict[str, bytes]) -> ReviewClassifier:
        if files:
            self.text_model.from_files(files)
        return self
