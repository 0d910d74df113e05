"""A teacher's word vectors for a corpus: computed once, and read in every epoch of a student."""

import json
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import to_numpy

from ..errors import InputError
from ..gold import Review, TeacherVectors
from ..io.atomic import whole_file
from ..io.versions import check_format
from ..loading import find_component
from ..models.encoder.wordpieces import token_layout
from ..pipeline.batching import batch_docs
from ..pipeline.distiller import TEACHER
from ..pipeline.encoder import Encoder
from .sampling import SamplingWeights
from .saving import save_pipeline

TAUGHT_FORMAT = 1
_FILE_TEXTS = 2000
_HEADER = "taught.json"


def text_key(text: str) -> int:
    """A 64-bit hash."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def choose_texts(reviews: Iterable[Review], shares: SamplingWeights) -> list[str]:
    """Each source's share of its texts. A larger share keeps the texts of a smaller one."""
    chosen = (review.text for review in reviews if text_key(review.text) < shares(review) * 2**64)
    return list(dict.fromkeys(chosen))


def teach_texts(teacher: Language, texts: Iterable[str], folder: Path) -> Iterator[int]:
    """Add the vectors of the texts that `folder` lacks, and yield the number done in each step."""
    encoder = find_component(teacher, Encoder)
    _claim(folder, encoder)
    save_pipeline(teacher, folder / TEACHER)
    known = _read_files(folder)
    missing = []
    for text in texts:
        if text_key(text) in known:
            yield 1
        else:
            missing.append(text)
    for part in minibatch(missing, _FILE_TEXTS):
        offsets, vectors = [], []
        for docs in batch_docs(map(teacher.make_doc, part), len(part)):
            for doc, array in zip(docs, map(to_numpy, encoder.predict(docs)), strict=True):
                seen = array.any(axis=1)
                offsets.append(np.stack(token_layout([doc])[:2], axis=1)[seen])
                vectors.append(array[seen].astype(np.float16))
        keys = np.array([text_key(text) for text in part], np.uint64)
        ends = np.cumsum([len(own) for own in offsets])
        with whole_file(folder / f"{keys[0]:016x}.npy") as file:
            np.save(file, np.concatenate(vectors))
        with whole_file(folder / f"{keys[0]:016x}.npz") as file:
            np.savez(file, keys=keys, ends=ends, offsets=np.concatenate(offsets))
        yield len(part)


def read_taught(folder: Path) -> dict[int, TeacherVectors]:
    """The vectors in `folder`, by the key of their text. They stay on the disk until used."""
    if not (_read_header(folder) and (taught := _read_files(folder))):
        raise InputError(f"{folder} has no vectors of a teacher. Make them with `xlmrsa teach`.")
    return taught


def _read_header(folder: Path) -> dict[str, Any] | None:
    if not (folder / _HEADER).exists():
        return None
    header = json.loads((folder / _HEADER).read_bytes())
    check_format("folder of vectors", header["format"], newest=TAUGHT_FORMAT)
    return header


def _read_files(folder: Path) -> dict[int, TeacherVectors]:
    taught: dict[int, TeacherVectors] = {}
    for path in folder.glob("*.npz"):
        with np.load(path) as index:
            arrays = index["offsets"], np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))
            parts = (np.split(array, index["ends"][:-1]) for array in arrays)
            taught |= dict(
                zip(index["keys"].tolist(), map(TeacherVectors, *parts, strict=True), strict=True)
            )
    return taught


def _claim(folder: Path, encoder: Encoder) -> None:
    """Mark the folder with its encoder, whose vectors mean nothing beside another's."""
    checksums = json.loads(encoder.shim.to_files()["encoder.json"])["crc32"]
    header = {"format": TAUGHT_FORMAT, "crc32": checksums, "window": encoder.model.attrs["window"]}
    if context := encoder.model.attrs["context"]:
        header["context"] = context
    if not any(folder.glob("*")):
        with whole_file(folder / _HEADER) as file:
            file.write(json.dumps(header).encode())
    if not (saved := _read_header(folder)):
        raise InputError(f"{folder} is not empty, and `xlmrsa teach` did not make it.")
    if saved != header:
        raise InputError(f"{folder} holds the vectors of another teacher. Name a new folder.")
