"""The JSON files that the benchmarks wrote."""

import json
from pathlib import Path
from typing import Any


class Results:
    """`results("accuracy", "sets")` is the key `sets` of accuracy.json. The file must exist."""

    def __init__(self, folder: Path) -> None:
        self.files = {
            file.stem: json.loads(file.read_text(encoding="utf-8"))
            for file in folder.glob("*.json")
        }

    def __call__(self, file: str, *keys: str) -> Any:
        return lookup(self.files[file], *keys)


def lookup(data: Any, *keys: str) -> Any:
    """A nested value, or None if it was not measured."""
    for key in keys:
        data = (data or {}).get(key)
    return data
