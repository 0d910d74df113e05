"""Train what people use now on SemEval-2016's English restaurants, for peer_speed.py.

    python benchmarks/peers.py projects/bundled/corpus PEERS [NAME ...]

Each is saved in the folder PEERS, and one that is there already is not trained again. Each has one
seed and untuned settings, and the last checkpoint counts. To save hours on a CPU, the table of word
pieces is frozen, training is in bfloat16 where the processor has it, and each of SetFit's two
encoders takes only 300 steps.
"""

import argparse
import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.gold import Review
from xlmrsa_spacy.records import SENTIMENTS

BASE = "FacebookAI/xlm-roberta-base"
MINI = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS, BATCH = 6, 16
TAGS = ["O", *(f"{place}-{sentiment}" for sentiment in SENTIMENTS for place in "BI")]

Term = tuple[int, int, str]
Predict = Callable[[list[str]], list[list[Term]]]


def gold_terms(review: Review) -> list[Term]:
    """A tagger has one label for a word, so of terms that overlap only the first is kept."""
    terms: list[Term] = []
    labelled = (a for a in review.aspects if a["term"] and a["sentiment"])
    for term in sorted((a["start_char"], a["end_char"], a["sentiment"]) for a in labelled):
        if not terms or terms[-1][1] <= term[0]:
            terms.append(term)
    return terms


def batches(items: list, rate: float) -> Iterator[tuple[list, float]]:
    """Shuffled batches, each with its learning rate: a tenth of warm-up, then a linear decline."""
    generator = random.Random(0)
    order = [item for _ in range(EPOCHS) for item in generator.sample(items, len(items))]
    for start in range(0, len(order), BATCH):
        done = start / len(order)
        yield order[start : start + BATCH], rate * min(done / 0.1, (1 - done) / 0.9)


def build_spacy(backbone: str):
    """What a spaCy user would otherwise build: a transformer, and a `ner` that listens to it."""
    import spacy

    nlp = spacy.blank("xx")
    nlp.add_pipe("transformer", config={"model": {"name": backbone}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    nlp.add_pipe("ner", config={"model": {"tok2vec": listener}})
    return nlp


def mixed_precision(**options):
    """bfloat16 where the processor has it. Emulated, it is slower than float32."""
    import torch

    from xlmrsa_spacy.models.backend.precision import has_bfloat16

    enabled = has_bfloat16(torch.device("cpu"))
    return torch.autocast("cpu", torch.bfloat16, enabled=enabled, **options)


def train_spacy(backbone: str, rate: float, reviews: list[Review], folder: Path) -> None:
    import spacy
    import torch
    from spacy.training import Example
    from thinc.api import Adam

    spacy.util.fix_random_seed(0)
    nlp = build_spacy(backbone)
    transformer, ner = map(nlp.get_pipe, nlp.pipe_names)
    examples = []
    for review in reviews:
        gold = nlp.make_doc(review.text)
        spans = (gold.char_span(*term, alignment_mode="expand") for term in gold_terms(review))
        gold.ents = spacy.util.filter_spans(spans)
        examples.append(Example(nlp.make_doc(review.text), gold))
    nlp.initialize(lambda: examples)
    network = transformer.model.transformer
    network.embeddings.word_embeddings.requires_grad_(False)
    # The pooler's output is never used, but must be float32 to reach NumPy.
    network.pooler.register_forward_hook(lambda layer, inputs, output: output.float())
    adam, head_adam = torch.optim.AdamW(network.parameters(), fused=True), Adam(use_averages=False)
    for batch, step_rate in batches(examples, rate):
        with mixed_precision():
            nlp.update(batch, drop=0.1, sgd=False)
        head_adam.learn_rate = 0.001 * step_rate / rate
        ner.finish_update(head_adam)
        step(adam, network, step_rate)
    nlp.to_disk(folder)


def step(adam, network, rate: float) -> None:
    import torch

    adam.param_groups[0]["lr"] = rate
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    adam.step()
    adam.zero_grad()


def untrained_spacy():
    """Stock spaCy on XLM-R base with a new `ner`, which does the same work as a trained one."""
    nlp = build_spacy(BASE)
    for sentiment in SENTIMENTS:
        nlp.get_pipe("ner").add_label(sentiment)
    nlp.initialize()
    return nlp


def load_spacy(folder: Path) -> Predict:
    import spacy

    return spacy_terms(spacy.load(folder))


def spacy_terms(nlp) -> Predict:
    def predict(texts: list[str]) -> list[list[Term]]:
        docs = nlp.pipe(texts) if len(texts) > 1 else [nlp(texts[0])]
        return [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in docs]

    return predict


def train_transformers(reviews: list[Review], folder: Path) -> None:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MINI)
    network = AutoModelForTokenClassification.from_pretrained(MINI, id2label=dict(enumerate(TAGS)))
    network.train().get_input_embeddings().requires_grad_(False)
    adam = torch.optim.AdamW(network.parameters(), fused=True)
    for batch, rate in batches(reviews, 1.5e-4):
        inputs = tokenizer([review.text for review in batch], padding=True, return_tensors="pt")
        labels = torch.where(inputs["attention_mask"] == 1, 0, -100)
        for row, review in enumerate(batch):
            for start, end, sentiment in gold_terms(review):
                first, last = (inputs.char_to_token(row, place) for place in (start, end - 1))
                labels[row, first : last + 1] = TAGS.index(f"I-{sentiment}")
                labels[row, first] = TAGS.index(f"B-{sentiment}")
        with mixed_precision():
            loss = network(**inputs, labels=labels).loss
        loss.backward()
        step(adam, network, rate)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def load_transformers(folder: Path) -> Predict:
    from transformers import pipeline

    tagger = pipeline("token-classification", str(folder), aggregation_strategy="simple")

    def term(text: str, found: dict) -> Term:
        words = text[found["start"] : found["end"]]
        return found["end"] - len(words.lstrip()), found["end"], found["entity_group"]

    # Its default, one text at a time, is slower still.
    return lambda texts: [
        [term(text, entity) for entity in found]
        for text, found in zip(texts, tagger(texts, batch_size=8), strict=True)
    ]


def train_setfit(reviews: list[Review], folder: Path) -> None:
    from datasets import Dataset
    from setfit import AbsaModel, AbsaTrainer, TrainingArguments

    rows = [
        {"text": text, "span": term, "label": label, "ordinal": text.count(term, 0, start)}
        for review in reviews
        for start, end, label in gold_terms(review)
        for text, term in [(review.text, review.text[start:end])]
    ]
    model = AbsaModel.from_pretrained(MINI, spacy_model="en_core_web_sm")
    for part in model.aspect_model, model.polarity_model:
        part.model_body[0].auto_model.get_input_embeddings().requires_grad_(False)
    # By default it trains on every pair of examples, which here are millions.
    settings = TrainingArguments(
        output_dir=str(folder / "checkpoints"),
        max_steps=300,
        body_learning_rate=1e-4,
        save_strategy="no",
        report_to="none",
    )
    with mixed_precision(cache_enabled=False):
        AbsaTrainer(model, args=settings, train_dataset=Dataset.from_list(rows)).train()
    model.save_pretrained(folder / "aspect", folder / "polarity")


def load_setfit(folder: Path) -> Predict:
    from setfit import AbsaModel

    model = AbsaModel.from_pretrained(str(folder / "aspect"), str(folder / "polarity"))

    def predict(texts: list[str]) -> list[list[Term]]:
        """The three steps of `model.predict`, which gives no offsets."""
        docs, spans = model.aspect_extractor(texts)
        spans = model.aspect_model(docs, spans) if any(spans) else spans
        labels = model.polarity_model(docs, spans) if any(spans) else spans
        return [
            [
                (doc[s].start_char, doc[s].end_char, str(label))
                for s, label in zip(*own, strict=True)
            ]
            for doc, *own in zip(docs, spans, labels, strict=True)
        ]

    return predict


# Each peer's folder, how to train it and how to load it.
PEERS = {
    "stock spaCy": ("spacy-base", partial(train_spacy, BASE, 5e-5), load_spacy),
    "stock spaCy on MiniLM": ("spacy-mini", partial(train_spacy, MINI, 1.5e-4), load_spacy),
    "transformers on MiniLM": ("transformers", train_transformers, load_transformers),
    "SetFit on MiniLM": ("setfit", train_setfit, load_setfit),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the output of `xlmrsa assemble`")
    parser.add_argument("peers", type=Path)
    parser.add_argument("names", nargs="*", help="folders to make. By default, all")
    options = parser.parse_args()
    folders = [name for name, _, _ in PEERS.values()]
    if unknown := set(options.names) - set(folders):
        parser.error(f"unknown peers: {', '.join(sorted(unknown))}. Choose from {folders}")
    reviews = list(read_corpus(options.corpus / "train" / "semeval2016-en.spacy"))
    options.peers.mkdir(parents=True, exist_ok=True)
    for name, train, _ in PEERS.values():
        if name in (options.names or folders) and not (options.peers / name).exists():
            shutil.rmtree(options.peers / "unfinished", ignore_errors=True)
            train(reviews, options.peers / "unfinished")
            (options.peers / "unfinished").rename(options.peers / name)


if __name__ == "__main__":
    main()
