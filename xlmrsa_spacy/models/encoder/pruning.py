"""Structured pruning: fewer layers, attention heads and feed-forward units, by importance.

A head's or a unit's importance is the gradient of the loss at a gate on its output (Michel, Levy
and Neubig, 2019). They are removed a few at a time, while the network learns to give the vectors
that it gave before.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..backend.precision import training_dtype
from .network import LAYER_SIZES, EncoderNetwork, build_network
from .relu_annealing import RELU_STEPS
from .weights import EncoderWeights

_LEARN_RATE = 4e-4
_WARM_UP, _PRUNING_ENDS = 0.03, 0.45
_ROUNDS = 30
# int8 kernels work on this many columns at once.
_UNIT_STEP = 16
_READOUT_WEIGHT = 2.0
# In half of the rows, this share of the pieces is replaced, so that rare words are learned too.
_REPLACED = 0.1


class Shape(NamedTuple):
    """What to keep. Heads and units are means over the layers, which each get what they need."""

    layers: int
    heads: int
    units: int


class PackedRows(NamedTuple):
    """(rows, width) arrays, as in a `Batch`."""

    ids: Any
    positions: Any
    segments: Any


class _Gates:
    """One gate for each group of `size` inputs of a linear layer, in every layer."""

    def __init__(self, linears: list[nn.Linear], *, size: int, step: int) -> None:
        self.size, self.step = size, step
        self.linears = linears
        device = linears[0].weight.device
        self.open = [torch.ones(own.in_features // size, device=device) for own in linears]
        self.importance = [torch.zeros_like(gates) for gates in self.open]
        self.first_count = sum(map(len, self.open))

    @torch.no_grad()
    def observe(self) -> None:
        """A gate's gradient is that of the weights behind it, times those weights."""
        for linear, total in zip(self.linears, self.importance, strict=True):
            assert linear.weight.grad is not None
            total += (linear.weight * linear.weight.grad).sum(0).view(-1, self.size).sum(1).abs()

    @torch.no_grad()
    def close_to(self, count: int) -> None:
        scores = [
            (own + 1e-20) * gates for own, gates in zip(self.importance, self.open, strict=True)
        ]
        least = torch.cat(scores).topk(count).values[-1]
        for own, gates, total in zip(scores, self.open, self.importance, strict=True):
            kept = max(1, round(int((own >= least).sum()) / self.step)) * self.step
            gates.zero_()[own.topk(min(kept, int((own > 0).sum()))).indices] = 1
            total *= 0.5

    @torch.no_grad()
    def apply(self) -> None:
        for linear, gates in zip(self.linears, self.open, strict=True):
            linear.weight.view(len(linear.weight), -1, self.size).mul_(gates[:, None])

    def kept(self, layer: int) -> np.ndarray:
        """Whether each input of that layer's linear is kept."""
        return self.open[layer].repeat_interleave(self.size).bool().cpu().numpy()


class Pruner:
    """Distils an encoder into a smaller copy of itself, with ReLU, that the same heads can read.

    readout: The weights and bias of the heads' logits for a word, which must change least of all.
    """

    def __init__(
        self, weights: EncoderWeights, rows: PackedRows, readout: tuple[Any, Any], *, device: str
    ) -> None:
        self._weights, self._device = weights, torch.device(device)
        self._rows = PackedRows(*(torch.from_numpy(own).to(device) for own in rows))
        self._readout = [torch.tensor(own, device=device) for own in readout]
        self._teacher = build_network(weights, device=device).requires_grad_(False)
        self._generator = torch.Generator(device).manual_seed(0)

    def run(self, shape: Shape, *, steps: int, batch_rows: int) -> Iterator[float]:
        """Yields each step's loss. Then `pruned` has the result."""
        config, last = self._weights.config, max(1, round(_PRUNING_ENDS * steps))
        if config["hidden_act"] != "relu":
            config = config | {RELU_STEPS: [0, last]}
        student = build_network(replace(self._weights, config=config), device=str(self._device))
        self._drop_layers(student, shape.layers, self._draw(4 * batch_rows))
        layers: Any = student.encoder.layer
        size = layers[0].attention.self.attention_head_size
        heads = _Gates([own.attention.output.dense for own in layers], size=size, step=1)
        units = _Gates([own.output.dense for own in layers], size=1, step=_UNIT_STEP)
        goals = {heads: shape.heads * shape.layers, units: shape.units * shape.layers}
        rounds = {max(1, round(last * n / _ROUNDS)) for n in range(1, _ROUNDS + 1)}
        parameters = [own for own in student.parameters() if own.requires_grad]
        optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        for step in range(1, steps + 1):
            done = step / (steps + 1)
            optimizer.param_groups[0]["lr"] = _LEARN_RATE * min(done / _WARM_UP, 1, 2 - 2 * done)
            if student.activation:
                student.activation.done = step
            loss = self._loss_on(self._draw(batch_rows))(student)
            loss.backward()
            for gates in goals if step <= last else ():
                gates.observe()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for gates, goal in goals.items():
                if step in rounds:
                    # Most go early, while there are many to spare (Zhu and Gupta, 2017).
                    spare = (gates.first_count - goal) * (1 - step / last) ** 2
                    gates.close_to(min(gates.first_count, goal + round(spare)))
                gates.apply()
            yield loss.item()
        self.pruned = self._cut(student, heads, units)

    def _draw(self, count: int) -> PackedRows:
        def uniform(*shape: int) -> Tensor:
            return torch.rand(shape, device=self._device, generator=self._generator)

        chosen = torch.randint(
            len(self._rows.ids), (count,), device=self._device, generator=self._generator
        )
        ids, positions, segments = (own[chosen].long() for own in self._rows)
        # Vocabularies list common pieces first, so this is Zipf's law without its commonest.
        others = (self._weights.config["vocab_size"] ** (0.4 + 0.6 * uniform(*ids.shape))).long()
        replaced = (uniform(*ids.shape) < _REPLACED) & (uniform(count, 1) < 0.5)
        for special in self._weights.special_ids:
            replaced &= ids != special
        others = others.clamp(max=self._weights.config["vocab_size"] - 1)
        return PackedRows(others.where(replaced, ids), positions, segments)

    def _encode(self, network: EncoderNetwork, rows: PackedRows) -> Tensor:
        dtype = training_dtype(self._device)
        with torch.autocast(self._device.type, dtype, enabled=dtype != torch.float32):
            return network(*rows).float().flatten(0, 1)

    def _loss_on(self, rows: PackedRows) -> Callable[[EncoderNetwork], Tensor]:
        """The error of the vectors, as a share of their variance, plus that of the logits."""
        wanted, real = self._encode(self._teacher, rows), (rows.segments > 0).flatten().float()
        real /= real.sum()
        variance = real @ (wanted - real @ wanted).square().mean(dim=1)
        logits = nn.functional.linear(wanted, *self._readout)
        truth = logits.sigmoid()
        entropy = nn.functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")

        def loss(network: EncoderNetwork) -> Tensor:
            own = self._encode(network, rows)
            cross = nn.functional.binary_cross_entropy_with_logits(
                nn.functional.linear(own, *self._readout), truth, reduction="none"
            )
            error = (own - wanted).square().mean(dim=1) / variance
            return real @ (error + _READOUT_WEIGHT * (cross - entropy).sum(dim=1))

        return loss

    @torch.no_grad()
    def _drop_layers(self, network: EncoderNetwork, count: int, rows: PackedRows) -> None:
        """One at a time, the layer that is missed least."""
        loss = self._loss_on(rows)

        def loss_with(layers: list[nn.Module]) -> float:
            network.encoder.layer = nn.ModuleList(layers)
            return loss(network).item()

        layers = list(network.encoder.layer)
        while len(layers) > count:
            layers = min((layers[:n] + layers[n + 1 :] for n in range(len(layers))), key=loss_with)
        network.encoder.layer = nn.ModuleList(layers)

    def _cut(self, network: EncoderNetwork, heads: _Gates, units: _Gates) -> EncoderWeights:
        """The weights without those behind a closed gate."""
        tensors, sizes = network.tensors(), []
        for number in range(len(network.encoder.layer)):
            layer = f"encoder.layer.{number}"
            attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
            for kept, before, after in (
                (heads.kept(number), attention, "attention.output.dense"),
                (units.kept(number), ["intermediate.dense"], "output.dense"),
            ):
                for name in (
                    f"{layer}.{own}.{kind}" for own in before for kind in ("weight", "bias")
                ):
                    tensors[name] = tensors[name][kept]
                name = f"{layer}.{after}.weight"
                tensors[name] = np.ascontiguousarray(tensors[name][:, kept])
            sizes.append([int(own.open[number].sum()) for own in (heads, units)])
        config = {key: own for key, own in self._weights.config.items() if key != RELU_STEPS}
        config |= {"hidden_act": "relu", "num_hidden_layers": len(sizes), LAYER_SIZES: sizes}
        return replace(self._weights, config=config, tensors=tensors, graph=None)
