"""The two libraries that split a sentence into word pieces, behind one interface.

sentencepiece takes a fifth of the memory and time, but runs only vocabularies like XLM-R's.
"""

import base64
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from tokenizers import Tokenizer

type Encoding = tuple[list[int], list[tuple[int, int]]]

_WORD_MARKER = "▁"
# The libraries normalise a few rare sequences differently, such as loose Hangul letters.
_LEAST_AGREEMENT = 0.995


class PieceTokenizer(Protocol):
    def encode(self, text: str) -> Encoding:
        """Each piece's id, and its start and end character. No special piece is added.

        A piece's offsets leave out the space before it. A bare word marker has those of the
        character after it.
        """

    def id_to_piece(self, piece_id: int) -> str: ...


class HuggingFaceTokenizer:
    """Any backbone's tokenizer.json, run by tokenizers."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer

    @classmethod
    def from_json(cls, content: bytes) -> HuggingFaceTokenizer:
        from tokenizers import Tokenizer

        return cls(Tokenizer.from_buffer(content))

    def encode(self, text: str) -> Encoding:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, encoding.offsets

    def id_to_piece(self, piece_id: int) -> str:
        return cast(str, self._tokenizer.id_to_token(piece_id))


class SentencePieceTokenizer:
    """A serialised sentencepiece model, whose pieces are in the order of the encoder's ids."""

    def __init__(self, model: bytes) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_proto=model)

    def encode(self, text: str) -> Encoding:
        encoding = self._processor.encode(text, return_type="offset_mapping")
        offsets = encoding["offsets"]
        for index, piece in enumerate(encoding["pieces"]):
            if piece[0] == _WORD_MARKER:
                start, end = offsets[index]
                letters = len(piece) - 1
                offsets[index] = (max(start, end - letters), end) if letters else (end, end + 1)
        return encoding["ids"], offsets

    def id_to_piece(self, piece_id: int) -> str:
        return self._processor.id_to_piece(int(piece_id))


def to_sentencepiece(tokenizer_json: bytes, sample: Sequence[str]) -> bytes | None:
    """The same tokenizer as a sentencepiece model, or None if it splits `sample` differently."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    settings = json.loads(tokenizer_json)
    unigram, normalizer = settings["model"], settings["normalizer"] or {}
    if (
        unigram["type"] != "Unigram"
        or unigram["unk_id"] is None
        or unigram.get("byte_fallback")
        or normalizer.get("type") not in (None, "Precompiled")
        or not all(token["special"] for token in settings["added_tokens"])
    ):
        return None
    model, kind = ModelProto(), ModelProto.SentencePiece
    kinds = {token["id"]: kind.CONTROL for token in settings["added_tokens"]}
    kinds[unigram["unk_id"]] = kind.UNKNOWN
    for piece_id, (piece, score) in enumerate(unigram["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(piece_id))
    character_map = normalizer.get("precompiled_charsmap") or ""
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(character_map)
    content = model.SerializeToString()
    old, new = HuggingFaceTokenizer.from_json(tokenizer_json), SentencePieceTokenizer(content)
    agreeing = sum(old.encode(text) == new.encode(text) for text in sample)
    return content if agreeing >= max(1, _LEAST_AGREEMENT * len(sample)) else None
