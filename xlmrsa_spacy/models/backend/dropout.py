"""Dropout that costs a CPU little."""

import torch
from torch import Tensor, nn

_LEVELS = 256


class ByteDropout(nn.Dropout):
    """Draws one random byte for each value, so its rate is rounded to a multiple of 1/256.

    torch's own draws eight on a single core, which takes a seventh of a training step.
    """

    def forward(self, hidden: Tensor) -> Tensor:
        if hidden.is_cuda:
            return super().forward(hidden)
        dropped = min(round(self.p * _LEVELS), _LEVELS - 1)
        if not (self.training and dropped):
            return hidden
        draws = torch.empty(-(-hidden.numel() // 8), dtype=torch.int64, device=hidden.device)
        # Without a lower bound, the sign bit would never be set.
        levels = draws.random_(-(2**63), None).view(torch.uint8)[: hidden.numel()]
        kept = (levels >= dropped).view(hidden.shape).to(hidden.dtype)
        return hidden * kept * (_LEVELS / (_LEVELS - dropped))


def replace_dropout(network: nn.Module) -> list[ByteDropout]:
    """Put `ByteDropout` in place of each dropout layer but attention's, and return the new ones."""
    layers = []
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Dropout) and not name.endswith("self.dropout"):
            layers.append(ByteDropout(module.p).train(module.training))
            network.set_submodule(name, layers[-1])
    return layers
