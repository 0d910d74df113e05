"""The user's own categories: checking them, and the TOML file that holds them."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError

type Categories = Iterable[str] | Mapping[str, Iterable[str]]
"""Names, or each name with a list of descriptions or example sentences."""

OTHER = "other"

_EXPECTED = (
    'Give names, such as ["login", "ads"], or a list of examples for each name, such as '
    '{"login": [], "ads": ["too many adverts"]}.'
)
_EXPECTED_LINES = 'Write a line for each category, such as: ads = ["adverts", "pop-ups"]'
_HEADER = "# From `xlmrsa topics`. Edit it, and pass it to --categories.\n# Checksum: {}\n"


def name_words(name: str) -> str:
    """A name as it is read: "battery_life" and "battery-life" are "battery life"."""
    return " ".join(re.sub(r"[_-]", " ", name).split())


def name_key(name: str) -> str:
    """What the spellings of one name have in common."""
    return name_words(name).casefold()


def is_other(name: str) -> bool:
    return name_key(name) == OTHER


def check_categories(categories: Categories, *, expected: str = _EXPECTED) -> dict[str, list[str]]:
    """Each name with its examples."""
    if isinstance(categories, str | bytes) or not isinstance(categories, Iterable):
        raise InputError(f"The categories are {categories!r}, not a list. {expected}")
    pairs = (
        categories.items()
        if isinstance(categories, Mapping)
        else ((name, ()) for name in categories)
    )
    checked: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for name, examples in pairs:
        if not _has_letter(name):
            raise InputError(f"{name!r} is not the name of a category: it has no word. {expected}")
        if (key := name_key(name)) in spellings:
            first = "" if spellings[key] == name else f", first as {spellings[key]!r}"
            raise InputError(f"The category {name!r} is listed twice{first}. Keep one.")
        spellings[key] = name
        if isinstance(examples, str | Mapping) or not isinstance(examples, Iterable):
            raise InputError(f"The category {name!r} has {examples!r}, not a list. {expected}")
        checked[name] = list(examples)
        for example in checked[name]:
            if not _has_letter(example):
                raise InputError(f"The category {name!r} lists {example!r}, not words. {expected}")
    if not spellings.keys() - {OTHER}:
        problem = f"has only '{OTHER}', which takes what fits no name" if checked else "is empty"
        raise InputError(f"The list of categories {problem}. {expected}")
    return checked


def _has_letter(text: object) -> bool:
    return isinstance(text, str) and any(map(str.isalpha, text))


def read_lists(path: Path) -> dict[str, list[str]]:
    """A TOML file in which each key is a category, and each value a list of strings."""
    try:
        lists = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except FileNotFoundError as error:
        raise InputError(f"There is no file {str(path)!r}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8, as TOML must be. Save it so.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. {_EXPECTED_LINES}. Give each name once, in "
            "quotes if it has a space or a letter outside A to Z."
        ) from error
    if not lists:
        raise InputError(f"{path} has no category. {_EXPECTED_LINES}")
    for name, listed in lists.items():
        if not (isinstance(listed, list) and all(isinstance(text, str) for text in listed)):
            raise InputError(f"In {path}, {name!r} is not a list of strings. {_EXPECTED_LINES}")
    return lists


def read_categories(path: Path) -> dict[str, list[str]]:
    """The categories of a TOML file, each with its examples."""
    lists = read_lists(path)
    try:
        return check_categories(lists, expected=_EXPECTED_LINES)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def categories_toml(categories: Mapping[str, list[str]]) -> bytes:
    """A file for `read_categories`. Its checksum tells whether it has been edited since."""
    import tomlkit

    return _with_header(tomlkit.dumps(categories).encode())


def is_unedited(path: Path) -> bool:
    content = path.read_bytes()
    return content == _with_header(content.split(b"\n", _HEADER.count("\n"))[-1])


def _with_header(body: bytes) -> bytes:
    return _HEADER.format(hashlib.sha256(body).hexdigest()[:16]).encode() + body
