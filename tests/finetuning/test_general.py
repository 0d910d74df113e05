import runpy

import srsly

from xlmrsa_spacy.finetuning.general import held_out_reviews, rehearsal_reviews


def test_the_shipped_texts_are_the_sample_of_the_projects_labels(root):
    for path, rows in runpy.run_path(root / "projects/finetune/sample.py")["draw"]().items():
        assert list(srsly.read_gzip_jsonl(path)) == rows, "Run projects/finetune/sample.py."


def test_no_text_that_is_scored_is_rehearsed():
    held_out = held_out_reviews()
    assert all("terms" in review.complete for review in held_out)
    assert len({review.language for review in held_out}) > 15
    assert {own.text for own in held_out}.isdisjoint(own.text for own in rehearsal_reviews())
