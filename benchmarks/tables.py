"""Rewrite the measured figures in the Markdown pages from the files in benchmarks/results.

    python benchmarks/tables.py

A page asks for figures with `<!--figures:NAME-->` and `<!--end-->`, where NAME is a function in
table_builders/. Whatever lies between the two comments is replaced, be it a table or one number.
Within a paragraph, do not start a line with a comment: Markdown would end the paragraph there.
"""

import argparse
import re
import sys
from pathlib import Path

from table_builders import accuracy, features, finetuning, papers, speed
from table_builders.results import Results

ROOT = Path(__file__).parent.parent
PAGES = "README.md", "docs/*.md", "benchmarks/*.md", "components/*/*.md", "projects/*/*.md"
BUILDERS = {
    builder.__name__: builder
    for module in (accuracy, features, finetuning, papers, speed)
    for builder in module.BUILDERS
}
BLOCK = re.compile(r"<!--figures:(\w+)-->((?:(?!<!--).)*)<!--end-->", re.DOTALL)


def fill(text: str, results: Results) -> str:
    """`text` with all of its figures written afresh."""

    def replace(block: re.Match) -> str:
        if block[1] not in BUILDERS:
            raise ValueError(f"table_builders/ has no builder called {block[1]}.")
        figures = BUILDERS[block[1]](results)
        gap = "\n\n" if "\n" in figures else ""
        return f"<!--figures:{block[1]}-->{gap}{figures}{gap}<!--end-->"

    filled, count = BLOCK.subn(replace, text)
    if count != text.count("<!--figures:"):
        raise ValueError("A <!--figures:NAME--> comment is malformed, or has no <!--end-->.")
    return filled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    parser.add_argument("--root", type=Path, default=ROOT, help="the repository")
    options = parser.parse_args()
    results = Results(options.root / "benchmarks" / "results")
    for page in (stale := stale_pages(options.root, results)):
        print("Stale:" if options.check else "Updated:", page.relative_to(options.root))
        if not options.check:
            page.write_text(stale[page], encoding="utf-8")
    if stale and options.check:
        sys.exit("Run `python benchmarks/tables.py`.")


def stale_pages(root: Path, results: Results) -> dict[Path, str]:
    """The pages whose figures differ from the results, each with its up-to-date text."""
    pages = sorted(page for pattern in PAGES for page in root.glob(pattern))
    texts = {page: page.read_text(encoding="utf-8") for page in pages}
    return {page: new for page, old in texts.items() if (new := fill(old, results)) != old}


if __name__ == "__main__":
    main()
