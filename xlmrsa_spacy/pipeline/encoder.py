"""`xlmrsa_encoder`: one transformer pass, shared by every head."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..errors import InputError, require_extra
from ..loading import find_component, load
from ..models.backend.devices import enter_device
from ..models.encoder.architecture import LONG_DOC_TOKENS, encode_pieces, read_pieces
from ..models.encoder.listener import ANY_ENCODER
from ..models.encoder.shim import EncoderShim
from .batching import annotate, batch_docs


class Encoder(Tok2Vec):
    """Writes `doc.tensor`. Heads listen to it through `xlmrsa.Listener.v1`."""

    @property
    def shim(self) -> EncoderShim:
        return self.model.shims[0]

    def predict(self, docs: Iterable[Doc]) -> list:
        self.shim.prepare()
        return self.model.predict(docs)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        """Encode one batch ahead, so the cores stay busy while Python reads the last one."""
        enter = partial(enter_device, self.model.ops, self.shim.device)
        with ThreadPoolExecutor(2, initializer=enter) as pool:
            waiting: list[tuple[list[Doc], Callable]] = []
            for docs in batch_docs(stream, batch_size):
                waiting.append((docs, self._begin(pool, docs)))
                # The vectors of two very long Docs are not held at once.
                ahead = 0 if len(docs[0]) > LONG_DOC_TOKENS else 1
                while len(waiting) > ahead:
                    yield from annotate(self, *waiting.pop(0))
            for batch in waiting:
                yield from annotate(self, *batch)

    def _begin(self, pool: ThreadPoolExecutor, docs: list[Doc]) -> Callable[[], list]:
        """The pool gets arrays, not Docs, whose words a memory zone may free in the meantime."""
        try:
            self.shim.prepare()
            pieces = read_pieces(self.model, docs)
        except Exception:
            # It fails again in its turn, where the error handler sees it.
            return partial(self.predict, docs)
        future = pool.submit(encode_pieces, self.model, pieces, [len(doc) for doc in docs])
        return lambda: future.result()[0]

    def find_listeners(self, component: Any) -> None:
        super().find_listeners(component)
        model = getattr(component, "model", None)
        for node in model.walk() if isinstance(model, Model) else ():
            if getattr(node, "upstream_name", None) == ANY_ENCODER:
                self.add_listener(node, component.name)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        pretrained: str | None = None,
        backbone: str | None = None,
        revision: str | None = None,
        layers: int | None = None,
        embedding_bytes: int | None = None,
        relu_steps: int = 0,
        adapter_rank: int | None = None,
        frozen_layers: int = 0,
    ) -> None:
        """Take the weights of a `pretrained` xlmrsa pipeline, or start from a `backbone`.

        backbone, revision: A BERT or XLM-R model on the model hub, or its folder.
        layers: How many of its layers to keep. By default, all.
        embedding_bytes: Compress each word piece's vector to this size before training.
        relu_steps: Change its activation to ReLU, which is faster in int8, in this many steps.
        adapter_rank: Train and save only a low-rank adapter. The backbone is fetched on loading.
        frozen_layers: How many of the lowest layers get no adapter.
        """
        if pretrained and not backbone:
            if revision or layers or embedding_bytes or relu_steps or adapter_rank or frozen_layers:
                raise InputError(
                    f"In [initialize.components.{self.name}], `pretrained` takes an encoder as it "
                    "is. Leave out the other settings, which shape a `backbone`."
                )
            self.shim.set_weights(find_component(load(pretrained), Encoder).shim.initial)
        elif backbone and not pretrained:
            require_extra("train", "torch", "transformers", feature="Starting from a backbone")
            from ..models.encoder.pretrained import fetch_backbone, fetch_for_adapter

            if adapter_rank is None and not frozen_layers:
                fetch = partial(
                    fetch_backbone, embedding_bytes=embedding_bytes, relu_steps=relu_steps
                )
            elif adapter_rank is not None and not (embedding_bytes or relu_steps):
                fetch = partial(fetch_for_adapter, rank=adapter_rank, frozen_layers=frozen_layers)
            else:
                raise InputError(
                    f"In [initialize.components.{self.name}], `frozen_layers` needs "
                    "`adapter_rank`, and neither `embedding_bytes` nor `relu_steps` goes with it."
                )
            self.shim.set_weights(fetch(backbone, revision=revision, layers=layers))
        else:
            raise InputError(
                f"[initialize.components.{self.name}] needs exactly one of `pretrained` (such as "
                '"small") and `backbone` (such as "FacebookAI/xlm-roberta-base").'
            )
        for listener in self.listeners:
            listener.set_dim("nO", self.shim.initial.config["hidden_size"], force=True)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self.shim.to_files().items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Encoder:
        files = filter(Path.is_file, Path(path).iterdir())
        self.shim.from_files({file.name: file.read_bytes() for file in files})
        return self
