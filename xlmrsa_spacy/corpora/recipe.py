"""A recipe: the TOML file that says which public files make which training and test sets."""

import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..gold import Kind

Role = Literal["train", "dev", "test", "reserved", "translations"]
ROLES: tuple[Role, ...] = ("train", "dev", "test", "reserved", "translations")


class Source(BaseModel):
    """One corpus in one language. projects/bundled/README.md explains each setting."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(pattern=r"^\w[\w.-]*$")
    format: str
    options: dict[str, Any] = {}
    language: str | None = None
    domain: str | None = None
    train: list[str] = []
    dev: list[str] = []
    test: list[str] = []
    reserved: list[str] = []
    translations: list[str] = []
    needs: list[str] = []
    local: bool = False
    parallel: str | None = None
    dev_share: float = Field(default=0, ge=0, lt=1)
    test_share: float = Field(default=0, ge=0, lt=1)
    dev_limit: int | None = Field(default=None, gt=0)
    incomplete: frozenset[Kind] = frozenset()
    drop_unlabelled: bool = False
    drop_copies: bool = False
    drop_respelled: str | None = None
    trim_articles: bool = False
    implicit_pronouns: bool = False

    def files(self) -> Iterator[tuple[Role, str]]:
        """Each file's role, and its path in the assets folder or, if `local`, the recipe's."""
        return ((role, name) for role in ROLES for name in getattr(self, role))

    def assets(self) -> list[str]:
        """The files that the manifest must list."""
        return self.needs if self.local else [*(name for _, name in self.files()), *self.needs]


class Recipe(BaseModel):
    """The sources, with their patterns expanded, and the files that go with them."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    folder: Path
    manifest: Path
    categories: dict[str, list[str]]
    seed: int = 0
    sources: list[Source] = Field(min_length=1)


def read_recipe(path: Path) -> Recipe:
    """Read a recipe. The manifest and the categories file are named relative to it."""
    settings = read_toml(path)
    try:
        lists = settings.pop("lists", {})
        tables = settings.pop("source")
        settings["sources"] = [source for table in tables for source in _expand(table, lists)]
        settings["manifest"] = path.parent / settings["manifest"]
        settings["categories"] = read_toml(path.parent / settings["categories"])
        return Recipe(folder=path.parent, **settings)
    except KeyError as error:
        raise InputError(f"{path}: {error} is needed, but is not set.") from error
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{path}: {'.'.join(map(str, problem['loc']))} is {problem['input']!r:.80}. "
            f"{problem['msg']}."
        ) from error
    except InputError:
        raise
    except (TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path} is not laid out as a recipe: {error}.") from error


def _expand(table: dict[str, Any], lists: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    """A source for every combination of the values under `each`.

    A value is a string for the setting that it is listed under, or a table of several settings.
    """
    axes = [
        [
            value if isinstance(value, dict) else {setting: value}
            for value in (lists[values] if isinstance(values, str) else values)
        ]
        for setting, values in table.pop("each", {}).items()
    ]
    for choices in product(*axes):
        source = table | {key: value for choice in choices for key, value in choice.items()}
        for key in source.keys() & {"name", "parallel"}:
            source[key] = source[key].format_map(source)
        for role in source.keys() & set(ROLES):
            names = [source[role]] if isinstance(source[role], str) else source[role]
            source[role] = [name.format_map(source) for name in names]
        yield source


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
