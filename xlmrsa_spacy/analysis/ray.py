"""The pipeline on a Ray cluster."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import spacy

from ..errors import InputError, require_extra
from ..extensions import EXTENSIONS
from ..io.categories import Categories, check_categories
from ..io.parts import PARTS_COLUMN, format_parts, parse_parts
from ..io.rows import cell_text
from ..loading import DEFAULT_PIPELINE, WordLists, check_pipeline, find_pipeline, load
from ..pipeline.encoder import Encoder
from ..pipeline.rules import check_terms
from .results import Request, Result, analyze_texts, chunk_requests
from .schema import Entry, free_name

if TYPE_CHECKING:
    import pyarrow as pa
    from ray.data import Dataset

# A second or so of work: little to redo when a worker dies, and much more than Ray's overhead.
_BATCH_ROWS = 512


class StoredQueue:
    """Ray takes every request before it gives a result, so rows wait in its object store."""

    def __init__(self) -> None:
        self._first: deque[Entry] = deque()
        self._stored: deque[Any] = deque()
        self._last: list[Entry] = []

    def append(self, entry: Entry) -> None:
        self._last.append(entry)
        if len(self._last) == _BATCH_ROWS:
            self._store()

    def popleft(self) -> Entry:
        import ray

        if not self._first:
            if not self._stored:
                self._store()
            self._first.extend(ray.get(self._stored.popleft()))
        return self._first.popleft()

    def _store(self) -> None:
        import ray

        self._stored.append(ray.put(self._last))
        self._last = []


class _Worker:
    """One actor, with its own copy of the pipeline."""

    def __init__(
        self,
        pipeline: str | Path,
        threads: int,
        gpu: bool,
        columns: tuple[str, str | None],
        **own: Any,
    ) -> None:
        if gpu:
            spacy.require_gpu()
        self.nlp = load(pipeline, **own)
        for _, component in self.nlp.components:
            if isinstance(component, Encoder):
                component.shim.threads = threads
        self.text_column, self.context_column = columns

    def __call__(self, batch: pa.Table) -> pa.Table:
        import pyarrow as pa

        from .arrow import arrow_type

        texts = _strings(batch, self.text_column)
        cultures = (
            _strings(batch, self.context_column) if self.context_column else [""] * len(texts)
        )
        sent = (
            _strings(batch, PARTS_COLUMN)
            if PARTS_COLUMN in batch.column_names
            else [""] * len(texts)
        )
        parts = map(parse_parts, sent)
        results = pa.array(
            analyze_texts(self.nlp, map(Request, texts, cultures, parts, strict=True)),
            arrow_type(Result),
        )
        own = batch.column_names
        batch = batch.rename_columns([free_name(n, own) if n in EXTENSIONS else n for n in own])
        for field, column in zip(results.type, results.flatten(), strict=True):
            batch = batch.append_column(field, column)
        return batch


def analyze_dataset(
    dataset: Dataset,
    *,
    text_column: str = "text",
    context_column: str | None = None,
    pipeline: str | Path = DEFAULT_PIPELINE,
    categories: Categories | None = None,
    terms: WordLists | None = None,
    actors: int | None = None,
    cpus_per_actor: int = 1,
    gpus_per_actor: float = 0,
) -> Dataset:
    """A Ray Dataset with a new column for each Doc extension. Like any other, it is lazy.

    pipeline: A bundled pipeline's name, or a folder that every node has.
    categories, terms: As for `load`.
    actors: How many copies of the pipeline run. By default, as many as there is room and work for.
    cpus_per_actor: The CPUs that each reserves, which is also the number of its threads.
    """
    require_extra("ray", "ray", "pyarrow", feature="analyze_dataset")
    from ray.data import ActorPoolStrategy

    if cpus_per_actor < 1:
        raise InputError(f"cpus_per_actor is {cpus_per_actor}; give 1 or more.")
    own = {
        "categories": None if categories is None else check_categories(categories),
        "terms": None if terms is None else check_terms(terms),
    }
    if categories is not None or terms is not None:
        check_pipeline(pipeline, **own)
    # A bundled pipeline lies wherever a node has installed the package, so it goes by its name.
    where = find_pipeline(pipeline).resolve() if Path(pipeline).is_dir() else pipeline
    columns = (text_column, context_column)
    return dataset.map_batches(
        _Worker,
        fn_constructor_args=(where, cpus_per_actor, gpus_per_actor > 0, columns),
        fn_constructor_kwargs=own,
        batch_size=_BATCH_ROWS,
        batch_format="pyarrow",
        compute=ActorPoolStrategy(size=actors) if actors else ActorPoolStrategy(min_size=1),
        num_cpus=cpus_per_actor,
        num_gpus=gpus_per_actor,
        udf_modifying_row_count=False,
    )


def analyze_on_ray(requests: Iterable[Request], **options: Any) -> Iterator[Result]:
    """One result for each request, in order. `options` are those of `analyze_dataset`.

    The texts go to the cluster's object store first, so no node needs to see their file.
    """
    import pyarrow as pa
    import ray

    schema = pa.schema({"text": pa.string(), "context": pa.string(), PARTS_COLUMN: pa.string()})
    blocks: list[Any] = [
        ray.put(pa.table(list(zip(*map(_as_row, chunk), strict=True)), schema=schema))
        for chunk in chunk_requests(requests, count=_BATCH_ROWS)
    ]
    if not blocks:
        return
    texts = ray.data.from_arrow_refs(blocks)
    texts.context.execution_options.preserve_order = True
    texts.context.enable_progress_bars = False
    results = analyze_dataset(texts, context_column="context", **options)
    batches: Iterable[Any] = results.iter_batches(batch_size=None, batch_format="pyarrow")
    for batch in batches:
        yield from batch.drop_columns(schema.names).to_pylist(maps_as_pydicts="strict")


@contextmanager
def ray_session(address: str | None = None) -> Iterator[None]:
    """Join the cluster at `address`, or start one that talks to nothing outside this machine."""
    require_extra("ray", "ray", "pyarrow", feature="--ray")
    # Importing ray.data sets the level of its logger, so that comes first.
    import ray.data

    with ExitStack() as stack:
        stack.callback(ray.shutdown)
        quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if address is None:
            stack.enter_context(_kept_to_this_machine())
            # Unless told that there is no TPU, Ray looks for one and asks Google's cloud about it.
            ray.init("local", include_dashboard=False, resources={"TPU": 0}, **quiet)
        else:
            try:
                ray.init(address, **quiet)
            except (ConnectionError, ValueError) as error:
                raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield


@contextmanager
def _kept_to_this_machine() -> Iterator[None]:
    """Ray has no option for either of the two changes, which last as long as the cluster."""
    from ray._private import node, ray_constants

    settings = {"RAY_USAGE_STATS_ENABLED": "0", ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}
    with (
        patch.dict(os.environ, settings),
        # Or it finds its address by a route to 8.8.8.8, and listens there. Ray reads the
        # variable above at import, which for this process is past.
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and statistics off, this process asks cloud metadata services.
        patch.object(node.Node, "start_api_server"),
    ):
        yield


def _as_row(request: Request) -> tuple[str, str | None, str]:
    return request.text, request.culture, format_parts(request.parts)


def _strings(batch: pa.Table, column: str) -> list[str]:
    if column not in batch.column_names:
        raise InputError(f"The dataset has no column {column!r}, only {batch.column_names}.")
    return [cell_text(cell) for cell in batch[column].to_pylist()]
