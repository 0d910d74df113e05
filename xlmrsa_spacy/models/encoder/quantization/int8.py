"""int8 stand-ins for the network's layers, which export as ONNX Runtime's fused operators.

Activations are scaled by constants measured once. Scales taken from each batch would make a
sentence's result depend on its neighbours.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.onnx.ops import symbolic

from ..network import EncoderNetwork

# Room for activations somewhat beyond those that were measured.
_HEADROOM = 1.2
# The share of the difficulty that moves to the weights. At the paper's 0.5, the layer after a
# GELU has three times the error.
_SMOOTHING = 0.8
# An x86 processor without VNNI adds two products in 16 bits, and saturates unless 2 * 255 times
# the largest weight fits. This is ONNX Runtime's `reduce_range`.
_LARGEST_WEIGHT = 64


class Int8Linear(nn.Module):
    """A linear layer for inputs whose channels were seen to lie between `low` and `high`.

    A few channels are far larger than the rest, so each gets a scale of its own, which shares
    the difficulty between activations and weights (SmoothQuant; Xiao et al., 2023).
    """

    weight: Tensor
    weight_scale: Tensor
    input_scale: Tensor
    input_zero: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor, bias: Tensor, low: Tensor, high: Tensor) -> None:
        """weight: (outputs, inputs). bias: (outputs,). low, high: (inputs,)."""
        super().__init__()
        reach = torch.maximum(high, -low)
        # A channel that the sample hardly used may be larger in another text.
        reach = reach.clamp(min=max(float(reach.median()) / 2, 1e-6))
        smoothing = weight.abs().amax(dim=0).clamp(min=1e-6) ** (1 - _SMOOTHING) / reach**_SMOOTHING
        bottom, top = (low * smoothing).min().clamp(max=0), (reach * smoothing).max()
        step = (top - bottom) * _HEADROOM / 255
        input_scale = smoothing / step
        scaled = weight.T / input_scale[:, None]
        weight_scale = scaled.abs().amax(dim=0).clamp(min=1e-12) / _LARGEST_WEIGHT
        self.register_buffer("weight", (scaled / weight_scale).round().to(torch.int8).contiguous())
        self.register_buffer("weight_scale", weight_scale)
        self.register_buffer("input_scale", input_scale)
        self.register_buffer("input_zero", (-bottom * _HEADROOM / step).round().to(torch.uint8))
        self.register_buffer("bias", bias.clone())

    def forward(self, hidden: Tensor) -> Tensor:
        """(rows, pieces, inputs) to (rows, pieces, outputs)."""
        return self.multiply(hidden * self.input_scale, self.weight_scale, self.bias)

    def multiply(self, scaled: Tensor, weight_scale: Tensor, bias: Tensor) -> Tensor:
        return symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            [self.round(scaled), self.weight, _one(), weight_scale, self.input_zero, None, bias],
            dtype=torch.float32,
            shape=(*scaled.shape[:-1], len(bias)),
            version=1,
        )

    def round(self, scaled: Tensor) -> Tensor:
        inputs = [scaled, _one(), self.input_zero]
        return symbolic("QuantizeLinear", inputs, dtype=torch.uint8, shape=scaled.shape)


class Int8Attention(Int8Linear):
    """Self-attention, with the query, key and value layers side by side as one."""

    def __init__(self, attention: Any, low: Tensor, high: Tensor) -> None:
        layers = attention.query, attention.key, attention.value
        weight = torch.cat([layer.weight for layer in layers])
        super().__init__(weight, torch.cat([layer.bias for layer in layers]), low, high)
        self.heads = attention.num_attention_heads

    def forward(self, hidden: Tensor, attention_mask: Any = None, **_: Any) -> Any:
        """hidden: (rows, pieces, width). attention_mask: (rows,) the length of each window."""
        scales = _one(), self.weight_scale
        context = symbolic(
            "com.microsoft::QAttention",
            [
                self.round(hidden * self.input_scale),
                self.weight,
                self.bias,
                *scales,
                attention_mask,
                self.input_zero,
            ],
            {"num_heads": self.heads},
            dtype=torch.float32,
            shape=(*hidden.shape[:-1], len(self.bias) // 3),
            version=1,
        )
        return context, None


def fold_relu(layer: Any) -> None:
    """Drop two passes over the widest activations of a transformer layer whose linears are int8.

    What follows a ReLU has its zero at 0, so rounding it to a byte is the ReLU. And a positive
    scale may come before a ReLU, where it joins the first layer's own.
    """
    first, second = layer.intermediate.dense, layer.output.dense

    def feed_forward(hidden: Tensor) -> Tensor:
        scales = first.weight_scale * second.input_scale, first.bias * second.input_scale
        wide = first.multiply(hidden * first.input_scale, *scales)
        narrow = second.multiply(wide, second.weight_scale, second.bias)
        return layer.output.LayerNorm(narrow + hidden)

    layer.feed_forward_chunk = feed_forward


class Int8Network(EncoderNetwork):
    """The network for batches with one window in each row."""

    def mask(self, segments: Tensor) -> Tensor:
        return segments.sum(dim=1).int()


def _one() -> Tensor:
    return torch.ones(())
