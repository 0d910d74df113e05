import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from xlmrsa_spacy.analysis.headings import read_headed
from xlmrsa_spacy.analysis.inputs import Reviews, with_results
from xlmrsa_spacy.analysis.results import Request, analyze_texts
from xlmrsa_spacy.io.review_table import join_columns

COLUMNS = {"liked": "positive", "disliked": "negative"}


def analyze(nlp, liked="", disliked=""):
    text, parts = join_columns("", {"liked": liked, "disliked": disliked}, COLUMNS)
    [result] = analyze_texts(nlp, [Request(text, None, parts)])
    return text, result


def sentiments(result):
    return {aspect["sentiment"] for aspect in result["aspect_sentiment"]}


@pytest.mark.parametrize(
    "cell",
    [
        "the shower",
        "A larger wardrobe",
        "Clean towels",
        "Un bon café",
        "la réception",
        "Breakfast could be better",
        "Everything",
        "No breakfast",
        "Nothing, except the shower",
        "Rien à part le bruit",
        "Not worth it",
        "シャワー",
        "Nothing in the room works",
        "Kein Bad",
        "Pas de thé",
        "I didn't like anything",
        "Hat mir gar nicht gefallen",
        "Not all good",
        "Rien ne m'a plu",
        "Could not find the hotel",
        "Pas très grand",
        "It could be nice",
        "Nothing good",
        "没有窗户",
    ],
)
def test_a_dislike_is_a_complaint_in_every_verdict(small, cell):
    _, result = analyze(small, disliked=cell)
    assert "negative" in sentiments(result)
    assert result["overall_sentiment"]["sentiment"] == "negative"
    assert {v["sentiment"] for v in result["category_sentiment"].values()} == {"negative"}


@pytest.mark.parametrize(
    "cell",
    [
        "Nothing",
        "Rien",
        "R.A.S.",
        "Nichts!",
        "特になし",
        "Nada",
        "Ничего",
        "لا شيء",
        "없음",
        "没有",
        "-",
        "No complaints at all.",
        "Nothing, thank you",
    ],
)
def test_nothing_gives_nothing(small, cell):
    for column in COLUMNS:
        _, result = analyze(small, **{column: cell})
        assert (result["aspect_sentiment"], result["overall_sentiment"]) == ([], None)


@pytest.mark.parametrize(
    "cell",
    [
        "Nothing, the room was great",
        "Nothing, just perfect",
        "Tout était parfait",
        "The staff were wonderful.",
        "Great stay, no complaints",
        "Nada todo bien",
        "Kaikki oli hyvin",
        "다 좋았어요",
    ],
)
def test_praise_under_disliked_is_no_complaint(small, cell):
    _, result = analyze(small, disliked=cell)
    assert sentiments(result) <= {"positive"}
    assert result["overall_sentiment"]["sentiment"] == "positive"


@pytest.mark.parametrize(
    "cell",
    [
        "Nothing springs to mind",
        "It was fine",
        "There wasn't anything we didn't like",
        "Nichts, was uns nicht gefallen hätte",
        "Не к чему придраться",
        "思いつきません",
        "Không có gì để phàn nàn",
    ],
)
def test_other_words_for_nothing_are_no_complaint(small, cell):
    assert "negative" not in sentiments(analyze(small, disliked=cell)[1])


def test_liking_nothing_is_no_praise(small):
    assert analyze(small, liked="I didn't like anything")[1]["aspect_sentiment"] == []


def test_both_columns_on_one_category_are_mixed(small):
    _, result = analyze(small, "the soup", "the dessert")
    assert result["category_sentiment"]["food"]["sentiment"] == "mixed"


def test_it_holds_with_a_pipeline_that_finds_nothing():
    _, result = analyze(spacy.blank("en"), "the bed", "the shower")
    found = [(a["term"], a["sentiment"]) for a in result["aspect_sentiment"]]
    assert found == [("bed", "positive"), ("shower", "negative")]


CELLS = st.lists(
    st.sampled_from(["Nothing", ", ", "the bed", " was great", "\n", "!", "é", "😀", "²", " "]),
    max_size=5,
).map("".join)


@settings(max_examples=40)
@given(liked=CELLS, disliked=CELLS)
def test_offsets_index_the_joined_text_and_stay_in_one_column(small, liked, disliked):
    text, result = analyze(small, liked, disliked)
    for aspect in result["aspect_sentiment"]:
        sentence = text[aspect["sent_start_char"] : aspect["sent_end_char"]]
        assert sentence in liked or sentence in disliked
        if aspect["term"]:
            assert text[aspect["start_char"] : aspect["end_char"]] == aspect["term"] in sentence


@pytest.mark.parametrize("saved", ["a.jsonl", "a.csv", "a.xlsx", "a.parquet", "a.spacy"])
def test_saved_results_keep_their_columns_when_analysed_again(cli, tmp_path, saved):
    (tmp_path / "in.csv").write_text("up,down\nthe bed,the shower\n")
    options = "--liked-column", "up", "--disliked-column", "down"
    cli("analyze", tmp_path / "in.csv", *options, "-o", tmp_path / saved)
    for named in {}, {"liked_columns": ["up"], "disliked_columns": ["down"]}:
        [(entry, request)] = with_results(Reviews([tmp_path / saved], **named), iter)
        assert request.parts == ((0, 7, "positive"), (9, 19, "negative"))
        assert sentiments(entry.result) == {"positive", "negative"}


def test_a_saved_result_does_not_answer_for_other_polarities(cli, tmp_path):
    table, saved = tmp_path / "in.csv", tmp_path / "a.jsonl"
    table.write_text("land,up,down\nPeru,the bed,the shower\n")
    options = "--text-column", "up", "--text-column", "down", "--context-column", "land"
    cli("analyze", table, *options, "-o", saved)
    reviews = Reviews([saved], liked_columns=["up"], disliked_columns=["down"])
    [(_, request)] = with_results(reviews, iter)
    assert not reviews.analyzed
    assert (request.culture, request.parts) == ("Peru", ((0, 7, "positive"), (9, 19, "negative")))


def test_without_the_culture_shift_decisive_cells_are_encoded_once(small, monkeypatch):
    cells = [("The pizza was excellent.", "The waiter was rude."), ("Nothing", "The bed was hard.")]
    joined = (join_columns("", dict(zip(COLUMNS, own, strict=True)), COLUMNS) for own in cells)
    requests = [*(Request(text, None, parts) for text, parts in joined), Request("Good tea.")]
    full = list(analyze_texts(small, requests))
    encoded, pipe = [], small.get_pipe("encoder").pipe

    def record(docs, **settings):
        return pipe((encoded.append(doc.text) or doc for doc in docs), **settings)

    monkeypatch.setattr(small.get_pipe("encoder"), "pipe", record)
    quick = list(analyze_texts(small, requests, culture_shift=False))
    assert [request.text in encoded for request in requests] == [True, False, True]
    assert quick[1] == full[1] | {"culture_shift": None} != full[1]
    assert [*map(sentiments, quick)] == [*map(sentiments, full)]


def test_the_fallback_does_not_take_the_place_of_a_fragments_term(with_fallback):
    [fallback] = with_fallback("awful soup")._.aspect_sentiment
    assert fallback["term"] is None
    [aspect] = analyze(with_fallback, disliked="awful soup")[1]["aspect_sentiment"]
    assert (aspect["term"], aspect["confidence"]) == ("awful soup", 0.9)


def test_the_fallback_stays_where_the_words_contradict_their_column(with_fallback):
    assert sentiments(analyze(with_fallback, liked="the soup was awful.")[1]) == {"negative"}


@pytest.mark.parametrize(
    ("cell", "staff"),
    [
        ("Dirty carpet, but very friendly staff", "positive"),
        ("Dirty carpet, but friendlier staff would be nice", "negative"),
        ("Dirty carpet. Friendlier staff", "negative"),
    ],
)
def test_praise_beside_a_complaint_stands_unless_it_is_a_wish(small, cell, staff):
    aspects = analyze(small, disliked=cell)[1]["aspect_sentiment"]
    assert {a["term"]: a["sentiment"] for a in aspects} == {"carpet": "negative", "staff": staff}


def test_praise_that_holds_under_the_heading_stands_beside_a_complaint(small):
    _, result = analyze(small, disliked="Teppich schmutzig. Personal sehr freundlich")
    found = {aspect["term"]: aspect["sentiment"] for aspect in result["aspect_sentiment"]}
    assert found == {"Teppich": "negative", "Personal": "positive"}
    assert result["overall_sentiment"]["sentiment"] == "negative"


def test_a_pipeline_that_ignores_headings_is_not_asked(tiny, small):
    cells = [("great soup", "negative")]
    assert not list(read_headed(tiny.pipe, cells))
    assert [doc.text for doc in read_headed(small.pipe, cells)] == ["Cons: great soup"]


@pytest.mark.parametrize(
    "cell", ["Das Wasser war lauwarm, ansonsten alles super", "All good apart from the pillows"]
)
def test_approval_of_the_rest_does_not_outvote_a_complaint(small, cell):
    _, result = analyze(small, disliked=cell)
    assert result["aspect_sentiment"][0]["sentiment"] == "negative"
    assert result["overall_sentiment"]["sentiment"] == "negative"


def test_a_complaint_beside_praise_stands_under_liked(small):
    aspects = analyze(small, liked="Great location, but room too small")[1]["aspect_sentiment"]
    assert [aspect["sentiment"] for aspect in aspects] == ["positive", "negative"]


def test_a_hosts_fallback_does_not_take_the_place_of_a_term(with_fallback, tmp_path):
    with_fallback.to_disk(tmp_path)
    host = spacy.blank("en")
    inner = host.add_pipe("xlmrsa", config={"pipeline": str(tmp_path)}).nlp
    inner.get_pipe("extractor").term_threshold = 1.0
    assert [aspect["term"] for aspect in host("awful soup")._.aspect_sentiment] == [None]
    [aspect] = analyze(host, disliked="awful soup")[1]["aspect_sentiment"]
    assert aspect["term"] == "awful soup"
