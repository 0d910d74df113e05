"""Run and train the encoder in torch, on a CPU or a GPU."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from thinc.api import Optimizer, torch2xp, xp2torch

from ..backend.dropout import replace_dropout
from ..backend.onednn_cache import limit_onednn_cache
from ..backend.optimizer import FusedAdamW
from ..backend.precision import prediction_dtype, training_dtype
from ..backend.threads import limit_threads
from .network import EncoderNetwork, build_network
from .pretrained import build_adapted
from .weights import EncoderWeights
from .wordpieces import WordPieces, make_batches

# On a GPU, starting a kernel takes longer than running it on a small batch.
_CPU_BATCH_SLOTS, _GPU_BATCH_SLOTS = 4096, 32768


class TorchRuntime:
    """The float network. It has an `optimizer` once it has trained."""

    def __init__(self, weights: EncoderWeights, *, device: str) -> None:
        limit_onednn_cache()
        self.device = torch.device(device)
        self.training_dtype = training_dtype(self.device)
        self.prediction_dtype = prediction_dtype(self.device, adapter=bool(weights.base))
        self.network = _build(weights, self.training_dtype, device)
        self._dropouts = replace_dropout(self.network)
        self._batch_slots = _CPU_BATCH_SLOTS if device == "cpu" else _GPU_BATCH_SLOTS
        self.optimizer: FusedAdamW | None = None
        self._waiting_steps: list[Callable[[], None]] | None = None
        limit_threads()

    def predict(self, pieces: WordPieces) -> Any:
        """(slots, width) vectors."""
        with torch.no_grad():
            return torch2xp(self._forward(pieces, self.prediction_dtype))

    def begin_update(
        self, pieces: WordPieces, *, dropout: float
    ) -> tuple[Any, Callable[[Any], None]]:
        """(slots, width) vectors, and a callback that takes their gradient."""
        for layer in self._dropouts:
            layer.p = dropout
        self.network.train()
        try:
            vectors = self._forward(pieces, self.training_dtype)
        finally:
            self.network.eval()

        def backprop(gradient: Any) -> None:
            vectors.backward(xp2torch(gradient, device=self.device))
            steps, self._waiting_steps = self._waiting_steps or [], None
            for step in steps:
                step()

        self._waiting_steps = []
        return torch2xp(vectors.detach()), backprop

    def finish_update(self, optimizer: Optimizer, *, learn_rate_factor: float) -> None:
        self.optimizer = self.optimizer or FusedAdamW(
            [(self.network.parameters(), learn_rate_factor)]
        )
        if self.network.activation:
            self.network.activation.done += 1
        if self._waiting_steps is None:
            self.optimizer.step(optimizer)
        else:
            # `nlp.update(sgd=...)` asks for the step before the heads have sent their gradient.
            self._waiting_steps[:] = [partial(self.optimizer.step, optimizer)]

    def trained(self, initial: EncoderWeights) -> EncoderWeights:
        activation = self.network.activation
        config = activation.describe(initial.config) if activation else initial.config
        return replace(initial, config=config, tensors=self.network.tensors(), graph=None)

    def _forward(self, pieces: WordPieces, dtype: torch.dtype) -> torch.Tensor:
        outputs, slots = [], []
        with torch.autocast(self.device.type, dtype, enabled=dtype != torch.float32):
            for batch in make_batches(pieces, size=self._batch_slots, share_rows=True):
                ids, positions, segments, places = (
                    torch.from_numpy(array).to(self.device) for array in batch
                )
                outputs.append(self.network(ids, positions, segments)[segments > 0])
                slots.append(places[segments > 0])
        return torch.cat(outputs).float()[torch.cat(slots).argsort()]


def _build(weights: EncoderWeights, dtype: torch.dtype, device: str) -> EncoderNetwork:
    if not weights.base:
        return build_network(weights, device=device)
    network = build_adapted(weights, weights.base)
    network.cast_frozen(dtype)
    return network.to(device)
