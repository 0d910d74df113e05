import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlmrsa_spacy.models.encoder.architecture import read_pieces
from xlmrsa_spacy.models.encoder.span_getter import make_sentence_spans
from xlmrsa_spacy.models.encoder.wordpieces import UNSEEN, WordPieces, make_batches, split_pieces


def first_pieces(nlp, text):
    encoder = nlp.get_pipe("encoder")
    pieces = read_pieces(encoder.model, [nlp.make_doc(text)])
    name = encoder.shim.tokenizer.id_to_piece
    return [None if slot == UNSEEN else name(pieces.ids[slot]) for slot in pieces.token_slots]


def test_a_token_gets_the_first_piece_of_its_plain_form(small):
    assert first_pieces(small, "<b>GOOD</b>  FOOD\nnice") == [
        *(None, "▁Good", None, None, "▁food", None, "▁nice")
    ]


def test_characters_share_their_piece_and_skip_the_bare_word_marker(small):
    assert first_pieces(small, "房间很") == ["房间", "房间", "很"]


@pytest.mark.parametrize("count", [1, 62, 63, 110, 111, 1000])
def test_a_long_sentence_is_read_whole_in_windows(small, count):
    words = (["one", "two", "three", "four", "five", "six", "seven"] * count)[:count]
    text = " ".join(words)
    assert first_pieces(small, text) == [f"▁{word}" for word in words]
    pieces = read_pieces(small.get_pipe("encoder").model, [small.make_doc(text)])
    assert max(pieces.lengths) <= 64
    assert len(pieces.ids) < 1.4 * count + 20


@given(st.lists(st.integers(1, 60), max_size=40), st.booleans())
def test_batches_hold_each_slot_once_in_its_place(lengths, share_rows):
    pieces = WordPieces(np.arange(sum(lengths)) + 100, lengths, np.empty(0))
    positions = [position for length in lengths for position in range(length)]
    seen = []
    for batch in make_batches(pieces, size=100, share_rows=share_rows):
        real = batch.segments > 0
        assert batch.ids.size <= 100
        assert share_rows or batch.segments.max() == 1
        assert (batch.ids[real] == batch.slots[real] + 100).all()
        assert batch.positions[real].tolist() == [positions[slot] for slot in batch.slots[real]]
        seen += batch.slots[real].tolist()
    assert sorted(seen) == list(range(sum(lengths)))


def test_spans_for_spacy_transformers_cover_every_token_and_stay_short(small):
    doc = small.make_doc("Short one. " + "很好吃" * 500 + " " + "x" * 450)
    [spans] = make_sentence_spans()([doc])
    assert spans[0].text == "Short one."
    assert {token.i for span in spans for token in span} == set(range(len(doc)))
    assert all(len(span.text) <= 400 or len(span) == 1 for span in spans)


def windows(nlp, text, context=24):
    shim = nlp.get_pipe("encoder").shim
    settings = {"special_ids": shim.initial.special_ids, "window": 32, "context": context}
    pieces = split_pieces([nlp.make_doc(text)], shim.tokenizer, **settings)
    parts = np.split(pieces.ids, np.cumsum(pieces.lengths)[:-1])
    read = ("".join(map(shim.tokenizer.id_to_piece, ids[1:-1])) for ids in parts)
    return pieces, [text.replace("▁", " ").strip() for text in read]


def test_an_answer_is_read_with_its_question(small):
    assert windows(small, "Did it fit? No.")[1] == ["Did it fit?</s> No."]
    assert windows(small, "Did it fit? No.", context=0)[1] == ["Did it fit?", "No."]


@pytest.mark.parametrize("heading", ["Cons:", "Nachteile", "缺点:"])
def test_a_heading_governs_its_lines_until_the_next(small, heading):
    lines = "".join(f"- the long line number {n} of the list\n" for n in range(7))
    read = windows(small, f"{heading}\n{lines}Pros:\n{lines}")[1]
    under_first = [window for window in read if window.startswith(heading)]
    assert len(under_first) > 2
    assert all(window.startswith("Pros:") for window in read[len(under_first) :])
    assert read[-1].startswith("Pros:")


@given(
    st.lists(st.sampled_from(["Cons:", "one", "two.", "Three?", "\n", "\n\n", "5"]), max_size=90)
)
def test_context_moves_no_token_off_its_piece(small, words):
    alone, together = (windows(small, " ".join(words), context)[0] for context in (0, 24))
    seen = alone.token_slots != UNSEEN
    assert ((together.token_slots != UNSEEN) == seen).all()
    assert (together.ids[together.token_slots[seen]] == alone.ids[alone.token_slots[seen]]).all()
    assert max(together.lengths, default=0) <= 32
