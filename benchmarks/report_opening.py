"""Time how long a report of 50,000 reviews takes to open and to answer, in headless Chromium.

python benchmarks/report_opening.py data_trianon_booking.xlsx

It needs chromium on PATH and an idle machine. The file's reviews are analysed once and repeated,
with random months, hotels, countries and ratings. `cpu_seconds` is the renderer process's own
processor time, which depends less on what else the machine does.
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from measuring import processor, update_results
from playwright.sync_api import Browser, sync_playwright

import xlmrsa_spacy
from xlmrsa_spacy.analysis.inputs import Reviews, with_results
from xlmrsa_spacy.analysis.results import analyze_texts
from xlmrsa_spacy.io.rows import Place
from xlmrsa_spacy.report.page import render_page
from xlmrsa_spacy.report.tally import Tally

RESULTS = Path(__file__).parent / "results" / "report_opening.json"
MONTHS, HOTELS, COUNTRIES = 36, 20, 100
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def make_page(file: Path, count: int) -> str:
    reviews = Reviews([file])
    analyzed = (
        ((entry, entry.result) for entry in reviews)
        if reviews.analyzed
        else with_results(reviews, partial(analyze_texts, xlmrsa_spacy.load()))
    )
    worded = [(entry, result) for entry, result in analyzed if result["overall_sentiment"]]
    draw = random.Random(0)
    tally = Tally(group_by=["hotel", "country", "language"], scale=(1, 10))
    for number, (entry, result) in enumerate(islice(cycle(worded), count), start=2):
        cells = {
            "hotel": f"Hotel {draw.randrange(HOTELS)}",
            "country": f"Country {draw.randrange(COUNTRIES)}",
        }
        entry = replace(entry, place=Place("reviews.csv, line", number), cells=cells)
        month = 2024 * 12 + draw.randrange(MONTHS)
        tally.add(entry, result, month=month, rating=draw.randint(1, 10))
    return render_page(tally, title="A chain of hotels")


def visit(browser: Browser, path: Path) -> dict[str, dict[str, float]]:
    """Each step of one visit, until its result is painted."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

    def timed(action: Callable[[], object]) -> dict[str, float]:
        cpu, start = cpu_seconds(), time.perf_counter()
        action()
        page.evaluate(PAINTED)
        return {"seconds": time.perf_counter() - start, "cpu_seconds": cpu_seconds() - cpu}

    def open_list() -> None:
        """With no pointer, whose first move would have the page unpack its reviews ahead."""
        page.evaluate("document.querySelector('.card button.negative').click()")
        page.wait_for_function("() => document.querySelector('dialog').open")

    def search(words: str) -> None:
        page.evaluate(
            """(words) => {
              const form = document.getElementById("filters");
              form.reset();
              form.querySelector("input").value = words;
              form.requestSubmit();
            }""",
            words,
        )

    steps = {
        "open": timed(lambda: page.goto(path.as_uri())),
        "first_list": timed(open_list),
        "first_search": timed(lambda: search("breakfast")),
        "next_search": timed(lambda: search("chambre")),
    }
    page.close()
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="Reviews, or what `xlmrsa analyze` wrote.")
    parser.add_argument("--reviews", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--output", type=Path, default=RESULTS)
    options = parser.parse_args()
    html = make_page(options.file, options.reviews)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        size = (path := Path(folder, "report.html")).write_bytes(html.encode())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [visit(browser, path) for _ in range(options.repeats)]
        results = {"processor": processor(), "chromium": browser.version}
    results |= {"reviews": options.reviews, "megabytes": round(size / 1e6, 1)}
    for step, figures in visits[0].items():
        results[step] = {
            name: round(statistics.median(own[step][name] for own in visits), 2) for name in figures
        }
    update_results(options.output, results)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
