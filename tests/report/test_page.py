"""The page in headless Chromium. The tests share one browser, and most share one page."""

import csv
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest

from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.io.spreadsheets import guard_formula
from xlmrsa_spacy.report import quotes
from xlmrsa_spacy.report.evidence import list_query
from xlmrsa_spacy.report.page import render_page
from xlmrsa_spacy.report.tally import Tally

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
DESKTOP = {"width": 1280, "height": 720}
MARKUP = (
    """"'></script><script>document.title='ran'</script><img src=x onerror=alert(1)><!--&a=%#"""
)
FORMULAS = ["=1+1 tea", "  @tea", "'-tea", "tea;=1\n +2", 'tea\t"=1"', "＝tea", "\x85=tea"]
LONG_NAME = "The Grand Harbour Hotel and Conference Centre"
SUBJECTS = [f"subject{letter}" for letter in "abcdefghijk"]
DIRTY = ("😀 Dirty towels.", "towels", "Dirty", "cleanliness", "negative")
TASTY = ("Tasty soup.", "soup", "Tasty", "food", "positive")
JANUARY = 2026 * 12

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browse():
    """Opens a file in a new tab, which must fetch nothing else and raise no error."""
    from playwright.sync_api import sync_playwright

    events, addresses = [], set()

    def open_file(path):
        page = browser.new_page(viewport=DESKTOP)
        for name in "request", "console", "pageerror", "dialog":
            page.on(name, lambda event: events.append(getattr(event, "url", event)))
        addresses.add(path.as_uri())
        page.goto(path.as_uri())
        # Once the reviews are unpacked, a list opens at once and tests need not wait for it.
        page.evaluate("location.hash = 'list?'")
        page.click("#close")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield open_file
        browser.close()
    assert [event for event in events if str(event).partition("#")[0] not in addresses] == []


@pytest.fixture(scope="module")
def show(browse, tmp_path_factory):
    def render(tally, title="Hotels", **settings):
        path = tmp_path_factory.mktemp("page") / "report.html"
        path.write_text(render_page(tally, title=title, **settings), encoding="utf-8")
        return browse(path)

    return render


@pytest.fixture(scope="module")
def shared(review, show):
    tally = Tally(group_by=["hotel", "language"], scale=(1, 10))

    def add(*clauses, month=None, rating=None, **cells):
        place = Place("/home/owner/a.csv, line", tally.all.reviews.count + 2)
        tally.add(*review(*clauses, place=place, **cells), month=month, rating=rating)

    for i in range(120):
        clauses = (DIRTY, (f"Stay {i}!", None, None, "general", "neutral")) if i >= 60 else (TASTY,)
        add(*clauses, hotel=[LONG_NAME, "Old Town"][i % 2], month=JANUARY + (i >= 60), rating=6)
    for i in range(30):
        clause = ("Poor.", None, "Poor", SUBJECTS[i % 11], "negative")
        add(clause, hotel=f"Inn {i}", month=JANUARY - 1 - i, overall="neutral")
    for language, clause in [
        ("ar", ("WiFi الفندق بطيء جدا.", "WiFi", "بطيء", "facilities", "negative")),
        ("en", ("The فطور was too cheap.", "فطور", "cheap", "price", "negative")),
        ("ja", ("部屋が狭い。", "部屋", "狭い", "room", "negative")),
        ("de", ("Kaltes Frühstück.", "Frühstück", "Kaltes", "food", "negative")),
        *[("en", ("The breakfast was cold once again.", "breakfast", "cold", "food", "negative"))]
        * 2,
        ("en", (f"{MARKUP} bad", MARKUP, "bad", MARKUP, "negative")),
        ("en", ("la " * 500 + "Flat beer" + " la" * 500, "beer", "Flat", "bar", "neutral")),
        *(("en", (text, None, None, "drinks", "neutral")) for text in FORMULAS),
    ]:
        add(clause, language=language, hotel=MARKUP)
    add(("מרק טעים.", "מרק", "טעים", "food", "positive"), language="he", rating=1, hotel="=A1")
    topics = [{"terms": {"breakfast": 2, "Frühstück": 1}}]
    return show(tally, title=MARKUP, notes=[MARKUP], topics=topics)


@pytest.fixture
def page(shared):
    yield shared
    shared.set_viewport_size(DESKTOP)
    if shared.is_visible("dialog"):
        shared.keyboard.press("Escape")
        shared.wait_for_selector("dialog", state="hidden")


def listed(page, **filters):
    """Follows a link to a list, and gives its quotes."""
    page.evaluate("(query) => { location.hash = `list?${query}`; }", urlencode(filters))
    return page.locator("blockquote")


def printed(page):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on PATH")
    command = ["pdftotext", "-layout", "-", "-"]
    pdf = page.pdf(format="A4")
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def test_the_summary_answers_the_question(page):
    answers = page.locator(".card .big").all_inner_texts()
    assert answers == ["37% positive", "Cleanliness", "Food", "Yes, on cleanliness"]
    assert "mean rating 6.0 out of 10" in page.inner_text("header")
    assert "include 1 word-for-word repeat" in page.inner_text("header")


def test_a_figure_opens_all_its_sentences_and_each_its_review(page, inflated):
    page.locator("#categories tr", has_text="Cleanliness").locator("button.negative").click()
    assert page.inner_text("#detail") == "60 reviews."
    item = page.locator("#quotes li").first
    assert item.locator("blockquote").inner_text() == "😀 Dirty towels."
    assert item.locator("mark").all_inner_texts() == ["Dirty", "towels"]
    assert item.locator("bdi").last.inner_text() == "a.csv, line 62"
    item.get_by_text("Whole review").click()
    assert item.locator(".whole").inner_text() == "😀 Dirty towels. Stay 60!"
    page.locator("#quotes li").last.scroll_into_view_if_needed()
    page.evaluate("document.querySelector('dialog').scrollTop = 1e6")
    page.wait_for_selector("#quotes li:nth-child(60)")
    assert "/home/owner" not in inflated(page.content())


def test_every_figure_lists_exactly_the_reviews_that_it_counts(review, show):
    tally, counts = Tally(group_by=["hotel"]), {}
    for i in range(300):
        month = None if i % 50 == 0 else JANUARY + i // 100
        dirty = i % 7 == 0 or (i >= 200 and i % 2)
        hotel = ["Old Town", "OLD TOWN", "Harbour", "Harbour", f"Inn {i % 100}"][i % 5]
        clauses = (DIRTY, TASTY) if dirty else (TASTY,)
        tally.add(*review(*clauses, hotel=hotel), month=month, rating=1 + i % 4)

    def remember(tally, figure):
        counts[query := list_query(tally, figure)] = figure.count
        return query

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xlmrsa_spacy.report.page.list_query", remember)
        page = show(tally)
    found = page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("[data-list]")].map((button) => {
          button.click();
          return [button.dataset.list, parseInt(document.getElementById("detail").textContent)];
        }))"""
    )
    assert found == counts
    assert any("by.hotel=+others" in query for query in counts)
    assert any("by.hotel=Harbour&from=" in query for query in counts)


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"words": "FRUHSTUCK"}, 1),
        ({"words": "breakfast"}, 3),
        ({"words": "cold again, kaltes"}, 3),
        ({"words": "部屋"}, 1),
        ({"words": "stay"}, 60),
        ({"words": "stay", "category": "cleanliness"}, 0),
        ({"words": ".*"}, 0),
        ({"topic": "breakfast", "language": "de"}, 1),
        ({"category": "food", "sentiment": "positive", "by.hotel": "Old Town"}, 30),
        ({"from": "2025-11", "to": "2026-01"}, 62),
        ({"to": "2025-12"}, 30),
        ({"from": "2026-99", "only": "constructor", "sentiment": "__proto__"}, 0),
    ],
)
def test_filters(page, filters, count):
    listed(page, **filters)
    assert page.inner_text("#detail").split()[0] == str(count)


def test_a_search_is_refined_and_then_reopened_by_its_link(page):
    page.fill("#search input", "Frühstück")
    page.keyboard.press("Enter")
    page.get_by_text("See the topic").click()
    assert page.inner_text("#detail") == "3 reviews."
    page.select_option("[name='by.language']", label="English")
    page.fill("#filters input", "once")
    page.wait_for_url(re.compile("words=once"))
    assert page.get_attribute("#link", "href") in page.url
    page.reload()
    page.wait_for_selector("dialog")
    assert (
        page.locator("blockquote").all_inner_texts() == ["The breakfast was cold once again."] * 2
    )
    assert page.input_value("[name='topic']") == "breakfast"


def test_all_topics_are_listed_with_their_terms(page):
    page.reload()
    page.click("#all-topics summary")
    row = page.locator("#all-topics tr", has_text="breakfast")
    assert "Frühstück" in row.inner_text()
    assert page.locator("#all-topics tbody tr").count() == 9
    row.locator("td button").click()
    assert page.locator("blockquote").count() == 3


def test_a_list_downloads_whole_and_its_text_stays_text(page):
    def download(**filters):
        listed(page, **filters)
        with page.expect_download() as started:
            page.click("#download")
        with Path(started.value.path()).open(encoding="utf-8-sig", newline="") as file:
            return started.value.suggested_filename, list(csv.DictReader(file))

    name, rows = download(category="cleanliness", sentiment="negative")
    assert (name, len(rows)) == ("complaints-about-cleanliness.csv", 60)
    assert [
        rows[1][key] for key in ("sentences", "terms", "hotel", "month", "source", "review")
    ] == [
        *("😀 Dirty towels.", "towels", "Old Town", "2026-02", "a.csv, line 63"),
        "😀 Dirty towels. Stay 61!",
    ]
    reviews = [row["review"] for row in download(category="drinks")[1]]
    assert reviews == [*map(guard_formula, FORMULAS)]
    assert not {*reviews} & {*FORMULAS}
    assert download(language="he")[1][0]["hotel"] == "'=A1"


def test_printing_keeps_every_month_and_subject(page):
    text = printed(page)
    months, groups = text.split("Month by month")[-1].split("By hotel")
    assert len(re.findall(r"(?m)^\s*(?:20\d\d\s*)+$", months)) == 3
    assert sum(len(line.split()) for line in re.findall(r"(?m)^\s*(?:20\d\d\s*)+$", months)) == 32
    assert all(months.count(subject.title()) >= 3 for subject in SUBJECTS)
    assert all(subject.title() in groups.split("By language")[0] for subject in SUBJECTS)
    assert page.locator(".printed").count() == 0


def test_an_open_list_prints_each_quote_once(page):
    listed(page, category="general")
    text = printed(page)
    assert re.findall(r"Stay (\d+)!", text) == [str(i) for i in range(60, 120)]
    assert "What people talk about" not in text


def test_a_long_sentence_is_quoted_around_its_term_and_printed_whole(page):
    text = listed(page, category="bar").inner_text()
    assert (text[0], text[-1], len(text), "Flat beer" in text) == ("…", "…", 402, True)
    assert printed(page).split().count("la") == 1000


def test_arabic_runs_from_the_right_even_after_a_latin_word(page):
    quote = listed(page, category="facilities")
    term, opinion = (quote.locator(f"mark.{kind}").bounding_box() for kind in ("term", "opinion"))
    assert term["x"] > opinion["x"]
    assert listed(page, category="price").get_attribute("dir") == "ltr"


def test_arabic_with_latin_terms_runs_from_the_right(browse, cli, root, tmp_path):
    path = tmp_path / "report.html"
    cli("report", root / "tests/cases/files/arabic_with_latin.csv", "--output", path)
    page = browse(path)
    for filters in {}, {"words": "e"}, {"sentiment": "negative"}:
        directions = listed(page, **filters).evaluate_all("(all) => all.map((quote) => quote.dir)")
        assert {*directions} == {"rtl"}


def test_languages_are_named_and_marked(page):
    assert listed(page, category="room").get_attribute("lang") == "ja"
    listed(page, **{"by.language": "he"})
    assert "Hebrew" in page.inner_text("#heading")
    assert not {"he", "en"} & {*page.locator(".language").all_inner_texts()}


def test_reviews_in_which_no_complaint_was_heard_are_one_click_away(page):
    page.locator("#coverage tr", has_text="Hebrew").get_by_text("1 (100%)").click()
    assert page.locator("blockquote").all_inner_texts() == ["מרק טעים."]


def test_markup_stays_text_in_a_review_and_in_a_link(page):
    page.locator("#categories tr", has_text="onerror").locator("button.negative").click()
    assert page.inner_text("blockquote") == f"{MARKUP} bad"
    listed(page, **dict.fromkeys(["words", "topic", "by.hotel", "language", "to"], f"{MARKUP}!"))
    assert page.inner_text("#heading").count(MARKUP) == 5
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.title() == f"What the reviews say: {MARKUP}"


def test_a_phone_has_room_for_the_figures_and_back_closes_a_list(page):
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    for table in "#trend", "#groups-1":
        assert page.locator(f"{table} tbody th").first.bounding_box()["width"] < 110
    page.locator("#groups-1 button").first.click()
    assert page.evaluate("document.querySelector('dialog').scrollWidth") <= 320
    page.click("#choices summary")
    page.select_option("[name='sentiment']", "negative")
    page.go_back()
    assert (page.is_visible("dialog"), page.is_visible("h1")) == (False, True)


def test_column_headings_stay_in_view(page):
    page.set_viewport_size({"width": 800, "height": 300})
    for table in "#trend", "#groups-1":
        page.locator(f"{table} .scroll").evaluate("(box) => { box.scrollTop = 1e4; }")
        box, heading = (
            page.locator(f"{table} {part}").last.bounding_box()
            for part in (".scroll", "th[scope=col]")
        )
        assert page.locator(f"{table} .scroll").evaluate("(box) => box.scrollTop") > 100
        assert heading["y"] == pytest.approx(box["y"], abs=1)


def test_a_table_is_one_tab_stop_and_arrows_reach_its_figures(page):
    def focused():
        return page.evaluate("document.activeElement.dataset.list")

    page.reload()
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.locator("#groups-1 :focus").count():
            break
    assert focused() == urlencode({"by.hotel": LONG_NAME})
    for key in "ArrowDown", "ArrowRight", "Enter":
        page.keyboard.press(key)
    page.wait_for_selector("dialog")
    assert page.inner_text("#detail").startswith("30 reviews. 50% of the reviews, likely between")
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="hidden")
    assert focused() == "by.hotel=Old+Town&overall=negative"
    page.keyboard.press("Tab")
    assert page.locator("#groups-2 :focus").count() == 1


def test_a_classifiers_own_labels_and_a_sample(review, show, monkeypatch):
    monkeypatch.setattr(quotes, "MOST_REVIEWS", 6)
    tally = Tally(group_by=["hotel"])
    for i, label in enumerate(["angry", "happy", "happy", "happy"] * 2):
        entry, result = review(TASTY, overall=label, hotel=f"H{i % 2}")
        tally.add(entry, result | {"aspect_sentiment": []}, month=JANUARY + i // 4)
    page = show(tally)
    assert page.locator(".card .big").all_inner_texts() == ["Happy: 75%"]
    assert page.locator("#groups-1 tbody tr").first.inner_text().split()[-2:] == ["50%", "50%"]
    assert page.locator("#months tbody tr").first.inner_text().split()[-2:] == ["25%", "75%"]
    assert not re.search("positive|negative", page.inner_text("main"), re.IGNORECASE)
    page.locator("#labels button").last.click()
    assert page.inner_text("#detail").endswith("reviews in a random sample of 6 out of 8.")
