"""Time every interface on three scripts and three shapes of text, at two sizes.

    python benchmarks/interfaces.py projects/bundled/corpus/test --seqlab FOLDER [PART ...]

FOLDER is a trained SeqLab pipeline. The texts are test sets that no speed was tuned on, and every
rate is in sentences a second, whatever the shape. Stock spaCy, on XLM-R base, is untrained here.
Run it on an idle computer.
"""

import argparse
import gc
import random
import time
from collections import defaultdict
from pathlib import Path

from measuring import SPEED, WARM_UP, call_apart, dispatch, record_part

SCRIPTS = {"Latin": ("de", "pt", "sv"), "Arabic": ("ar",), "CJK": ("ja", "ko", "zh")}
# The sentences in one text. A long text has them all.
SHAPES = {"sentences": 1, "reviews": 5, "long": None}
# The usual number of sentences for each interface. The second size is ten times that.
INTERFACES = {
    "nlp(text)": 100,
    "nlp.pipe": 100,
    "n_process=2": 100,
    "en_core_web_sm alone": 100,
    "inside en_core_web_sm": 100,
    "large": 20,
    "SeqLab": 10,
    "stock spaCy": 20,
}
# Components that the default pipeline lacks, and a part of the encoder that is timed again alone.
OPTIONAL, PIECES = ("aspect_rules", "classifier"), "encoder: splitting into word pieces"
MILLION = 1_000_000


def read_sentences(corpus: str) -> dict[str, list[str]]:
    from xlmrsa_spacy.corpora.docbin import read_corpus

    sentences, generator = {}, random.Random(0)
    for script, languages in SCRIPTS.items():
        reviews = []
        for language in languages:
            files = (Path(corpus, f"mabsa-{d}-{language}.spacy") for d in ("hotel", "laptop"))
            texts = sorted({review.text for file in files for review in read_corpus(file)})
            generator.shuffle(texts)
            # Each review is in one language.
            reviews += zip(*[iter(texts)] * SHAPES["reviews"], strict=False)
        generator.shuffle(reviews)
        sentences[script] = [text for review in reviews for text in review]
    return sentences


def cases(sentences: dict[str, list[str]], shape: str, count: int):
    size = SHAPES[shape] or count
    for script, own in sentences.items():
        yield f"{script} {shape}", [" ".join(own[i : i + size]) for i in range(0, count, size)]


def build(interface: str, seqlab: str):
    import spacy
    from peers import untrained_spacy

    import xlmrsa_spacy

    if "en_core_web_sm" in interface:
        nlp = spacy.load("en_core_web_sm")
        if "inside" in interface:
            nlp.add_pipe("xlmrsa")
    elif interface == "stock spaCy":
        nlp = untrained_spacy()
    else:
        nlp = xlmrsa_spacy.load({"large": "large", "SeqLab": seqlab}.get(interface, "small"))
    list(nlp.pipe(WARM_UP))
    if interface == "nlp(text)":
        return lambda texts: map(nlp, texts)
    if interface == "n_process=2":
        return lambda texts: nlp.pipe(texts, n_process=2, batch_size=-(-len(texts) // 4))
    return nlp.pipe


def time_interface(interface: str, seqlab: str, sentences: dict, shape: str, count: int) -> dict:
    process, rates = build(interface, seqlab), {}
    for case, texts in cases(sentences, shape, count):
        start = time.perf_counter()
        assert sum(1 for _ in process(texts)) == len(texts)
        rates[case] = round(count / (time.perf_counter() - start))
    return rates


def time_components(sentences: dict, shape: str, count: int) -> dict[str, dict[str, int]]:
    """CPU microseconds a sentence, for each component on the Docs that the one before it left."""
    import spacy

    import xlmrsa_spacy
    from xlmrsa_spacy.baselines.comparison import train_pipeline
    from xlmrsa_spacy.gold import Review
    from xlmrsa_spacy.models.encoder.architecture import read_pieces

    nlp = xlmrsa_spacy.load(config={"components.encoder.model.threads": 1})
    list(nlp.pipe(WARM_UP))
    terms = {"room": ["Zimmer", "quarto", "غرفة", "部屋"], "power": ["Akku", "bateria", "电池"]}
    rules = spacy.blank("xx").add_pipe("xlmrsa_aspect_rules", config={"terms": terms})
    texts = [text for own in sentences.values() for text in own[-100:]]
    reviews = [Review(text, overall=str(number % 2)) for number, text in enumerate(texts)]
    classifier = train_pipeline(reviews, "tfidf-logistic").get_pipe("classifier")
    optional = list(zip(OPTIONAL, (rules, classifier), strict=True))
    # Or one component would be charged for a full collection of all that is loaded.
    gc.freeze()
    times: dict[str, dict[str, int]] = defaultdict(dict)
    for case, docs in cases(sentences, shape, count):
        for name, step in [("tokenizer", nlp.make_doc), *nlp.pipeline, *optional]:
            start = time.process_time()
            pipe = getattr(step, "pipe", None)
            docs = list(pipe(docs, batch_size=nlp.batch_size) if pipe else map(step, docs))
            times[name][case] = round(1e6 * (time.process_time() - start) / count)
        start = time.process_time()
        read_pieces(nlp.get_pipe("encoder").model, docs)
        times[PIECES][case] = round(1e6 * (time.process_time() - start) / count)
    return times


def stream_memory(sentences: dict, count: int) -> dict[str, int]:
    """Resident megabytes after each tenth of a stream in which every text has a new word."""
    import psutil

    import xlmrsa_spacy

    short = [text for own in sentences.values() for text in own if len(text.encode()) < 40]
    nlp, memory, batch = xlmrsa_spacy.load(), {}, min(5000, count // 10)
    for start in range(0, count, batch):
        texts = (f"R{i} {short[i % len(short)]}" for i in range(start, start + batch))
        with nlp.memory_zone():
            assert len([doc._.aspect_sentiment for doc in nlp.pipe(texts)]) == batch
        if (start + batch) % (count // 10) == 0:
            memory[str(start + batch)] = round(psutil.Process().memory_info().rss / 1e6)
    return memory


def measure_components(sentences: dict, count: int) -> dict:
    times: dict[str, dict[str, int]] = defaultdict(dict)
    for shape in SHAPES:
        for name, own in call_apart(time_components, sentences, shape, count)[0].items():
            times[name] |= own
    total = {name: sum(own.values()) for name, own in times.items() if name not in OPTIONAL}
    pieces = total.pop(PIECES)
    whole = sum(total.values())
    return {
        "percent_outside_encoder": round(100 * (1 - total["encoder"] / whole), 1),
        "percent_splitting_pieces": round(100 * pieces / whole, 1),
        "cpu_microseconds": times,
    }


def measure(part: str, sentences: dict, options) -> dict:
    """Each shape has a process of its own, so that no cache has seen its sentences."""
    if part == "memory":
        return call_apart(stream_memory, sentences, options.stream)[0]
    results = {}
    for count in (usual := INTERFACES.get(part, 100)), 10 * usual:
        if part == "components":
            results[str(count)] = measure_components(sentences, count)
            continue
        runs = [
            call_apart(time_interface, part, options.seqlab, sentences, shape, count)
            for shape in SHAPES
        ]
        results[str(count)] = {
            "peak_memory_mb": max(memory for _, memory in runs),
            "sentences_per_second": {case: rate for own, _ in runs for case, rate in own.items()},
        }
    return results


def main() -> None:
    parts = [*INTERFACES, "components", "memory"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the test folder of `xlmrsa assemble`")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    parser.add_argument("--seqlab", help="a trained SeqLab pipeline")
    parser.add_argument("--stream", type=int, default=MILLION, help="sentences, for `memory`")
    parser.add_argument("--output", type=Path, default=SPEED)
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    if "SeqLab" in (options.parts or parts) and not options.seqlab:
        parser.error("SeqLab needs --seqlab")
    sentences, _ = call_apart(read_sentences, options.corpus)
    for part in options.parts or parts:
        record_part(options.output, "interfaces", part, measure(part, sentences, options))


if __name__ == "__main__":
    dispatch(main)
