"""M2PSC-DL's network (equations 11 to 27). projects/compare/README.md lists our choices.

States are (texts, positions, channels): a position for each anchor of the graph embedding.
"""

import torch
from torch import Tensor, nn

_UNITS = 20
_CHANNELS = 2 * _UNITS
_LAYERS = 3
_REDUCTION = 4
_DROPOUT = 0.2
_TINY = 1e-6


def spherical_distance(e: Tensor, f: Tensor) -> Tensor:
    """(texts, a, b) The angle between position a of `e` and position b of `f`."""
    cosine = nn.functional.normalize(e, dim=2) @ nn.functional.normalize(f, dim=2).mT
    # The arc cosine's slope is infinite at 1 and -1.
    return cosine.clamp(_TINY - 1, 1 - _TINY).arccos()


def equiangular_weights(e: Tensor, f: Tensor) -> Tensor:
    """(texts, a, b) Equation 16: for each a, weights over b that fall with the angle."""
    return (-spherical_distance(e, f)).softmax(dim=2)


class ImprovedSigmoid(nn.Module):
    """Equations 21 to 24 on (texts, values): half of a sigmoid times a maxout, over its peak.

    The peak is each text's own, so a result does not depend on the rest of the batch. It is the
    largest magnitude, because a learned maxout can be negative.
    """

    def __init__(self) -> None:
        super().__init__()
        # A leaky ReLU, lifted so that no weight starts at zero.
        self.w = nn.Parameter(torch.tensor([1.0, 0.01]))
        self.d = nn.Parameter(torch.ones(2))

    def maxout(self, x: Tensor) -> Tensor:
        return (x[..., None] * self.w + self.d).amax(dim=-1)

    def forward(self, x: Tensor) -> Tensor:
        y = x.sigmoid() * self.maxout(x) / 2
        return y / y.abs().amax(dim=1, keepdim=True).clamp(min=_TINY)


class PositionalAttention(nn.Module):
    """Equations 14 to 17. A convolution of width 1 is a linear layer, and B is the input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.e = nn.Linear(channels, channels)
        self.f = nn.Linear(channels, channels)
        self.s = nn.Linear(channels, channels)
        self.delta = nn.Parameter(torch.zeros(1))

    def forward(self, h: Tensor) -> Tensor:
        return self.delta * (equiangular_weights(self.e(h), self.f(h)).mT @ self.s(h)) + h


class ChannelAttention(nn.Module):
    """Equations 18 to 20: (texts, 1, channels) weights."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        hidden = max(channels // _REDUCTION, 1)
        self.psi = nn.Sequential(
            nn.Linear(channels, hidden), nn.ReLU(), nn.Linear(hidden, channels)
        )
        self.activation = ImprovedSigmoid()

    def forward(self, h: Tensor) -> Tensor:
        return self.activation(self.psi(h.mean(dim=1) + h.amax(dim=1)))[:, None]


class SpatialAttention(nn.Module):
    """Equation 25: (texts, positions, 1) weights."""

    def __init__(self) -> None:
        super().__init__()
        self.f = nn.Conv1d(2, 1, 7, padding="same")
        self.activation = ImprovedSigmoid()

    def forward(self, h: Tensor) -> Tensor:
        pooled = torch.stack([h.mean(dim=2), h.amax(dim=2)], dim=1)
        return self.activation(self.f(pooled)[:, 0])[..., None]


class PscAttention(nn.Module):
    """Equation 26. Channel and spatial weights multiply the states before the three are added."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.positional = PositionalAttention(channels)
        self.channel = ChannelAttention(channels)
        self.spatial = SpatialAttention()

    def forward(self, h: Tensor) -> Tensor:
        return self.positional(h) + self.channel(h) * h + self.spatial(h) * h


class M2psc(nn.Module):
    """(texts, width) edge weights to logits. Each BiLSTM reads them and the layer below."""

    def __init__(self, *, width: int, classes: int, attention: bool) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.LSTM(1 + below, _UNITS, batch_first=True, bidirectional=True)
            for below in [0, *[_CHANNELS] * (_LAYERS - 1)]
        )
        self.output = nn.Linear(width * _CHANNELS, classes)
        self.dropout = nn.Dropout(_DROPOUT)
        self.attention = PscAttention(_CHANNELS) if attention else nn.Identity()

    def forward(self, edges: Tensor, lengths: Tensor) -> Tensor:
        z = edges[..., None]
        h = z[..., :0]
        for layer in self.layers:
            h = layer(torch.cat([z, h], dim=2))[0]
        return self.output(self.attention(self.dropout(h)).flatten(1))
