"""What earlier releases saved still opens, and what a later one saves is refused by name."""

import gzip
import json
import shutil
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import xlmrsa_spacy
from xlmrsa_spacy import gold
from xlmrsa_spacy.analysis import schema, writers
from xlmrsa_spacy.analysis.inputs import Reviews
from xlmrsa_spacy.analysis.results import Request, analyze_texts
from xlmrsa_spacy.baselines.model import MODEL_FORMAT
from xlmrsa_spacy.corpora.docbin import read_corpus
from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.io.versions import PIPELINE_FORMAT
from xlmrsa_spacy.training.teaching import read_taught, text_key

FOLDERS = sorted((Path(__file__).parent / "samples").glob("format-*"))
# How far a confidence may move. The adapter and SeqLab run in bfloat16 where the processor has it.
TOLERANCES = {
    "int8": 0.01,
    "float": 0.001,
    "host": 0.001,
    "adapter": 0.02,
    "seqlab": 0.02,
    "classifier": 0.001,
}
RESULTS = ["results.jsonl", "results.csv", "results.xlsx", "results.parquet", "results.spacy"]
WHOLE_RESULTS = ["results.jsonl", "results.spacy"]
LATER_KEYS = {"format-1": {"score"}}


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def expected(request, tmp_path, monkeypatch):
    """What the samples gave when they were saved. The test runs in a copy of their folder."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "samples"))
    saved = json.loads(Path("expected.json").read_text(encoding="utf-8"))
    return saved | {"later_keys": LATER_KEYS.get(request.param.name, set())}


def as_saved(value, expected):
    """The value without the keys that records have gained since these samples were saved."""
    later = expected["later_keys"]
    return json.loads(
        json.dumps(value, default=sorted),
        object_hook=lambda record: {k: v for k, v in record.items() if k not in later},
    )


def about(value, tolerance):
    """Equal to the same nested value, with each float within `tolerance`."""
    if isinstance(value, dict):
        return {key: about(item, tolerance) for key, item in value.items()}
    if isinstance(value, list):
        return [about(item, tolerance) for item in value]
    return pytest.approx(value, abs=tolerance) if isinstance(value, float) else value


@pytest.mark.parametrize("name", TOLERANCES)
def test_a_pipeline_gives_its_results_and_can_be_saved_again(expected, name):
    requests = [Request(*request) for request in expected["requests"]]
    wanted = about(expected["pipelines"][name], TOLERANCES[name])
    nlp = spacy.load(name)
    assert as_saved(list(analyze_texts(nlp, requests)), expected) == wanted
    nlp.to_disk("again")
    assert as_saved(list(analyze_texts(spacy.load("again"), requests)), expected) == wanted


@pytest.mark.parametrize(("name", "error"), [("int8", 0.02), ("float", 1e-4), ("adapter", 0.03)])
def test_an_encoder_gives_its_vectors(expected, name, error):
    """The heads are so sure of their few sentences that they would hide a small change."""
    nlp, wanted = spacy.load(name), np.array(expected["vectors"][name])
    (vectors,) = nlp.get_pipe("encoder").predict([nlp.make_doc(expected["encoded"])])
    assert np.linalg.norm(vectors - wanted) < error * np.linalg.norm(wanted)


@pytest.mark.parametrize(
    "header",
    [
        "int8/encoder/encoder.json",
        "int8/extractor/cfg",
        "int8/sentiment/cfg",
        "int8/culture/cfg",
        "float/encoder/encoder.json",
        "adapter/encoder/encoder.json",
        "seqlab/seqlab/seqlab.json",
        "host/xlmrsa_aspect_rules/terms.json",
        "host/xlmrsa/encoder/encoder.json",
        "classifier/classifier/model.json",
    ],
)
def test_a_newer_component_is_refused_before_its_weights_are_read(expected, header):
    header = Path(header)
    assert "format" in srsly.read_json(header)
    for file in header.parent.iterdir():
        file.write_bytes(b"something new")
    srsly.write_json(header, {"format": 99})
    with pytest.raises(InputError, match=r"^The \w+ has format version 99.*Upgrade"):
        xlmrsa_spacy.load(header.parts[0])


def test_a_newer_pipeline_is_refused_though_its_config_is_unknown(expected):
    config = Path("float/config.cfg")
    config.write_text(config.read_text().replace("xlmrsa.Sentiment.v1", "xlmrsa.Sentiment.v99"))
    srsly.write_json("float/sentiment/cfg", {"format": 99})
    with pytest.raises(InputError, match=r"^The pipeline has format version 99.*Upgrade"):
        xlmrsa_spacy.load("float")


def test_a_newer_head_is_refused_as_bytes(expected):
    newer = spacy.load("float")
    newer.get_pipe("sentiment").cfg["format"] = 99
    with pytest.raises(InputError, match="pipeline has format version 99"):
        spacy.load("float").from_bytes(newer.to_bytes())


def test_a_teachers_vectors_are_read_back_and_newer_ones_refused(expected):
    vectors = read_taught(Path("taught"))[text_key(expected["encoded"])].vectors
    np.testing.assert_allclose(vectors, expected["vectors"]["float"], atol=0.01)
    srsly.write_json("taught/taught.json", {"format": 99})
    with pytest.raises(InputError, match="vectors has format version 99"):
        read_taught(Path("taught"))


def test_a_corpus_gives_its_reviews(expected):
    reviews = list(read_corpus("corpus.spacy"))
    assert as_saved([asdict(review) for review in reviews], expected) == expected["corpus"]
    assert {aspect["score"] for review in reviews for aspect in review.aspects} == {None}


def test_a_newer_corpus_is_refused(expected):
    docs = list(DocBin().from_disk("corpus.spacy").get_docs(Vocab()))
    docs[-1].user_data["xlmrsa_gold"] = {"format": 99}
    DocBin(docs=docs, store_user_data=True).to_disk("corpus.spacy")
    with pytest.raises(InputError, match=r"corpus\.spacy: The corpus has format version 99"):
        list(read_corpus("corpus.spacy"))


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_read_back(expected, name):
    entries = [[entry.cells, entry.text, entry.result] for entry in Reviews([Path(name)])]
    entries, analysed = as_saved(entries, expected), expected["pipelines"]["int8"]
    wanted = expected["results"][name]
    if name in WHOLE_RESULTS:
        # The first release saved the culture shift, and left it out when it read the file back.
        wanted = [[*entry[:2], result] for entry, result in zip(wanted, analysed, strict=True)]
    assert entries == wanted
    aspects = [result["aspect_sentiment"] for result in analysed]
    assert [result["aspect_sentiment"] for _, _, result in entries] == aspects


@pytest.mark.parametrize("name", RESULTS)
def test_the_first_results_have_a_score_only_where_it_can_be_derived(name):
    result = next(iter(Reviews([FOLDERS[0] / name]))).result
    records = [*result["aspect_sentiment"], *result["category_sentiment"].values()]
    assert [record["score"] for record in records] == [None] * 4
    assert result["overall_sentiment"]["score"] == (-0.9976 if name in WHOLE_RESULTS else None)


@pytest.mark.parametrize("name", RESULTS)
def test_newer_results_are_refused(expected, name, monkeypatch):
    reviews, newer = Reviews([Path(name)]), Path(f"newer-{name}")
    analyzed = [(entry, entry.result) for entry in reviews]
    with monkeypatch.context() as patch, newer.open("wb") as file:
        patch.setattr(schema, "RESULTS_FORMAT", 99)
        writers.find_writer(newer).write(analyzed, reviews.columns, file)
    with pytest.raises(InputError, match=rf"{newer}.*xlmrsa_format is '99'.*upgrade"):
        Reviews([newer])


def test_the_last_samples_are_of_todays_formats():
    last = FOLDERS[-1]
    doc = next(DocBin().from_disk(last / "corpus.spacy").get_docs(Vocab()))
    assert doc.user_data["xlmrsa_gold"]["format"] == gold.CORPUS_FORMAT
    assert srsly.read_json(last / "int8/encoder/encoder.json")["format"] == PIPELINE_FORMAT
    assert srsly.read_json(last / "classifier/classifier/model.json")["format"] == MODEL_FORMAT
    assert next(srsly.read_jsonl(last / "results.jsonl"))["xlmrsa_format"] == schema.RESULTS_FORMAT
    assert {Path(name).suffix for name in RESULTS} | {".ndjson"} == set(writers._WRITERS)


def unpacked(file):
    if file.suffix == ".xlsx":
        with zipfile.ZipFile(file) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    unpack = {".gz": gzip.decompress, ".spacy": zlib.decompress}.get(file.suffix, bytes)
    return unpack(file.read_bytes())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_samples_are_small_and_name_no_folder_of_their_maker(folder, root):
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 600_000
    paths = [f"{root}/".encode(), b"/tmp/", b"/home/", b"/Users/", b"site-packages"]
    assert [file for file in files if any(path in unpacked(file) for path in paths)] == []
