"""py3langid's naive Bayes model over byte n-grams, laid out for NumPy.

The scores are py3langid's own. Its package takes ten times as long to load, and walks an automaton
in Python. scripts/convert_py3langid.py writes the file, whose licence lies beside it.
"""

import unicodedata
from compression import zstd
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

MODEL_FILE = Path(__file__).with_name("py3langid.safetensors.zst")
KEY_BYTES = 8
# Every log-likelihood of the model is a whole number of these.
UNIT = 2**-9


class NgramModel(NamedTuple):
    """Each byte of a text counts for the longest known n-gram that ends there.

    The eight bytes up to that one, read as a little-endian number, are its key. The keys that end
    in one n-gram form an interval, so a single binary search finds the longest.

    labels: (languages,) ISO 639 codes. A language with two scripts comes twice.
    priors: (languages,) Log-probabilities.
    edges: (intervals - 1,) The sorted keys at which a new interval begins.
    rows: (intervals,) Each interval's row of `table`. Row 0 is for no n-gram, and holds zeros.
    table: (n-grams + 1, languages) Log-likelihoods, in `UNIT`s.
    """

    labels: list[str]
    priors: np.ndarray
    edges: np.ndarray
    rows: np.ndarray
    table: np.ndarray

    def score(self, text: str) -> np.ndarray | None:
        """(languages,) log-probabilities, or None if the text has no known n-gram."""
        normal = unicodedata.normalize("NFC", text.lower() if text.isupper() else text)
        content = bytes(KEY_BYTES) + normal.encode(errors="surrogatepass")
        keys = np.ndarray(len(content) - KEY_BYTES + 1, "<u8", content, strides=(1,)).copy()
        # Sorted keys are found faster. The first is all padding, so row 0 is always found.
        keys.sort()
        found = self.rows[self.edges.searchsorted(keys, side="right")]
        found.sort()
        (lasts,) = (found[1:] != found[:-1]).nonzero()
        if not len(lasts):
            return None
        counts = np.empty(len(lasts), np.float32)
        counts[:-1], counts[-1] = lasts[1:] - lasts[:-1], len(found) - 1 - lasts[-1]
        likelihoods = self.table.take(found[lasts + 1], axis=0).astype(np.float32)
        return np.log1p(counts) @ likelihoods * UNIT + self.priors


@cache
def load_ngram_model() -> NgramModel:
    arrays = safetensors.numpy.load(zstd.decompress(MODEL_FILE.read_bytes()))
    return NgramModel(arrays.pop("labels").tobytes().decode().split(), **arrays)
