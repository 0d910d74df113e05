"""torch's fused AdamW, much faster than Thinc's, with the settings of a Thinc optimizer."""

from collections.abc import Iterable

import torch
from thinc.api import Optimizer


class FusedAdamW:
    """Updates groups of parameters, each with its own share of the learning rate."""

    def __init__(self, groups: Iterable[tuple[Iterable[torch.nn.Parameter], float]]) -> None:
        own = []
        for parameters, factor in groups:
            learning = [value for value in parameters if value.requires_grad]
            for decays in True, False:
                if values := [value for value in learning if (value.ndim > 1) == decays]:
                    own.append({"params": values, "factor": factor, "decays": decays})
        self._adam = torch.optim.AdamW(own, fused=True)

    def step(self, optimizer: Optimizer) -> None:
        for group in self._adam.param_groups:
            group.update(
                lr=optimizer.learn_rate * group["factor"],
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                weight_decay=optimizer.L2 if group["decays"] else 0.0,
            )
        if optimizer.grad_clip:
            parameters = [value for group in self._adam.param_groups for value in group["params"]]
            torch.nn.utils.clip_grad_norm_(parameters, optimizer.grad_clip)
        self._adam.step()
        self._adam.zero_grad()
