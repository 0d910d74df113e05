"""Save results as they come, so that an interrupted job resumes.

A checkpoint is a private folder with a file for each chunk of requests. The file's name is a hash
of the chunk and of the pipeline, so it can only be found for the same work. Resuming between
chunks gives the pipeline the same batches as an unbroken run, and so the same numbers.

No word of a review and no cell is saved: they are put back from the request.
"""

import gzip
import hashlib
import json
import shutil
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, cast

from ..io.atomic import whole_file
from ..io.versions import RESULTS_FORMAT
from ..loading import find_pipeline
from .results import Analyzer, Request, Result, chunk_requests

_SPANS = {
    "term": ("start_char", "end_char"),
    "opinion": ("opinion_start_char", "opinion_end_char"),
}
_AS_REQUESTED = True


class Checkpoint:
    """The results so far of the job that writes `output`."""

    def __init__(self, output: Path) -> None:
        target = output.resolve()
        self.folder = target.with_name(f".{target.name}.checkpoint")

    def analyze(
        self,
        requests: Iterable[Request],
        *,
        analyzer: Analyzer,
        fingerprint: str,
        on_resume: Callable[[int], None],
    ) -> Iterator[Result]:
        """The saved results up to the first chunk that has none, and then the analyzer's.

        fingerprint: All that the results depend on, besides the requests.
        on_resume: Is told how many results were saved ones, if any were.
        """
        chunks = ((self._file(chunk, fingerprint), chunk) for chunk in chunk_requests(requests))
        reused, unsaved = 0, []
        for file, chunk in chunks:
            if not (lines := _read(file)):
                unsaved.append((file, chunk))
                break
            reused += len(chunk)
            yield from map(_restore, lines, chunk, strict=True)
        if reused:
            on_resume(reused)
        if unsaved:
            yield from self._analyze_and_save(chain(unsaved, chunks), analyzer)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _file(self, chunk: list[Request], fingerprint: str) -> Path:
        digest = hashlib.sha256(json.dumps([fingerprint, chunk]).encode()).hexdigest()
        return self.folder / f"{digest}.jsonl.gz"

    def _analyze_and_save(
        self, chunks: Iterable[tuple[Path, list[Request]]], analyzer: Analyzer
    ) -> Iterator[Result]:
        # An analyzer may read far ahead, so the texts are not held here.
        pending: deque[tuple[Path, list[str | None]]] = deque()

        def requests() -> Iterator[Request]:
            for file, chunk in chunks:
                pending.append((file, [request.culture for request in chunk]))
                yield from chunk

        lines: list[str] = []
        for result in analyzer(requests()):
            file, cultures = pending[0]
            lines.append(_without_input(result, cultures[len(lines)]))
            if len(lines) == len(cultures):
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with whole_file(file) as saved:
                    saved.write(gzip.compress("\n".join(lines).encode(), compresslevel=1))
                pending.popleft()
                lines.clear()
            yield result


def pipeline_fingerprint(pipeline: str | Path, *, settings: object) -> str:
    """It changes with the release, the settings, and whenever a file of the pipeline is written."""
    folder = find_pipeline(pipeline).resolve()
    statuses = ((path, path.stat()) for path in sorted(folder.rglob("*")) if path.is_file())
    files = [(str(path), status.st_size, status.st_mtime_ns) for path, status in statuses]
    return json.dumps([version("xlmrsa_spacy"), RESULTS_FORMAT, settings, files])


def _read(file: Path) -> list[bytes]:
    """A damaged file is as good as none."""
    try:
        return gzip.decompress(file.read_bytes()).splitlines()
    except FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error:
        return []


def _without_input(result: Result, culture: str | None) -> str:
    def blanked(record: Any) -> Any:
        given = culture and record and record["culture"] == culture
        return record | {"culture": _AS_REQUESTED} if given else record

    aspects = [{**aspect, "term": None, "opinion": None} for aspect in result["aspect_sentiment"]]
    shift = blanked(result["culture_shift"])
    return json.dumps(blanked(result) | {"aspect_sentiment": aspects, "culture_shift": shift})


def _restore(line: bytes, request: Request) -> Result:
    result = json.loads(line)
    for aspect in result["aspect_sentiment"]:
        for name, (start, end) in _SPANS.items():
            if aspect[start] is not None:
                aspect[name] = request.text[aspect[start] : aspect[end]]
    for record in result, result["culture_shift"]:
        if record and record["culture"] is _AS_REQUESTED:
            record["culture"] = request.culture
    return cast(Result, result)
