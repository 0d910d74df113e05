"""Fixtures for every test: the bundled pipeline, a toy corpus, and tiny models to train on it."""

import base64
import itertools
import random
import re
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

import xlmrsa_spacy
from xlmrsa_spacy.cli import COMMANDS, main
from xlmrsa_spacy.cli._outputs import check_output
from xlmrsa_spacy.corpora.docbin import write_corpus
from xlmrsa_spacy.gold import Review, with_topic
from xlmrsa_spacy.records import make_aspect

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TERMS = {"soup": "food", "fish pie": "food", "waiter": "service", "terrace": "place"}
TOPICS = {"food": "hot meal", "service": "staff", "place": "view"}
OPINIONS = {"great": "positive", "lovely": "positive", "awful": "negative", "so bad": "negative"}


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def small():
    """The bundled pipeline. It is shared, so a test that changes a pipeline loads its own."""
    return xlmrsa_spacy.load()


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `xlmrsa` in this process and return its output. An error raises SystemExit.

    A command must know each file that it wrote for its own, or it could not be run twice.
    """
    outputs = []

    def check(path, is_ours, *, force):
        check_output(path, is_ours, force=force)
        outputs.append((path, is_ours))

    for name in itertools.chain(*COMMANDS.values()):
        monkeypatch.setattr(f"xlmrsa_spacy.cli.{name}.check_output", check, raising=False)

    def run(*args):
        outputs.clear()
        try:
            main([str(arg) for arg in args])
        except SystemExit as stop:
            if stop.code:
                raise
        assert [path for path, is_ours in outputs if path and not is_ours(path)] == []
        return capsys.readouterr().out

    return run


def toy_review(*clauses):
    text = ", but ".join(f"the {term} was {opinion}" for term, opinion in clauses) + "."
    aspects = [
        make_aspect(
            text,
            term=(text.index(term), text.index(term) + len(term)),
            category=TERMS[term],
            sentiment=OPINIONS[opinion],
            opinion=(text.index(opinion), text.index(opinion) + len(opinion)),
        )
        for term, opinion in clauses
    ]
    return Review(text, aspects, frozenset({"terms", "implicit", "opinions"}), language="en")


@pytest.fixture(scope="session")
def toy_reviews():
    """Template sentences with every kind of label, which a tiny model learns in seconds."""
    clauses = list(itertools.product(TERMS, OPINIONS))
    pairs = [
        (a, b)
        for a, b in itertools.product(clauses, clauses)
        if a[0] != b[0] and OPINIONS[a[1]] != OPINIONS[b[1]]
    ]
    complete = frozenset({"terms", "implicit", "opinions"})
    waited = "we waited an hour."
    implicit = make_aspect(waited, category="service", sentiment="negative")
    return [
        *(toy_review(clause) for clause in clauses),
        *(toy_review(*pair) for pair in random.Random(0).sample(pairs, 16)),
        Review(waited, [implicit], complete, language="en"),
        Review("we came on a monday.", [], complete, language="en"),
    ]


@pytest.fixture(scope="session")
def toy_corpus(toy_reviews, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    write_corpus(toy_reviews, path)
    return path


@pytest.fixture(scope="session")
def tiny_backbone(toy_reviews, tmp_path_factory):
    """The folder of a random two-layer XLM-R, whose pieces are the toy words and single letters."""
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

    words = sorted({word.strip(".,") for review in toy_reviews for word in review.text.split()})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in words)]
    pieces += ["▁", *"abcdefghijklmnopqrstuvwxyz.,!", "<mask>"]
    folder = tmp_path_factory.mktemp("backbone")
    vocab = [(piece, -1.0) for piece in pieces]
    XLMRobertaTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    config = XLMRobertaConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
    )
    torch.manual_seed(0)
    XLMRobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_seq2seq(toy_reviews, tmp_path_factory):
    """Makes the folder of an "mt5", "t5" or "mbart" that knows the toy words and single letters."""
    import torch
    import transformers as hf

    words = sorted({word.strip(".,") for review in toy_reviews for word in review.text.split()})
    pieces = ["▁", *"abcdefghijklmnopqrstuvwxyz.,", *(f"▁{w}" for w in words if w != "terrace")]

    @cache
    def make(family):
        if family == "mbart":
            vocab = [(piece, -1.0) for piece in ["<s>", "<pad>", "</s>", "<unk>", *pieces]]
            tokenizer = hf.MBart50Tokenizer(vocab=vocab)
            sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
            both = {f"{side}coder_{k}": v for side in ("en", "de") for k, v in sizes.items()}
            config = hf.MBartConfig(vocab_size=len(tokenizer), d_model=32, init_std=0.1, **both)
        else:
            vocab = [(piece, -1.0) for piece in ["<pad>", "</s>", "<unk>", *pieces]]
            tokenizer = hf.T5Tokenizer(vocab=vocab, extra_ids=0)
            sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
            config = hf.AutoConfig.for_model(
                family, vocab_size=len(vocab), num_decoder_layers=1, **sizes
            )
        folder = tmp_path_factory.mktemp(family)
        torch.manual_seed(0)
        hf.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def untrained(tiny_backbone, toy_reviews):
    """Makes an initialised pipeline on the tiny backbone, and returns it with its examples."""
    from xlmrsa_spacy.training.corpus import make_example

    def make(reviews=toy_reviews, *, topics=False, **encoder_settings):
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank(
            "xx", config={"nlp": {"tokenizer": {"@tokenizers": "xlmrsa.Tokenizer.v1"}}}
        )
        model = {"learn_rate_factor": 1.0}
        nlp.add_pipe("xlmrsa_encoder", name="encoder", config={"model": model})
        nlp.add_pipe("xlmrsa_aspect_extractor", name="extractor")
        nlp.add_pipe("xlmrsa_sentiment", name="sentiment")
        if topics:
            nlp.add_pipe("xlmrsa_categorizer", name="categorizer")
            nlp.config["initialize"]["components"]["categorizer"] = {"teacher": str(tiny_backbone)}
        nlp.add_pipe("xlmrsa_cleaner", name="cleaner")
        encoder = {"backbone": str(tiny_backbone), **encoder_settings}
        nlp.config["initialize"]["components"]["encoder"] = encoder
        examples = [make_example(nlp, review) for review in reviews]
        nlp.initialize(lambda: examples)
        return nlp, examples

    return make


@pytest.fixture(scope="session")
def tiny(untrained):
    """A tiny pipeline that has learned the toy corpus. It is shared, like `small`."""
    from thinc.api import Adam

    nlp, examples = untrained(embedding_bytes=8)
    optimizer = Adam(0.005, use_averages=False)
    for _ in range(150):
        nlp.update(examples, sgd=optimizer)
    return nlp


@pytest.fixture
def with_fallback(tiny, monkeypatch):
    """The tiny pipeline, with an extractor that finds no term."""
    monkeypatch.setattr(tiny.get_pipe("extractor"), "term_threshold", 1.0)
    tiny.add_pipe("xlmrsa_fallback", "fallback", after="sentiment")
    yield tiny
    tiny.remove_pipe("fallback")


@pytest.fixture(scope="session")
def topic_reviews(toy_reviews):
    """The toy reviews, with the topics "hot meal", "staff" and "view"."""
    return [
        replace(review, aspects=[with_topic(a, TOPICS[a["category"]]) for a in review.aspects])
        for review in [*toy_reviews, toy_review(("soup", "great"), ("waiter", "awful"))]
    ]


@pytest.fixture(scope="session")
def topics_folder(untrained, topic_reviews, tmp_path_factory):
    """A saved tiny pipeline with a topic head, which has learned the toy topics and their names."""
    from thinc.api import Adam

    topics = {name: name for name in TOPICS.values()} | {t: TOPICS[c] for t, c in TERMS.items()}
    names = [
        Review(name, [with_topic(make_aspect(name, term=(0, len(name))), topic)])
        for name, topic in topics.items()
    ]
    nlp, examples = untrained(topic_reviews + names * 2, topics=True, embedding_bytes=8)
    optimizer = Adam(0.005, use_averages=False)
    for _ in range(150):
        nlp.update(examples, sgd=optimizer)
    # Whatever opens it must do without the teacher.
    nlp.config["initialize"]["components"]["categorizer"]["teacher"] = "/no/such/teacher"
    nlp.to_disk(folder := tmp_path_factory.mktemp("topics"))
    return folder


@pytest.fixture(scope="session")
def inflated():
    """Gives a report's markup with its reviews as plain JSON, so that they can be searched."""

    def inflate(found):
        return zlib.decompress(base64.b64decode(found[0])).decode()

    return lambda html: re.sub(r'(?<=id="evidence">)[^<]*', inflate, html)
