import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlmrsa_spacy.text.plain import _STEPS, apply_edits, plain

FRAGMENTS = [*" \n!’İßoOاـَ\u0301\u200bﬁ…", "ooo", "LOUD", "<b>", "<br>", "&amp;", "&#0;", "www.a.b"]
TEXTS = st.text(st.characters(exclude_categories=())) | st.lists(st.sampled_from(FRAGMENTS)).map(
    "".join
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("الطَّعَامُ رااااائع والخـــدمة ممممتازة", "الطعام رائع والخدمة ممتازة"),
        ("sooooo gooooood, I loooove the pizzzzza", "so good, I love the pizza"),
        ("reallllly terrrible", "really terrible"),
        ("оооочень вкусно", "очень вкусно"),
        ("อร่อยมากกกกก", "อร่อยมาก"),
        ("what?!?!?! no!!!!!!", "what?!? no!!!"),
        ("THE ROOM WAS DIRTY AND I DON'T CARE", "The room was dirty and I don't care"),
        ("The tea was SO GOOD at the BBQ.", "The tea was so good at the BBQ."),
        ("AWFUL tea and a stale piece of cake", "Awful tea and a stale piece of cake"),
        ("SOOOO GOOOOD", "So good"),
        ("ÇOK İYİ KAHVALTI", "Çok iyi kahvaltı"),
        ("<p>Good <b>tea</b>&nbsp;&amp; cake<br/>here</p>", "Good tea & cake here"),
        ("don&#39;t &rsquo;em", "don't 'em"),
        ("see https://example.com/a?b=1 now", "see now"),
        ("cafe\u0301 ｗｉｆｉ “ﬁne” l’eau", 'café wifi "fine" l\'eau'),
        ("\u200fpiz\u200bza\x00\tnow", "pizza now"),
    ],
)
def test_plain_form(text, expected):
    assert plain(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The TV and the BBQ were OK...",
        "Die Schifffahrt mit Karl III kostet 1000000.",
        "می\u200cخواهم",
        "ระบบบริการดี",
        "R&D; price<quality but size>mine",
        "这个CPU很好",
    ],
)
def test_ordinary_text_is_unchanged(text):
    form = plain(text)
    offsets = np.arange(len(text) + 1)
    assert form.text == text
    assert form.to_plain(offsets).tolist() == offsets.tolist()


def test_each_word_maps_to_its_plain_form():
    words = {"<b>": "", "Teeeea": "Tea", "&amp;": "&", "cafe\u0301": "café", "طَعَامٌ": "طعام"}
    text = "  ".join(words)
    form = plain(text)
    for word, expected in words.items():
        start, end = form.to_plain(np.array([text.index(word), text.index(word) + len(word)]))
        assert form.text[start:end] == expected


@given(TEXTS)
@settings(derandomize=True, deadline=None, max_examples=500)
def test_offsets_keep_their_order_and_span_the_plain_form(text):
    form = plain(text)
    offsets = form.to_plain(np.arange(len(text) + 1))
    assert (offsets[0], offsets[-1]) == (0, len(form.text))
    assert (np.diff(offsets) >= 0).all()


@given(TEXTS, TEXTS)
@settings(derandomize=True, deadline=None, max_examples=300)
def test_a_word_is_found_again_whatever_surrounds_it(before, after):
    form = plain(f"{before} 茶 {after}")
    start, end = form.to_plain(np.array([len(before) + 1, len(before) + 2]))
    assert form.text[start:end] == "茶"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Bed ★★★★☆", "Bed ★★★★☆"),
        ("Bed ⭐️⭐️⭐️⭐️⭐️", "Bed ⭐⭐⭐⭐⭐"),
        ("Bed ***** " + "★" * 30, "Bed ***** " + "★" * 10),
        (
            "THE KÖFTE AT ŞAMPIYON IS FINE AND I LIKE IT",
            "The köfte at şampıyon is fine and I like it",
        ),
        ("ODA ÇOK SICAK VE PİS", "Oda çok sıcak ve pis"),
        ("MÂNCARE BUNĂ ŞI IEFTINĂ", "Mâncare bună şi ieftină"),
    ],
)
def test_the_meaning_is_kept(text, wanted):
    assert plain(text).text == wanted


def by_every_step(text):
    for step in _STEPS:
        text = apply_edits(text, list(step(text)))
    return text


@given(TEXTS | st.text("aAwW.!?*:/ ★é", max_size=8))
@settings(derandomize=True, deadline=None, max_examples=500)
def test_the_quick_test_passes_no_text_that_a_step_would_edit(text):
    assert plain(text).text == by_every_step(text)


def test_the_quick_test_passes_no_character_that_a_step_would_edit():
    marks = [c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c)[0] in "MPZ"]
    for text in (f"a{mark}b" for mark in [*marks, *map(chr, range(0x800))]):
        assert plain(text).text == by_every_step(text), ascii(text)
