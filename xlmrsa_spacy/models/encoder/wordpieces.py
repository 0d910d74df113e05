"""From Docs to the word pieces that the encoder reads, and back to one piece for each token."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc

from ...text.plain import plain
from .passages import SentenceGroup, SentencePieces, group_sentences
from .piece_tokenizers import PieceTokenizer

Ints = NDArray[np.int64]
UNSEEN = -1
LETTER = re.compile(r"[^\W\d_]")


class WordPieces(NamedTuple):
    """The encoder's input for a batch of Docs.

    ids: (slots,) The windows, one after another, each between its two special pieces.
    lengths: The number of slots in each window.
    token_slots: (tokens,) The slot of each token's first piece, or UNSEEN if it has none.
    """

    ids: Ints
    lengths: list[int]
    token_slots: Ints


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


def token_layout(doc: Doc) -> tuple[Ints, Ints, list[int]]:
    """Each token's start and end character, and the token indices that bound the sentences."""
    table = doc.to_array([IDX, LENGTH, SENT_START]).view(np.int64)
    later_sentences = np.flatnonzero(table[1:, 2] == 1) + 1
    bounds = [0, *later_sentences.tolist(), len(doc)] if len(doc) else [0]
    return table[:, 0], table[:, 0] + table[:, 1], bounds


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
    token_offsets = [np.empty((2, 0), np.int64)]
    # Offsets count through the plain sentences end to end, so one search aligns the whole batch.
    bases, piece_counts, base = [], [], 0
    for doc in docs:
        text = doc.text
        starts, ends, bounds = token_layout(doc)
        offsets = np.stack([starts, ends])
        sentences = []
        for first, stop in pairwise(bounds):
            start = int(starts[first])
            written = text[start : ends[stop - 1]]
            sentence = plain(written)
            own = sentence.to_plain((offsets[:, first:stop] - start).ravel())
            token_offsets.append(own.reshape(2, -1) + base)
            readable = sentence.text if LETTER.search(sentence.text) else ""
            read = SentencePieces(written, *tokenizer.encode(readable))
            sentences += [read] if read.ids else []
            piece_offsets += read.offsets
            bases.append(base)
            piece_counts.append(len(read.ids))
            base += len(sentence.text) + 1
        for group in group_sentences(sentences, size=min(context, window - 2), limit=window - 2):
            piece_slots += _add_windows(group, ids, lengths, special_ids, window)
    pieces = np.fromiter(chain.from_iterable(piece_offsets), np.int64).reshape(-1, 2).T
    pieces += np.repeat(np.array(bases, np.int64), piece_counts)
    first_pieces = _align(np.concatenate(token_offsets, axis=1), pieces)
    token_slots = np.array([*piece_slots, UNSEEN], np.int64)[first_pieces]
    return WordPieces(np.array(ids, np.int64), lengths, token_slots)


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


def make_batches(pieces: WordPieces, *, size: int, share_rows: bool) -> Iterator[Batch]:
    """Lay windows of similar length out in batches of about `size` slots.

    With `share_rows`, shorter windows fill the end of a row instead of padding.
    """
    first_slots = np.cumsum([0, *pieces.lengths]).tolist()
    waiting = sorted(zip(pieces.lengths, first_slots, strict=False))
    while waiting:
        width = waiting[-1][0]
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
