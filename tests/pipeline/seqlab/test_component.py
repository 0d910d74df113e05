import pickle
from dataclasses import replace

import pytest
import spacy

from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.gold import Review, get_gold
from xlmrsa_spacy.models.seqlab.targets import IGNORED, OUTSIDE, make_targets
from xlmrsa_spacy.models.seqlab.tuples import END, IMPLICIT, NONE, SEPARATOR, UNKNOWN
from xlmrsa_spacy.records import make_aspect
from xlmrsa_spacy.training.corpus import make_example

TERMS = frozenset({"terms"})


@pytest.fixture(scope="module")
def few(toy_reviews):
    return toy_reviews[:16:3] + toy_reviews[-5:]


@pytest.fixture(scope="module", params=["mt5", "mbart"])
def trained(request, train, few):
    return train(request.param, steps=160, reviews=few)


def triplets(aspects):
    return [(a["term"], a["start_char"], a["category"], a["sentiment"]) for a in aspects]


def results(nlp, reviews):
    return [doc._.aspect_sentiment for doc in nlp.pipe(review.text for review in reviews)]


def test_it_learns_tasd(trained, few):
    nlp, examples = trained
    assert list(map(triplets, results(nlp, few))) == [triplets(review.aspects) for review in few]
    assert nlp.evaluate(examples)["spans_triplets_f"] == 1
    doc = nlp("We came on a monday.\n\nThe soup was great.".lower())
    (aspect,) = doc._.aspect_sentiment
    assert (aspect["start_char"], aspect["sent_start_char"], aspect["sent_end_char"]) == (
        26,
        22,
        41,
    )
    assert doc._.category_sentiment["food"]["sentiment"] == "positive"
    assert [(s.text, s.label_) for s in doc.spans["xlmrsa_aspects"]] == [("soup", "positive")]


def test_it_survives_saving_without_pickle(trained, few, tmp_path, capfd):
    nlp, _ = trained
    expected = results(nlp, few)
    capfd.readouterr()
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.to_disk(tmp_path)
    assert capfd.readouterr() == ("", "")
    assert {file.suffix for file in (tmp_path / "seqlab").iterdir()} == {".json", ".safetensors"}
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in loaded, from_bytes, pickle.loads(pickle.dumps(nlp)):
        assert results(copy, few) == expected


def test_the_tagger_alone_never_decodes(trained, few, tmp_path):
    trained[0].to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.seqlab.decode": False})
    nlp.get_pipe("seqlab").shim.runtime.network.decoder = None
    assert list(map(triplets, results(nlp, few))) == [
        triplets(a | {"category": None} for a in review.aspects if a["term"]) for review in few
    ]


def test_it_serves_a_host_and_the_command_line(trained, cli, toy_corpus, tmp_path):
    trained[0].to_disk(tmp_path / "model")
    host = spacy.blank("en")
    host.add_pipe("xlmrsa", config={"pipeline": str(tmp_path / "model")})
    found = host("the soup was great.")._.aspect_sentiment
    assert triplets(found) == [("soup", 4, "food", "positive")]
    (tmp_path / "reviews.csv").write_text("text\nthe soup was great.\n")
    output = tmp_path / "out.jsonl"
    cli("analyze", tmp_path / "reviews.csv", "-o", output, "--pipeline", tmp_path / "model")
    assert '"term":"soup"' in output.read_text().replace(" ", "")
    with pytest.raises(SystemExit, match="cannot judge named ones"):
        cli("evaluate", toy_corpus, "--pipeline", tmp_path / "model", "--given-terms")


def test_a_hosts_threshold_holds_and_the_score_is_the_signed_confidence(trained, tmp_path):
    trained[0].to_disk(tmp_path)
    # Two sure aspects may have the same rounded confidence, so there are several.
    text = "\n\n".join(
        f"the {term} was {opinion}."
        for term in ("soup", "waiter", "fish pie", "terrace")
        for opinion in ("great", "awful")
    )
    aspects = trained[0](text)._.aspect_sentiment
    assert len({aspect["confidence"] for aspect in aspects}) > 1
    for aspect in aspects:
        sign = {"positive": 1, "negative": -1}[aspect["sentiment"]]
        assert aspect["score"] == sign * aspect["confidence"]
    surest = max(aspects, key=lambda aspect: aspect["confidence"])
    host = spacy.blank("en")
    host.add_pipe("xlmrsa", config={"pipeline": str(tmp_path), "threshold": surest["confidence"]})
    wanted = [aspect for aspect in aspects if aspect["confidence"] == surest["confidence"]]
    assert host(text)._.aspect_sentiment == wanted


def test_odd_text_is_no_error_and_terms_are_in_the_text(trained):
    texts = ["", " \n", "123", "</s> soup <pad>", "суп 😍", "x" * 5000, "the soup was great " * 60]
    docs = list(trained[0].pipe(texts))
    assert [doc._.aspect_sentiment for doc in docs[:3]] == [[], [], []]
    for doc in docs:
        for aspect in doc._.aspect_sentiment:
            assert aspect["term"] in (None, doc.text[aspect["start_char"] : aspect["end_char"]])
    words, passages = trained[0].get_pipe("seqlab").shim.runtime.speller.read(docs[-1:])
    assert [passage.words for passage in passages] == [range(192), range(192, len(words))]


def test_adapters_learn_e2e_and_leave_the_backbone_alone(train, toy_reviews, tmp_path):
    few = toy_reviews[:12:2]
    settings = {"reviews": few, "labels": [], "model": {"adapter_rank": 8, "frozen_layers": 1}}
    nlp, examples = train("mbart", steps=100, **settings)
    assert nlp.evaluate(examples)["spans_aspects_f"] == 1
    assert {a["category"] for found in results(nlp, few) for a in found} == {None}
    before, after = (
        pipeline.get_pipe("seqlab").shim.runtime.network
        for pipeline in (train("mbart", **settings)[0], nlp)
    )
    assert len(after.heads.adapters) == 6 + 2 * 10
    for old, new in zip(before.backbone.parameters(), after.backbone.parameters(), strict=True):
        assert old.equal(new)
    nlp.to_disk(tmp_path)
    assert results(spacy.load(tmp_path), few) == results(nlp, few)


@pytest.mark.parametrize("family", ["mt5", "mbart"])
def test_a_batch_loses_what_its_sentences_lose_alone(train, few, family):
    nlp, examples = train(family, reviews=few)
    runtime = nlp.get_pipe("seqlab").shim.runtime
    read = runtime.speller.read([example.predicted for example in examples])
    targets = list(make_targets(few, *read, runtime.symbols))
    alone = [[loss.item() for loss in runtime.network.losses([target])] for target in targets]
    together = [loss.item() for loss in runtime.network.losses(targets)]
    assert together == pytest.approx([sum(losses) for losses in zip(*alone, strict=True)], rel=1e-4)


def test_the_taggers_loss_has_its_weight(train, few):
    def first_loss(**settings):
        nlp, examples = train(reviews=few, **settings)
        return nlp.update(examples, sgd=False)["seqlab"]

    decoder = first_loss(tagger_weight=0)
    tagger = first_loss(tagger_weight=1) - decoder
    assert tagger > 0.5
    assert first_loss() == pytest.approx(decoder + 0.1 * tagger, rel=1e-4)


def test_missing_labels_are_not_taught_as_absent(train):
    nlp, _ = train()
    runtime = nlp.get_pipe("seqlab").shim.runtime
    (soup,) = runtime.speller.encode("soup")

    def targets(text, aspects, complete):
        example = make_example(nlp, Review(text, aspects, complete))
        read = runtime.speller.read([example.predicted])
        return [x[1:] for x in make_targets([get_gold(example.reference)], *read, runtime.symbols)]

    bare = make_aspect("the soup", term=(4, 8))
    implicit = make_aspect("the soup", category="food", sentiment="neutral")
    tags, both = [OUTSIDE, IGNORED], TERMS | {"implicit"}
    assert targets("the soup", [bare], frozenset()) == []
    assert targets("the soup", [bare, implicit], TERMS) == [
        ([soup, UNKNOWN, UNKNOWN, END], tags, False)
    ]
    first = [IMPLICIT, "category:food", "sentiment:neutral", SEPARATOR]
    assert targets("the soup", [bare, implicit], both) == [
        ([*first, soup, UNKNOWN, UNKNOWN, END], tags, True)
    ]
    somewhere = make_aspect("Hi there! Go away.", category="food", sentiment="neutral")
    assert targets("Hi there! Go away.", [somewhere], both) == [([NONE], [OUTSIDE] * 3, False)] * 2


def test_a_script_that_the_vocabulary_lacks_is_named(train, toy_reviews):
    russian = [Review("суп был холодный", [], TERMS)] * 5
    with pytest.raises(InputError, match=r"100% of the corpus's words in Cyrillic script.*'суп'"):
        train(reviews=toy_reviews + russian)
    assert train(reviews=toy_reviews + russian[:1])[0].get_pipe("seqlab").labels


def test_wrong_use_is_named(train, toy_reviews, tiny_backbone):
    with pytest.raises(InputError, match="has none"):
        train(reviews=[replace(review, complete=frozenset()) for review in toy_reviews])
    with pytest.raises(InputError, match="not initialised with: place, service"):
        train(labels=["food"], steps=1)
    nlp = spacy.blank("xx")
    for settings in {"keep_above": 2}, {"decode": False, "tagger_weight": 0}:
        with pytest.raises(InputError, match="give a"):
            nlp.add_pipe("xlmrsa_seqlab", config=settings)
    seqlab = nlp.add_pipe("xlmrsa_seqlab")
    with pytest.raises(InputError, match="not trained"):
        nlp("the soup")
    with pytest.raises(InputError, match="An encoder-decoder is needed"):
        seqlab.initialize(lambda: [make_example(nlp, toy_reviews[0])], backbone=str(tiny_backbone))
