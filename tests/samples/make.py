"""Write a sample of every saved format to a new folder. See README.md."""

import contextlib
import csv
import itertools
import json
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import transformers as hf
from thinc.api import Adam

import xlmrsa_spacy
from xlmrsa_spacy.analysis.inputs import Reviews
from xlmrsa_spacy.analysis.results import Request, analyze_texts
from xlmrsa_spacy.baselines.comparison import train_pipeline
from xlmrsa_spacy.cli import main
from xlmrsa_spacy.corpora.docbin import write_corpus
from xlmrsa_spacy.gold import Review, with_topic
from xlmrsa_spacy.pipeline.blank import blank_pipeline
from xlmrsa_spacy.records import make_aspect
from xlmrsa_spacy.training.corpus import make_example
from xlmrsa_spacy.training.finalize import calibrate_confidence, convert_tokenizer, quantize_encoder
from xlmrsa_spacy.training.saving import save_pipeline
from xlmrsa_spacy.training.teaching import teach_texts

TERMS = {"soup": "food", "fish pie": "food", "waiter": "service"}
OPINIONS = {"great": "positive", "awful": "negative"}
SHIFTS = {"north": "understated", "south": "overstated"}
COMPLETE = frozenset({"terms", "implicit", "opinions"})
REQUESTS = [
    Request("the soup was great, but the waiter was awful.", "north"),
    Request("the fish pie was awful.", "south"),
    Request("we waited an hour.", "north"),
    Request("12345"),
    Request("the soup was awful.\nthe waiter was great."),
]
ENCODED = "an awful hour. great tea"
LETTERS = ["▁", *"abcdefghijklmnopqrstuvwxyz.,"]


def make_reviews():
    def place(text, words):
        return text.index(words), text.index(words) + len(words)

    clauses = list(itertools.product(TERMS, OPINIONS))
    pairs = [(a, b) for a in clauses for b in clauses if a[0] != b[0] and a[1] != b[1]]
    waited = "we waited an hour."
    texts = {waited: [make_aspect(waited, category="service", sentiment="negative")]}
    for parts in [(clause,) for clause in clauses] + pairs:
        text = ", but ".join(f"the {term} was {opinion}" for term, opinion in parts) + "."
        texts[text] = [
            make_aspect(
                text,
                term=place(text, term),
                category=TERMS[term],
                sentiment=OPINIONS[opinion],
                opinion=place(text, opinion),
            )
            for term, opinion in parts
        ]
    return [
        Review(
            text,
            [with_topic(aspect, aspect["category"]) for aspect in aspects],
            COMPLETE,
            overall=aspects[-1]["sentiment"],
            rating=0.5,
            shift=shift,
            culture=culture,
            language="en",
            source="templates",
            group=str(number),
        )
        for number, (text, aspects) in enumerate(texts.items())
        for culture, shift in SHIFTS.items()
    ]


REVIEWS = make_reviews()
WORDS = sorted({f"▁{word.strip('.,')}" for review in REVIEWS for word in review.text.split()})


def save_backbone(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *WORDS, *LETTERS, "<mask>"]
    hf.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(folder)
    config = hf.XLMRobertaConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=66,
    )
    hf.XLMRobertaModel(config).save_pretrained(folder)


def save_seq2seq(folder):
    pieces = ["<pad>", "</s>", "<unk>", *WORDS, *LETTERS]
    hf.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0).save_pretrained(folder)
    sizes = {"d_model": 24, "d_kv": 12, "d_ff": 24, "num_layers": 1, "num_heads": 2}
    config = hf.MT5Config(vocab_size=len(pieces), num_decoder_layers=1, **sizes)
    hf.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)


def train(nlp, *, steps, **starts):
    nlp.config["initialize"]["components"] |= starts
    examples = [make_example(nlp, review) for review in REVIEWS]
    nlp.initialize(lambda: examples)
    optimizer = Adam(use_averages=False)
    for step in range(steps):
        optimizer.learn_rate = 0.008 * (1 - step / steps)
        nlp.update(examples, sgd=optimizer)
    return nlp


def train_heads(*, whole=False, **encoder):
    """With `whole`, it has every component that the bundled pipeline has."""
    nlp = blank_pipeline()
    narrow = {"model": {"heads": 2, "head_width": 8}}
    starts = {"encoder": {"backbone": "backbone", **encoder}}
    if whole:
        for name in "language_detector", "arabic_normalizer", "european_normalizer":
            nlp.add_pipe(f"xlmrsa_{name}", name=name)
    encoder_model = {"learn_rate_factor": 1.0, "context": 48 if whole else 0}
    nlp.add_pipe("xlmrsa_encoder", name="encoder", config={"model": encoder_model})
    nlp.add_pipe(
        "xlmrsa_aspect_extractor", name="extractor", config={"model": {"lookahead": whole}}
    )
    nlp.add_pipe("xlmrsa_sentiment", name="sentiment", config=narrow)
    if whole:
        nlp.add_pipe("xlmrsa_categorizer", name="categorizer", config={"model": {"width": 8}})
        starts["categorizer"] = {"teacher": "backbone"}
        nlp.add_pipe("xlmrsa_culture_shift", name="culture", config=narrow)
        starts["culture"] = {"labels": list(SHIFTS)}
    nlp.add_pipe("xlmrsa_cleaner", name="cleaner")
    return train(nlp, steps=300, **starts)


def train_seqlab():
    nlp = blank_pipeline()
    nlp.add_pipe("xlmrsa_seqlab", name="seqlab", config={"model": {"learn_rate_factor": 1.0}})
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        save_seq2seq("seq2seq")
        return train(nlp, steps=400, seqlab={"backbone": "seq2seq"})


def save_pipelines():
    save_backbone("backbone")
    int8 = train_heads(whole=True, layers=1, embedding_bytes=8)
    quantize_encoder(int8, REVIEWS)
    assert convert_tokenizer(int8, REVIEWS)
    calibrate_confidence(int8, REVIEWS)
    int8.get_pipe("categorizer").set_categories({"meal": ["soup", "fish pie"], "waiter": []})
    pipelines = {
        "int8": int8,
        "float": train_heads(layers=1),
        "adapter": train_heads(adapter_rank=4, frozen_layers=1),
        "seqlab": train_seqlab(),
        "classifier": train_pipeline(REVIEWS, "tfidf-logistic"),
    }
    for name, nlp in pipelines.items():
        save_pipeline(nlp, Path(name))
    save_host()
    names = [*pipelines, "host"]
    return {name: list(analyze_texts(xlmrsa_spacy.load(name), REQUESTS)) for name in names}


def save_host():
    host = spacy.blank("xx")
    host.add_pipe("xlmrsa_aspect_rules", config={"terms": {"food": ["soup"]}})
    host.get_pipe("xlmrsa_aspect_rules").add_terms({"time": ["hour"]})
    host.add_pipe("xlmrsa", config={"pipeline": "float", "aspects_from": "xlmrsa_rules"})
    host.to_disk("host")


def save_results():
    names = [f"results.{suffix}" for suffix in ("jsonl", "csv", "xlsx", "parquet", "spacy")]
    with TemporaryDirectory() as folder:
        with (table := Path(folder, "reviews.csv")).open("w", newline="") as file:
            csv.writer(file).writerows([("text", "region"), *(own[:2] for own in REQUESTS)])
        for name in names:
            options = ["--pipeline=int8", "--context-column=region", f"--output={name}"]
            with contextlib.suppress(SystemExit):
                main(["analyze", str(table), *options])
    return {
        name: [[entry.cells, entry.text, entry.result] for entry in Reviews([Path(name)])]
        for name in names
    }


def encode(name):
    nlp = xlmrsa_spacy.load(name)
    (vectors,) = nlp.get_pipe("encoder").predict([nlp.make_doc(ENCODED)])
    return vectors.astype(float).round(5).tolist()


def save_all():
    spacy.util.fix_random_seed(0)
    expected = {"requests": REQUESTS, "pipelines": save_pipelines(), "results": save_results()}
    expected["encoded"] = ENCODED
    expected["vectors"] = {name: encode(name) for name in ("int8", "float", "adapter")}
    sum(teach_texts(xlmrsa_spacy.load("float"), [ENCODED], Path("taught")))
    reviews = [REVIEWS[0], REVIEWS[-1], Review("no label: 茶, شاي.")]
    write_corpus(reviews, "corpus.spacy")
    expected["corpus"] = [asdict(review) for review in reviews]
    content = json.dumps(expected, indent=1, ensure_ascii=False, default=sorted)
    Path("expected.json").write_text(content + "\n", encoding="utf-8")


if __name__ == "__main__":
    # An existing folder is an error: its samples are never written again.
    Path(sys.argv[1]).mkdir()
    with contextlib.chdir(sys.argv[1]):
        save_all()
