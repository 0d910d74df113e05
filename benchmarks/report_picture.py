"""Remake docs/report.png: the report on a year of hotel reviews that are generated from templates.

python benchmarks/report_picture.py

It needs chromium on PATH. The bundled pipeline reads the reviews, as it would a user's.
"""

import argparse
import csv
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "report.png"
HOTELS = ("Harbour", "Old Town", "Airport")
# For each subject and language, a sentence with its words of praise, and then those of complaint.
SENTENCES = {
    "breakfast": {
        "en": ("The breakfast was {}.", "delicious", "cold", "bland", "disappointing", "very poor"),
        "fr": ("Le petit déjeuner était {}.", "délicieux", "décevant", "froid", "médiocre"),
        "de": ("Das Frühstück war {}.", "sehr lecker", "enttäuschend", "kalt", "lieblos"),
        "es": ("El desayuno estaba {}.", "riquísimo", "frío", "muy malo"),
    },
    "coffee": {
        "en": ("The coffee was {}.", "excellent", "undrinkable"),
        "fr": ("Le café était {}.", "excellent", "imbuvable"),
        "de": ("Der Kaffee war {}.", "hervorragend", "ungenießbar"),
        "es": ("El café era {}.", "excelente", "horrible"),
    },
    "staff": {
        "en": ("The staff were {}.", "very helpful", "rude"),
        "fr": ("Le personnel était {}.", "adorable", "désagréable"),
        "de": ("Das Personal war {}.", "sehr freundlich", "unhöflich"),
        "es": ("El personal fue {}.", "muy amable", "antipático"),
    },
    "room": {
        "en": ("Our room was {}.", "spacious", "tiny"),
        "fr": ("La chambre était {}.", "spacieuse", "minuscule"),
        "de": ("Das Zimmer war {}.", "geräumig", "viel zu klein"),
        "es": ("La habitación era {}.", "amplia", "muy pequeña"),
    },
    "bathroom": {
        "en": ("The bathroom was {}.", "spotless", "dirty"),
        "fr": ("La salle de bain était {}.", "très propre", "sale"),
        "de": ("Das Bad war {}.", "sehr sauber", "schmutzig"),
        "es": ("El baño estaba {}.", "muy limpio", "sucio"),
    },
    "location": {
        "en": ("The location is {}.", "perfect", "inconvenient"),
        "fr": ("L'emplacement est {}.", "idéal", "peu pratique"),
        "de": ("Die Lage ist {}.", "perfekt", "ungünstig"),
        "es": ("La ubicación es {}.", "perfecta", "mala"),
    },
    "price": {
        "en": ("The price was {}.", "fair", "far too high"),
        "fr": ("Le prix était {}.", "raisonnable", "excessif"),
        "de": ("Der Preis war {}.", "fair", "viel zu hoch"),
        "es": ("El precio era {}.", "razonable", "excesivo"),
    },
}
COMPLAINT_RATES = {"room": 0.3, "price": 0.4, "location": 0.05}


def generate(count: int) -> list[list[object]]:
    """Distinct reviews. Breakfast worsens from October, and the Airport hotel is badly placed."""
    draw = random.Random(0)
    rows: dict[str, list[object]] = {}
    while len(rows) < count:
        month, hotel = draw.randint(1, 12), draw.choice(HOTELS)
        language = draw.choice(["en", "en", "fr", "de", "es"])
        rates = COMPLAINT_RATES | ({"breakfast": 0.8} if month >= 10 else {})
        rates |= {"location": 0.5} if hotel == "Airport" else {}
        subjects = draw.sample([*SENTENCES], 3)
        faults = [draw.random() < rates.get(subject, 0.15) for subject in subjects]
        sentences = []
        for subject, fault in zip(subjects, faults, strict=True):
            template, praise, *complaints = SENTENCES[subject][language]
            sentences.append(template.format(draw.choice(complaints) if fault else praise))
        text = " ".join(sentences)
        rating = 10 - 2 * sum(faults) - draw.randint(0, 2)
        rows[text] = [f"2026-{month:02}-{draw.randint(1, 28):02}", hotel, rating, text]
    return [*rows.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=PICTURE)
    parser.add_argument("--reviews", type=int, default=1200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        with Path(folder, "reviews.csv").open("w", encoding="utf-8", newline="") as file:
            header = ["date", "hotel", "rating", "review"]
            csv.writer(file).writerows([header, *generate(options.reviews)])
        report = "report reviews.csv --date-column date --group-by hotel --rating-column rating"
        command = [*report.split(), "--scale", "1", "10", "--title", "Three hotels"]
        subprocess.run([sys.executable, "-m", "xlmrsa_spacy", *command], cwd=folder, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # Wide enough for a list to open beside the page, and not over it.
        page = browser.new_page(viewport={"width": 1800, "height": 3000}, offline=True)
        page.goto(Path(folder, "report.html").as_uri())
        page.locator("#terms button", has_text="breakfast").first.click()
        page.wait_for_selector("dialog")
        page.evaluate("document.activeElement.blur()")
        bottom = page.locator("#groups-1").evaluate("(own) => own.offsetTop + own.offsetHeight")
        page.set_viewport_size({"width": 1800, "height": bottom + 12})
        page.screenshot(path=options.output)


if __name__ == "__main__":
    main()
