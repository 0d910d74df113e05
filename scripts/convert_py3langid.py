"""Write py3langid's model in the layout of xlmrsa_spacy/text/ngram_model.py.

python scripts/convert_py3langid.py
"""

from collections import deque
from compression import zstd

import numpy as np
import safetensors.numpy
from py3langid import langid

from xlmrsa_spacy.text.ngram_model import KEY_BYTES, MODEL_FILE, UNIT


def read_ngrams(model: langid.LanguageIdentifier) -> dict[int, bytes]:
    """Each feature's n-gram, shortest first: the shortest input on which the automaton gives it."""
    moves = np.asarray(model.tk_nextmove).reshape(-1, 256)
    seen = np.arange(len(model.tk_output)) == 0
    ngrams: dict[int, bytes] = {}
    waiting = deque([(0, b"")])
    while waiting:
        state, path = waiting.popleft()
        if model.tk_output[state] >= 0:
            ngrams.setdefault(model.tk_output[state], path)
        targets = moves[model.tk_row[state]]
        for byte in np.flatnonzero(~seen[targets]).tolist():
            seen[targets[byte]] = True
            waiting.append((targets[byte], path + bytes([byte])))
    return ngrams


def key_interval(ngram: bytes) -> tuple[int, int]:
    """The first key that ends in `ngram`, and the first after those."""
    number, shift = int.from_bytes(ngram, "little"), 8 * (KEY_BYTES - len(ngram))
    return number << shift, number + 1 << shift


def main() -> None:
    model = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE)
    ngrams = read_ngrams(model)
    intervals = np.array([key_interval(ngram) for ngram in ngrams.values()], np.uint64)
    edges = np.unique(intervals)
    rows = np.zeros(len(edges) + 1, np.int32)
    # Longer n-grams come later, and overwrite the shorter ones that they end in.
    for feature, (start, stop) in zip(ngrams, edges.searchsorted(intervals) + 1, strict=True):
        rows[start:stop] = feature + 1
    table = np.pad(model.nb_ptc.astype(np.float32) / UNIT, ((1, 0), (0, 0)))
    arrays = {
        "labels": np.frombuffer(" ".join(model.nb_classes).encode(), np.uint8),
        "priors": model.nb_pc,
        "edges": edges,
        "rows": rows,
        "table": table.astype(np.int16, casting="same_value"),
    }
    MODEL_FILE.write_bytes(zstd.compress(safetensors.numpy.save(arrays), 19))


if __name__ == "__main__":
    main()
