"""From labelled files to a saved, quantised pipeline and its scores before and after."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..errors import InputError, require_extra
from ..evaluation.aspects import Results
from ..evaluation.prediction import predict
from ..gold import Review, set_gold
from ..io.categories import OTHER, name_key
from ..loading import (
    DEFAULT_PIPELINE,
    component_names,
    find_component,
    find_pipeline,
    load,
    use_categories,
)
from ..models.backend.seeding import seeded
from ..pipeline.encoder import Encoder
from ..pipeline.extractor import AspectExtractor
from ..pipeline.fallback import Fallback
from ..training.finalize import can_quantize, quantize_encoder, remove_distillers
from ..training.frozen import encode
from ..training.saving import save_pipeline
from . import DEV_SHARE
from .categories import (
    category_names,
    choose_labels,
    fit_categories,
    resize_heads,
    respell,
    topic_head,
)
from .comparison import GENERAL, OWN, ScoreChange, compare_results, conclude, triplet_f1
from .general import held_out_reviews, rehearsal_reviews
from .labels import Labels, read_reviews, split_reviews
from .rehearsal import (
    Progress,
    default_steps,
    make_teacher,
    rehearsed_texts,
    train_with_rehearsal,
)

# Of the user's texts, and of general ones, for measuring the range of activations.
_QUANTIZATION_TEXTS = 100


@dataclass(frozen=True)
class FinetuneResult:
    """What fine-tuning did.

    categories: All that the new pipeline gives.
    scores: F1 before and after, on the held-out texts and on general reviews.
    conclusion: What those mean, in words.
    """

    trained_texts: int
    steps: int
    categories: list[str]
    scores: list[ScoreChange]
    conclusion: str


def finetune(
    labels: Labels,
    output: str | Path,
    *,
    pipeline: str | Path = DEFAULT_PIPELINE,
    replace_categories: bool = False,
    dev_share: float = DEV_SHARE,
    steps: int | None = None,
    seed: int = 0,
    overwrite: bool = False,
    progress: Progress = lambda *_: None,
) -> FinetuneResult:
    """Fine-tune `pipeline` on `labels`, and save the result in the folder `output`.

    labels: A file or files that `xlmrsa convert` reads or writes, or `Review`s.
    replace_categories: Give only the labels' categories and `other`. By default they are added.
    dev_share: The share of texts that are held out. They are scored, and choose nothing.
    steps: By default, they grow with the number of texts.
    overwrite: Write into a folder that is not empty.
    progress: Is told what is being done, how many steps are over, and of how many.
    """
    require_extra("train", "torch", "transformers", "onnx", "onnxscript", feature="Fine-tuning")
    _check_output(Path(output), pipeline, overwrite=overwrite)
    if steps is not None and steps < 1:
        raise InputError(f"steps is {steps}; give a positive number.")
    reviews = read_reviews(labels)
    nlp = load(pipeline)
    # It raises for an encoder of spacy-transformers, before any work is done.
    find_component(nlp, Encoder)
    remove_distillers(nlp)
    known = find_component(nlp, AspectExtractor).labels
    reviews = reviews if replace_categories else respell(reviews, known)
    train, held_out = split_reviews(reviews, dev_share, seed=seed)
    names = category_names(reviews)
    categories = choose_labels(known, names, replacing=replace_categories)
    new = [name for name in names if name not in known]
    steps = steps or default_steps(len(train))

    progress("Scoring the starting pipeline", 0, steps)
    general, rehearsal = held_out_reviews(), rehearsal_reviews()[: rehearsed_texts(steps)]
    baselines = [_analyze(nlp, held_out)]
    if names:
        # Names that were saved with the pipeline would override the categories that it learns.
        use_categories(nlp, None)
        baselines.append(_analyze_by_name(nlp, held_out, names) if new else _analyze(nlp, held_out))
    # A gain counts only over the best that the user has without training.
    own_before = max(baselines, key=triplet_f1)
    general_before = _analyze(nlp, general)

    with seeded(seed):
        own = [
            Example(doc, set_gold(nlp.make_doc(review.text), review))
            for doc, review in zip(encode(nlp, train), train, strict=True)
        ]
        # A fallback's category is a guess, which must not become a label.
        with nlp.select_pipes(disable=component_names(nlp, Fallback)):
            docs = encode(nlp, rehearsal)
        resize_heads(nlp, pipeline, categories, own)
        teacher = make_teacher(nlp, pipeline, without=new)
        if new or replace_categories:
            fit_categories(nlp, known, names, own=own, general=docs)
        if replace_categories:
            # Only the fitted head knows which general aspects are `other`.
            teacher = make_teacher(nlp, pipeline, without=[])
        train_with_rehearsal(nlp, teacher, own, docs, steps=steps, seed=seed, progress=progress)

    progress("Quantising and scoring", steps, steps)
    if can_quantize(nlp):
        quantize_encoder(nlp, train[:_QUANTIZATION_TEXTS] + rehearsal[:_QUANTIZATION_TEXTS])
    nlp.meta.pop("performance", None)
    save_pipeline(nlp, Path(output))
    bundled = not replace_categories and set(category_names(general)) <= set(known)
    scores = [
        *compare_results(OWN, own_before, _analyze(nlp, held_out), categories=bool(names)),
        *compare_results(GENERAL, general_before, _analyze(nlp, general), categories=bundled),
    ]
    return FinetuneResult(len(train), steps, categories, scores, conclude(scores))


def _check_output(output: Path, pipeline: str | Path, *, overwrite: bool) -> None:
    if output.resolve() == find_pipeline(pipeline).resolve():
        raise InputError(f"{output} is the starting pipeline, which would be lost. Name another.")
    if output.is_file():
        raise InputError(f"{output} is a file. Name a folder for the new pipeline.")
    if any(output.glob("*")) and not overwrite:
        raise InputError(f"{output} is not empty. Name a new folder, or pass overwrite=True.")


def _analyze(nlp: Language, reviews: Sequence[Review]) -> Results:
    return [(review, doc._.aspect_sentiment) for review, doc in predict(nlp, reviews)]


def _analyze_by_name(nlp: Language, reviews: Sequence[Review], names: list[str]) -> Results:
    """What the user gets by giving the pipeline the names of the categories."""
    readable = {name_key(name): name for name in names if any(map(str.isalpha, name))}
    if topic_head(nlp) and readable.keys() - {OTHER}:
        use_categories(nlp, readable.values())
    results = _analyze(nlp, reviews)
    use_categories(nlp, None)
    return results
