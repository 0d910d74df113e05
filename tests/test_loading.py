import json
import shutil

import pytest
import spacy
from spacy.tokens import Doc

import xlmrsa_spacy
from xlmrsa_spacy.errors import InputError, MissingExtraError, require_extra
from xlmrsa_spacy.extensions import register_extensions
from xlmrsa_spacy.loading import WEIGHTS

SMALL = WEIGHTS / "small"
FILES = [
    "config.cfg",
    "meta.json",
    "encoder/encoder.json",
    "encoder/sentencepiece.model.gz",
    "encoder/pieces.safetensors",
    "encoder/body.safetensors",
    "encoder/graph.onnx",
    "extractor/model",
    "sentiment/cfg",
]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SMALL, tmp_path / "model")


def test_spacy_load_passes_its_arguments():
    nlp = spacy.load("xlmrsa_spacy", exclude=["language"], config={"nlp.batch_size": 7})
    assert "language" not in nlp.component_names
    assert nlp.batch_size == 7


def test_a_missing_folder(tmp_path):
    with pytest.raises(InputError, match=r"no such folder.*small"):
        xlmrsa_spacy.load(str(tmp_path / "nowhere"))
    with pytest.raises(InputError, match=r"no config\.cfg"):
        xlmrsa_spacy.load(tmp_path)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("fault", ["missing", "cut short"])
def test_a_damaged_folder(copy, name, fault):
    file = copy / name
    if fault == "missing":
        file.unlink()
    else:
        content = file.read_bytes()
        # A config that is cut between two settings is still a config.
        end = content.index(b"components.sentiment") if name == "config.cfg" else len(content) // 2
        file.write_bytes(content[:end])
    with pytest.raises(InputError, match="Cannot load the pipeline") as raised:
        xlmrsa_spacy.load(copy)
    assert str(copy) in str(raised.value)


def test_a_newer_format_is_refused_by_name(copy):
    file = copy / "encoder" / "encoder.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="format version 99"):
        xlmrsa_spacy.load(copy)


@pytest.mark.parametrize(("name", "limit"), [("small", 45e6), ("large", 15e6)])
def test_size_limits(name, limit):
    sizes = [file.stat().st_size for file in (WEIGHTS / name).rglob("*") if file.is_file()]
    assert max(sizes) <= 25e6
    assert sum(sizes) <= limit


def test_a_missing_extra_names_its_install_command():
    with pytest.raises(
        MissingExtraError, match=r'absent_module.*pip install "xlmrsa_spacy\[train\]"'
    ):
        require_extra("train", "json", "absent_module", feature="Training")


def test_a_foreign_extension_is_not_replaced():
    register_extensions()
    Doc.set_extension("culture", default="theirs", force=True)
    try:
        with pytest.raises(InputError, match=r"Doc\._\.culture"):
            spacy.blank("en").add_pipe("xlmrsa")
        assert spacy.blank("en")("text")._.culture == "theirs"
    finally:
        Doc.remove_extension("culture")
        register_extensions()


def test_reading_an_extension_writes_nothing():
    register_extensions()
    doc = spacy.blank("en")("text")
    assert (doc._.aspect_sentiment, doc._.category_sentiment, doc._.culture) == ([], {}, None)
    assert doc.user_data == {}
