"""Every format holds any text, and no content ends in an error other than InputError."""

import csv
import io
import json
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlmrsa_spacy.corpora.docbin import read_corpus, write_corpus
from xlmrsa_spacy.corpora.readers import FORMATS, get_reader, guess_format
from xlmrsa_spacy.corpora.report import CorpusFile
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.records import SENTIMENTS
from xlmrsa_spacy.text.tokenizer import encodable

AWKWARD = (
    "\0\x1b\x7f\u0301\u064e\u200b\u200d\u202e\ufeff\ufffe\ud83d\udc00İßΣﬁ茶ชا👍\"'`\\,;.<&#([$5"
)
CHARACTERS = st.characters(exclude_categories=()) | st.sampled_from(AWKWARD)
SPACES = st.sampled_from([" ", " ", "  ", "\t", "\n", "\r\n", "\xa0", "\u2028", "\x85"])


class Sample(NamedTuple):
    """Words, one of which is a term and one its opinion."""

    words: list[str]
    space: str
    term: int
    opinion: int
    category: str
    sentiment: str

    @property
    def text(self):
        return self.space.join(self.words)

    def offsets(self, word):
        start = sum(len(before) + len(self.space) for before in self.words[:word])
        return start, start + len(self.words[word])


@st.composite
def samples(draw, *, holds, tokenized):
    """`holds` says which characters a format can hold."""
    word = st.text(
        CHARACTERS.filter(lambda c: holds(c) and not c.isspace()), min_size=1, max_size=5
    )
    # JSON joins the halves of a surrogate pair, a file may begin with a byte-order mark, and
    # NULL is no term.
    word = word.filter(lambda w: json.loads(json.dumps(w)) == w and w != "NULL")
    words = draw(st.lists(word, min_size=1, max_size=5).filter(lambda w: w[0][0] != "\ufeff"))
    space = " " if tokenized else draw(SPACES)
    term, opinion = (draw(st.integers(0, len(words) - 1)) for _ in range(2))
    return Sample(words, space, term, opinion, draw(word), draw(st.sampled_from(SENTIMENTS)))


def table(*rows):
    csv.writer(content := io.StringIO()).writerows(rows)
    return content.getvalue()


def own_cells(s):
    names = "start_char", "end_char", "opinion_start_char", "opinion_end_char"
    offsets = dict(zip(names, s.offsets(s.term) + s.offsets(s.opinion), strict=True))
    labels = {"term": s.words[s.term], "category": s.category, "sentiment": s.sentiment}
    return {"text": s.text, **labels, **offsets}


def semeval(s):
    start, end = s.offsets(s.term)
    text = escape(s.text, {"\r": "&#13;"})
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<Reviews><Review rid="1"><sentence><text>{text}'
        f"</text><Opinion target={quoteattr(s.words[s.term])} category={quoteattr(s.category)} "
        f'polarity="{s.sentiment}" from="{start}" to="{end}"/></sentence></Review></Reviews>'
    )


def opener(s):
    term, words = ([[], ["{}:{}".format(*s.offsets(word))]] for word in (s.term, s.opinion))
    opinion = {"Target": term, "Polar_expression": words, "Polarity": s.sentiment}
    return json.dumps([{"sent_id": f"{s.category}-1", "text": s.text, "opinions": [opinion]}])


def quoted(s):
    fields = s.words[s.term], s.category, s.sentiment, s.words[s.opinion]
    return f"{s.text}####[['" + "', '".join(fields) + "']]\n"


def acos(s):
    sentiment = ["negative", "neutral", "positive"].index(s.sentiment)
    return f"{s.text}\t{s.term},{s.term + 1} {s.category} {sentiment} {s.opinion},{s.opinion + 1}\n"


def xabsa(s):
    tag = f"T-{s.sentiment[:3].upper()}\t{s.category}"
    return "".join(f"{word}\t{tag if i == s.term else 'O'}\n" for i, word in enumerate(s.words))


def absita_cells(s):
    signs = {f"cleanliness_{sign}": str(int(s.sentiment == sign)) for sign in SENTIMENTS[::2]}
    return {"cleanliness_presence": "1", **signs, "sentence": s.text}


def rating_cells(s):
    return {"text": s.text, "rating": 5 - 2 * SENTIMENTS.index(s.sentiment)}


def results(s):
    return json.dumps({"text": s.text, "aspect_sentiment": [own_cells(s)]}) + "\n"


def label_studio(s):
    start, end = s.offsets(s.term)
    value = {"start": start, "end": end, "text": s.words[s.term], "labels": [s.sentiment]}
    annotation = {"result": [{"id": "a", "value": value}], "completed_by": 1}
    return json.dumps([{"data": {"text": s.text}, "annotations": [annotation]}])


def doccano(s):
    units = [len(s.text[:i].encode("utf-16-le", "surrogatepass")) // 2 for i in s.offsets(s.term)]
    return json.dumps({"text": s.text, "label": [[*units, s.sentiment]]}) + "\n"


def prodigy(s):
    start, end = s.offsets(s.term)
    spans = [{"start": start, "end": end, "label": s.sentiment}]
    return json.dumps({"text": s.text, "spans": spans, "answer": "accept"}) + "\n"


def in_utf8(character):
    return not "\ud800" <= character <= "\udfff"


def in_xml(character):
    return in_utf8(character) and character >= " " and character not in "\ufffe\uffff"


class Layout(NamedTuple):
    """One way to write a format, and which labels it keeps."""

    format: str
    suffix: str
    write: object
    keeps: str
    holds: object = in_utf8
    tokenized: bool = False


def tables(format, cells, keeps):
    return [
        Layout(format, ".csv", lambda s: table(cells(s), cells(s).values()), keeps),
        Layout(format, ".jsonl", lambda s: json.dumps(cells(s)) + "\n", keeps, holds=bool),
    ]


LAYOUTS = [
    *tables("labels", own_cells, "term opinion category"),
    *tables("absita", absita_cells, ""),
    *tables("ratings", rating_cells, "overall"),
    Layout("results", ".jsonl", results, "term opinion category", holds=bool),
    Layout("label-studio", ".json", label_studio, "term"),
    Layout("doccano", ".jsonl", doccano, "term", holds=bool),
    Layout("prodigy", ".jsonl", prodigy, "term", holds=bool),
    Layout("semeval", ".xml", semeval, "term category", holds=in_xml),
    Layout("opener", ".json", opener, "term opinion", holds=bool, tokenized=True),
    Layout(
        "tuples",
        ".txt",
        lambda s: f"{s.text}####[([{s.term}], [{s.opinion}], '{s.sentiment[:3].upper()}')]\n",
        "term opinion",
        tokenized=True,
    ),
    # These lists have no sure way to escape their own marks.
    Layout("tuples", ".tsv", quoted, "quoted", lambda c: in_utf8(c) and c not in "'\"\\#", True),
    Layout("acos", ".tsv", acos, "term opinion category", tokenized=True),
    Layout("xabsa", ".txt", xabsa, "term category", tokenized=True),
]
each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda x: x.format + x.suffix)


@pytest.fixture(scope="module")
def read_bytes(tmp_path_factory):
    """Reads content, and checks that its offsets are right and that it can be saved as a corpus."""
    folder = tmp_path_factory.mktemp("contents")

    def read(layout, content, *, guess=False):
        file = CorpusFile(folder / f"file{layout.suffix}")
        file.path.write_bytes(content)
        reviews = list(get_reader(guess_format(file) if guess else layout.format)(file))
        for review in reviews:
            assert review.text.strip()
            for aspect in review.aspects:
                for name, prefix in ("term", ""), ("opinion", "opinion_"):
                    start, end = aspect[f"{prefix}start_char"], aspect[f"{prefix}end_char"]
                    assert aspect[name] == (None if start is None else review.text[start:end])
                    assert start is None or 0 <= start < end <= len(review.text)
        write_corpus(reviews, folder / "corpus.spacy")
        assert list(read_corpus(folder / "corpus.spacy")) == reviews
        return reviews

    return read


def test_every_format_has_a_layout():
    assert {layout.format for layout in LAYOUTS} == set(FORMATS)


def letters(text):
    """Without what the undoing of tokenisation may change: spaces and quotation marks."""
    return "".join(c for c in text if not c.isspace() and c not in "`'\"")


@each_layout
@settings(max_examples=60)
@given(data=st.data())
def test_any_text_and_labels_are_read_back(read_bytes, layout, data):
    sample = data.draw(samples(holds=layout.holds, tokenized=layout.tokenized))
    (review,) = read_bytes(layout, layout.write(sample).encode())
    same = letters if layout.tokenized else str
    assert same(review.text) == same(encodable(sample.text))
    if "overall" in layout.keeps:
        assert review.overall == sample.sentiment
        return
    (aspect,) = review.aspects
    assert aspect["sentiment"] == sample.sentiment
    if "category" in layout.keeps:
        assert aspect["category"] == encodable(sample.category)
    for name, start in ("term", "start_char"), ("opinion", "opinion_start_char"):
        word = getattr(sample, name)
        if name in layout.keeps or "quoted" in layout.keeps:
            assert same(aspect[name] or "") == same(encodable(sample.words[word]))
        if name in layout.keeps and aspect[name]:
            before = encodable(sample.text[: sample.offsets(word)[0]])
            assert same(review.text[: aspect[start]]) == same(before)


def read_or_refuse(read_bytes, layout, content):
    for guess in False, True:
        try:
            read_bytes(layout, content, guess=guess)
        except InputError as error:
            assert f"file{layout.suffix}" in str(error)


SOUND = Sample(["The", "thé", "was", "好"], " ", 1, 3, "drinks", "positive")
DEBRIS = [
    *(
        mark.encode()
        for mark in [*'\n\r\t ,;"\0[]{}<>&:-²٣', "####", "null", "true", "-1", "1e999"]
    ),
    *(b"\xff", b"\xff\xfe", b"\\ud83d", b"9" * 5000, b"[" * 5000),
]


@each_layout
@settings(max_examples=80)
@given(data=st.data())
def test_damaged_content_is_read_or_refused(read_bytes, layout, data):
    content = bytearray(layout.write(SOUND).encode())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.sampled_from(range(len(content) + 1)))
        length = data.draw(st.sampled_from([0, 1, 2, 5, 13, len(content)]))
        content[start : start + length] = data.draw(st.sampled_from(DEBRIS) | st.binary(max_size=3))
    read_or_refuse(read_bytes, layout, bytes(content))


@each_layout
@settings(max_examples=20)
@given(st.binary() | st.text().map(str.encode))
def test_arbitrary_content_is_read_or_refused(read_bytes, layout, content):
    read_or_refuse(read_bytes, layout, content)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(CHARACTERS, max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@pytest.mark.parametrize(
    "layout", [x for x in LAYOUTS if "json" in x.suffix], ids=lambda x: x.format
)
@settings(max_examples=80)
@given(data=st.data())
def test_any_value_in_any_field_is_read_or_refused(read_bytes, layout, data):
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], list | dict):
                yield from places(value[key])

    whole = json.loads(layout.write(SOUND))
    parent, key = data.draw(st.sampled_from(list(places(whole))))
    parent[key] = data.draw(VALUES)
    read_or_refuse(read_bytes, layout, json.dumps(whole).encode())


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("semeval", '<?xml version="1.0" encoding="UTF-9"?><sentence/>'),
        ("semeval", '<?xml version="1.0" encoding="Shift_JIS"?><sentence/>'),
        ("opener", "[" * 5000),
        ("opener", "9" * 5000),
        ("acos", f"tea\t0,{'9' * 5000} drinks 2 -1,-1"),
        ("tuples", f"tea####[([{'9' * 5000}], [0], 'POS')]"),
    ],
    ids=lambda value: value[:40],
)
def test_what_a_parser_cannot_take_is_refused(read_bytes, format, content):
    with pytest.raises(InputError, match=r"file\.txt"):
        read_bytes(Layout(format, ".txt", None, ""), content.encode())


@pytest.mark.parametrize(
    ("format", "content"), [("acos", " \t-1,-1 drinks 2 -1,-1"), ("xabsa", " \tO\n\tT-POS")]
)
def test_labels_without_a_text_are_left_out(read, format, content):
    assert read("file.txt", content, format=format) == ([], {"empty text left out": ["1"]})
