"""From Docs to the word pieces that the encoder reads, and back to one piece for each token."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc

from ...chunking import chunks
from ...text.doc_text import doc_text
from ...text.plain import plain
from .passages import SentenceGroup, SentencePieces, group_sentences
from .piece_tokenizers import Encoding, PieceTokenizer

Ints = NDArray[np.int64]
UNSEEN = -1
LETTER = re.compile(r"[^\W\d_]")
_PART_CHARACTERS = 2**16


class WordPieces(NamedTuple):
    """The encoder's input for a batch of Docs.

    ids: (slots,) The windows, one after another, each between its two special pieces.
    lengths: The number of slots in each window.
    token_slots: (tokens,) The slot of each token's first piece, or UNSEEN if it has none.
    """

    ids: Ints
    lengths: list[int]
    token_slots: Ints

    def parts(self, size: int) -> Iterator[tuple[WordPieces, Ints]]:
        """Runs of whole windows with about `size` slots, each with the tokens that it holds."""
        tokens = self.token_slots.argsort(kind="stable")
        slots, stop = self.token_slots[tokens], 0
        for lengths in chunks(self.lengths, count=size, size=size, size_of=int):
            start, stop = stop, stop + sum(lengths)
            own = slice(*slots.searchsorted([start, stop]))
            yield WordPieces(self.ids[start:stop], lengths, slots[own] - start), tokens[own]


class Batch(NamedTuple):
    """Windows laid out in rows. Every array is (rows, width).

    positions: Each piece's place in its window.
    segments: Which window of its row a piece belongs to, from 1. Padding is 0.
    slots: Each piece's index in `WordPieces.ids`.
    """

    ids: Ints
    positions: Ints
    segments: Ints
    slots: Ints


class TokenLayout(NamedTuple):
    """The tokens of some Docs, numbered through all of them.

    starts, ends: (tokens,) Each token's characters in its Doc.
    doc_bounds, sentence_bounds: The token with which each begins, and then the number of tokens.
    owners: (sentences,) The Doc of each sentence.
    """

    starts: Ints
    ends: Ints
    doc_bounds: Ints
    sentence_bounds: Ints
    owners: Ints

    def sentences(self) -> Iterator[tuple[int, int, int]]:
        """Each sentence's Doc, and its start and end character there."""
        bounds = self.sentence_bounds
        columns = self.owners, self.starts[bounds[:-1]], self.ends[bounds[1:] - 1]
        return zip(*(column.tolist() for column in columns), strict=True)


def token_layout(docs: Sequence[Doc]) -> TokenLayout:
    tables = [doc.to_array([IDX, LENGTH, SENT_START]) for doc in docs if len(doc)]
    table = np.concatenate([np.empty((0, 3), np.uint64), *tables]).view(np.int64)
    starts, lengths, sent_starts = table.T
    doc_bounds = np.cumsum([0, *map(len, docs)])
    begins = np.append(sent_starts == 1, True)
    begins[doc_bounds] = True
    bounds = np.flatnonzero(begins)
    owners = np.searchsorted(doc_bounds, bounds[:-1], side="right") - 1
    return TokenLayout(starts.copy(), starts + lengths, doc_bounds, bounds, owners)


def split_pieces(
    docs: Sequence[Doc],
    tokenizer: PieceTokenizer,
    *,
    special_ids: Sequence[int],
    window: int,
    context: int = 0,
) -> WordPieces:
    """Cut the plain form of each sentence with a letter into windows of at most `window` pieces.

    Neighbouring sentences share a window, up to about `context` pieces.
    """
    ids: list[int] = []
    lengths: list[int] = []
    piece_slots: list[int] = []
    piece_offsets: list[tuple[int, int]] = []
    layout = token_layout(docs)
    bounds = layout.sentence_bounds
    tokens = np.stack([layout.starts, layout.ends])
    tokens -= layout.starts[bounds[:-1]].repeat(np.diff(bounds))
    # Offsets count through the plain sentences end to end, so one search aligns the whole batch.
    bases: list[int] = []
    piece_counts, base = [], 0
    for doc, spans in groupby(layout.sentences(), itemgetter(0)):
        text, sentences = doc_text(docs[doc]), []
        for _, start, end in spans:
            written = text[start:end]
            sentence = plain(written)
            if sentence.rounds:
                own = tokens[:, bounds[len(bases)] : bounds[len(bases) + 1]]
                own[:] = sentence.to_plain(own)
            readable = sentence.text if LETTER.search(sentence.text) else ""
            read = SentencePieces(written, *_encode(tokenizer, readable))
            sentences += [read] if read.ids else []
            piece_offsets += read.offsets
            bases.append(base)
            piece_counts.append(len(read.ids))
            base += len(sentence.text) + 1
        for group in group_sentences(sentences, size=min(context, window - 2), limit=window - 2):
            piece_slots += _add_windows(group, ids, lengths, special_ids, window)
    tokens += np.repeat(np.array(bases, np.int64), np.diff(bounds))
    pieces = np.fromiter(chain.from_iterable(piece_offsets), np.int64).reshape(-1, 2).T
    pieces += np.repeat(np.array(bases, np.int64), piece_counts)
    first_pieces = _align(tokens, pieces)
    token_slots = np.array([*piece_slots, UNSEEN], np.int64)[first_pieces]
    return WordPieces(np.array(ids, np.int64), lengths, token_slots)


def _encode(tokenizer: PieceTokenizer, text: str) -> Encoding:
    """In parts, since a tokenizer needs many times the memory of its result."""
    if len(text) <= _PART_CHARACTERS:
        return tokenizer.encode(text)
    ids: list[int] = []
    offsets: list[tuple[int, int]] = []
    # No piece spans a space, so a cut there changes nothing.
    size = _PART_CHARACTERS
    for part in re.finditer(rf"\S.{{0,{size}}}(?= |\Z)|\S.{{{size}}}", text):
        own_ids, own_offsets = tokenizer.encode(part[0])
        ids += own_ids
        offsets += ((start + part.start(), end + part.start()) for start, end in own_offsets)
    return ids, offsets


def _add_windows(
    group: SentenceGroup,
    ids: list[int],
    lengths: list[int],
    special_ids: Sequence[int],
    window: int,
) -> list[int]:
    """Extend `ids` and `lengths` by the group's windows, and return the slot of each of its pieces.

    The piece that closes a window also follows the heading, and stands between sentences.
    """
    first_id, last_id = special_ids
    opening = [first_id, *group.heading, last_id] if group.heading else [first_id]
    joined = [piece for sentence in group.sentences for piece in (last_id, *sentence)][1:]
    slots: list[int] = []
    for read, kept in _windows(len(joined), window - 1 - len(opening)):
        slot = len(ids) + len(opening) - read.start
        slots += range(slot + kept.start, slot + kept.stop)
        ids += [*opening, *joined[read.start : read.stop], last_id]
        lengths.append(len(opening) + len(read) + 1)
    separator = len(slots)
    for sentence in group.sentences[:0:-1]:
        separator -= len(sentence) + 1
        del slots[separator]
    return slots


def _windows(count: int, size: int) -> Iterator[tuple[range, range]]:
    """The pieces that each window reads, and those whose vectors it gives.

    Windows are equally long and overlap, so a piece near a cut has context on both sides.
    """
    margin = size // 8
    inner = count - 2 * margin
    parts = max(1, -(-inner // (size - 2 * margin)))
    cuts = [0, *(margin + inner * part // parts for part in range(1, parts)), count]
    for start, stop in pairwise(cuts if count else []):
        yield range(max(0, start - margin), min(count, stop + margin)), range(start, stop)


def _align(tokens: Ints, pieces: Ints) -> Ints:
    """The first piece that overlaps each token, or UNSEEN. Both arguments are (2, n) offsets."""
    token_starts, token_ends = tokens
    starts, ends = np.pad(pieces, ((0, 0), (1, 1)), constant_values=((0, 0), (-1, 2**62)))
    # A bare word marker shares its offsets with the piece after it, which is the better one.
    found = np.searchsorted(starts, token_starts, side="right") - 1
    found += ends[found] <= token_starts
    overlaps = np.maximum(starts[found], token_starts) < token_ends
    return np.where(overlaps, found - 1, UNSEEN)


def make_batches(
    pieces: WordPieces, *, size: int, share_rows: bool, least_width: int = 0
) -> Iterator[Batch]:
    """Lay windows of similar length out in batches of about `size` slots.

    With `share_rows`, shorter windows fill the end of a row instead of padding.
    """
    first_slots = np.cumsum([0, *pieces.lengths]).tolist()
    waiting = sorted(zip(pieces.lengths, first_slots, strict=False))
    while waiting:
        width = max(least_width, waiting[-1][0])
        slots, positions, segments = np.zeros((3, max(1, size // width), width), np.int64)
        counting = np.arange(width)
        rows = 0
        while waiting and rows < len(slots):
            used = segment = 0
            while fitting := bisect_right(waiting, (width - used, len(pieces.ids))):
                length, first_slot = waiting.pop(fitting - 1)
                place = rows, slice(used, used + length)
                used, segment = used + length, segment + 1
                slots[place] = counting[:length] + first_slot
                positions[place] = counting[:length]
                segments[place] = segment
                if not share_rows:
                    break
            rows += 1
        yield Batch(pieces.ids[slots[:rows]], positions[:rows], segments[:rows], slots[:rows])
