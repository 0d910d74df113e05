import json
import runpy
from pathlib import Path

import pytest
import spacy.lang
import srsly
from tokenizers import Tokenizer, normalizers
from tokenizers.models import WordPiece

from xlmrsa_spacy.errors import InputError
from xlmrsa_spacy.loading import WEIGHTS
from xlmrsa_spacy.models.encoder.piece_tokenizers import (
    HuggingFaceTokenizer,
    SentencePieceTokenizer,
    to_sentencepiece,
)
from xlmrsa_spacy.models.encoder.pretrained import fetch_tokenizer
from xlmrsa_spacy.text.plain import plain

ODD = ["", "房间很 𓀀𓀀 x", "good 👍🏽 👨‍👩‍👧 ★★★", "a\ufffd b \ufffd c", "می\u200cخواهم"]


@pytest.fixture(scope="module")
def xlm_r():
    base = srsly.read_json(WEIGHTS / "large/encoder/encoder.json")["base"]
    try:
        return HuggingFaceTokenizer(fetch_tokenizer(base["name"], base["revision"]))
    except InputError:
        pytest.skip("XLM-R's tokenizer cannot be downloaded")


def test_small_has_the_ids_and_offsets_of_xlm_r_in_every_script(small, xlm_r, root):
    files = sorted(Path(spacy.lang.__file__).parent.glob("*/examples.py"))
    assert len(files) > 50
    texts = [text for file in files for text in runpy.run_path(file)["sentences"]]
    texts += [case["text"] for case in srsly.read_jsonl(root / "tests/cases/everyday.jsonl")]
    tokenizer = small.get_pipe("encoder").shim.tokenizer
    assert isinstance(tokenizer, SentencePieceTokenizer)
    for text in (plain(text).text for text in texts + ODD):
        assert tokenizer.encode(text) == xlm_r.encode(text), text


def test_the_name_of_a_special_piece_is_read_as_text(small):
    shim = small.get_pipe("encoder").shim
    assert not {*shim.tokenizer.encode("<s> a </s>")[0]} & {*shim.initial.special_ids}


def test_a_converted_tokenizer_splits_other_texts_alike(tiny_backbone):
    content = (tiny_backbone / "tokenizer.json").read_bytes()
    converted = SentencePieceTokenizer(to_sentencepiece(content, ["the soup was great."]))
    text = "a lovely terrace, ÉÉ waiters!"
    assert converted.encode(text) == HuggingFaceTokenizer.from_json(content).encode(text)


def test_a_tokenizer_that_sentencepiece_cannot_match_is_not_converted(tiny_backbone):
    content = (tiny_backbone / "tokenizer.json").read_bytes()
    lowering = Tokenizer.from_buffer(content)
    lowering.normalizer = normalizers.Lowercase()
    unmarked = json.dumps(json.loads(content) | {"pre_tokenizer": {"type": "Whitespace"}})
    bert = Tokenizer(WordPiece({"[UNK]": 0, "soup": 1}))
    for other in lowering.to_str(), unmarked, bert.to_str():
        assert to_sentencepiece(other.encode(), ["the soup"]) is None
    assert to_sentencepiece(content, []) is None
