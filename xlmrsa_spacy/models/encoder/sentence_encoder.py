"""A pretrained sentence encoder, from which the topic head is distilled."""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..backend.downloads import downloading, load_encoder, quiet

_BATCH_TEXTS = 512
_MOST_PIECES = 24


class SentenceEncoder:
    """Mean-pooled vectors of short phrases, in the `width` principal components of `sample`.

    Each phrase is encoded once.
    """

    def __init__(
        self, name: str, *, revision: str | None, sample: Sequence[str], width: int, device: str
    ) -> None:
        with quiet(), downloading(name):
            self._tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
            config = AutoConfig.from_pretrained(name, revision=revision)
        self._model: Any = load_encoder(AutoModel, name, config, revision).to(device)
        self._known: dict[str, np.ndarray] = {}
        vectors = self._encode(sample)
        self._mean = vectors.mean(axis=0)
        centred = vectors - self._mean
        components = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :width]
        self._components = np.pad(components, ((0, 0), (0, width - components.shape[1])))

    def __call__(self, phrases: Sequence[str]) -> np.ndarray:
        """(phrases, width) vectors. Once closed, it gives zeros for a new phrase."""
        return (self._encode(phrases) - self._mean) @ self._components

    def close(self, phrases: Sequence[str], *, device: str) -> None:
        """Encode these last phrases on `device`, and free the network."""
        self._model.to(device)
        self._encode(phrases)
        self._model = None

    def _encode(self, phrases: Sequence[str]) -> np.ndarray:
        if self._model is None:
            return np.array([self._known.get(phrase, self._mean) for phrase in phrases])
        new = sorted(
            {p for p in phrases if p not in self._known}, key=lambda phrase: (len(phrase), phrase)
        )
        for batch in batched(new, _BATCH_TEXTS, strict=False):
            self._known.update(zip(batch, self._pool(batch), strict=True))
        return np.array([self._known[phrase] for phrase in phrases])

    @torch.no_grad()
    def _pool(self, phrases: Iterable[str]) -> np.ndarray:
        inputs = self._tokenizer(
            list(phrases),
            padding=True,
            truncation=True,
            max_length=_MOST_PIECES,
            return_tensors="pt",
        ).to(self._model.device)
        hidden = self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        return torch.nn.functional.normalize(hidden.sum(dim=1), dim=1).cpu().numpy()
