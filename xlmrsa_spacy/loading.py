"""Open a bundled or a trained pipeline."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import dict_to_dot, load_config, load_model_from_path

from .errors import InputError
from .io.categories import Categories, check_categories
from .io.versions import check_pipeline_format

WEIGHTS = Path(__file__).parent / "weights"
DEFAULT_PIPELINE = "small"
_HEADERS = ("cfg", "encoder.json", "seqlab.json", "terms.json")
_WORD_LISTS = "xlmrsa_word_lists"

type WordLists = Mapping[str, Iterable[str]]


def find_pipeline(name: str | Path) -> Path:
    """The folder of a bundled pipeline's name, or of a path to a trained one."""
    bundled = sorted(config.parent.name for config in WEIGHTS.glob("*/config.cfg"))
    folder = WEIGHTS / name if name in bundled else Path(name)
    if not (folder / "config.cfg").is_file():
        problem = "it has no config.cfg" if folder.is_dir() else "there is no such folder"
        names = f"a bundled pipeline ({', '.join(bundled)}) or " if isinstance(name, str) else ""
        raise InputError(
            f"Cannot load the pipeline '{name}': {problem}. Give {names}a folder that "
            "`spacy train` wrote, such as model-best."
        )
    return folder


def load(
    name: str | Path = DEFAULT_PIPELINE,
    *,
    categories: Categories | None = None,
    terms: WordLists | None = None,
    **overrides: Any,
) -> Language:
    """Load a bundled pipeline by name, or a trained one from its folder.

    categories: Your own, in place of the pipeline's: names, or each name with a list of
        descriptions or example sentences.
    terms: Word lists by category. Only these terms are rated.
    overrides: The keyword arguments of `spacy.load`, such as `disable` and `config`.
    """
    folder = find_pipeline(name)
    categories = None if categories is None else check_categories(categories)
    check_pipeline(name, categories=categories, terms=terms)
    if terms is not None:
        raters = _named(folder, "xlmrsa", "xlmrsa_aspect_extractor")
        overrides["config"] = dict_to_dot(overrides.get("config", {}), for_overrides=True) | {
            f"components.{rater}.aspects_from": _WORD_LISTS for rater in raters
        }
    with _explaining(folder):
        nlp = load_model_from_path(folder, **overrides)
    if categories:
        use_categories(nlp, categories)
    if terms is not None:
        if _WORD_LISTS in nlp.component_names:
            nlp.remove_pipe(_WORD_LISTS)
        settings = {"spans_key": _WORD_LISTS}
        rules: Any = nlp.add_pipe("xlmrsa_aspect_rules", _WORD_LISTS, first=True, config=settings)
        rules.add_terms(terms)
    return nlp


def check_pipeline(name: str | Path, *, categories: object, terms: object) -> None:
    """Raise if the pipeline cannot take these, before gigabytes are loaded or a cluster starts."""
    folder = find_pipeline(name)
    if categories is not None and terms is not None:
        raise InputError(
            "Give categories or terms, not both: a listed term has the category of its list."
        )
    if categories is not None and not has_topic_head(name):
        raise no_topic_head(f"The pipeline '{name}'")
    if terms is not None and not _named(folder, "xlmrsa", "xlmrsa_aspect_extractor"):
        raise InputError(f"The pipeline '{name}' has no extractor, so it cannot rate given terms.")


def has_topic_head(name: str | Path) -> bool:
    """By the pipeline's config, so nothing is loaded."""
    return bool(_named(find_pipeline(name), "xlmrsa", "xlmrsa_categorizer"))


def use_categories(nlp: Language, categories: Categories | None) -> None:
    """Give them to the pipeline's `xlmrsa_categorizer`, or to the one inside its `xlmrsa`."""
    heads = [own for _, own in nlp.pipeline if hasattr(own, "set_categories")]
    if categories is not None and not heads:
        raise no_topic_head()
    for head in heads:
        head.set_categories(categories)


def no_topic_head(pipeline: str = "The pipeline") -> InputError:
    return InputError(
        f"{pipeline} has no topic head (an enabled `xlmrsa_categorizer`), which your own "
        "categories and topics need. `large` has none, nor has a pipeline saved by release 0.1. "
        "Use `small`, or give word lists as `terms`."
    )


def _named(folder: Path, *factories: str) -> list[str]:
    """The names of a saved pipeline's components from these factories."""
    with _explaining(folder):
        components = load_config(folder / "config.cfg")["components"]
    return [key for key, own in components.items() if own.get("factory") in factories]


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError, ImportError:
        raise
    except Exception as error:
        _check_formats(folder)
        raise InputError(
            f"Cannot load the pipeline in {folder}: a file there is missing or damaged, or a "
            f"setting is wrong ({type(error).__name__}: {error})"
        ) from error


def load_heads(name: str | Path) -> Language:
    """A pipeline without its `xlmrsa_encoder`, which may take gigabytes."""
    return load(name, exclude=_named(find_pipeline(name), "xlmrsa_encoder"))


def _check_formats(folder: Path) -> None:
    """A later release's config may fail before any component has read its own version."""
    for file in (file for name in _HEADERS for file in folder.glob(f"*/{name}")):
        with suppress(json.JSONDecodeError, UnicodeError):
            check_pipeline_format(json.loads(file.read_bytes()))


def component_names(nlp: Language, *kinds: type) -> list[str]:
    """The names of the enabled components of these classes."""
    return [name for name, component in nlp.pipeline if isinstance(component, kinds)]


def find_component[Component](nlp: Language, kind: type[Component]) -> Component:
    """The pipeline's first component of this class."""
    for _, component in nlp.components:
        if isinstance(component, kind):
            return component
    raise InputError(f"The pipeline has no {kind.__name__}, only {', '.join(nlp.component_names)}.")
