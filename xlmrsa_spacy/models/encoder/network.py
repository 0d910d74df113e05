"""The encoder network in torch: a BERT or XLM-R body from transformers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .quantization.product_quantization import CompressedEmbedding
from .relu_annealing import RELU_STEPS, AnnealedRelu
from .weights import EncoderWeights

FAMILIES = ("bert", "roberta", "xlm-roberta")
# On a CPU, the fused attention's backward pass costs as much as all the linear layers'.
MODEL_OPTIONS = {"add_pooling_layer": False, "attn_implementation": "eager"}
# In a pruned network's configuration: the attention heads and feed-forward units of each layer.
LAYER_SIZES = "layer_sizes"
_CODES = "embeddings.word_embeddings.codes"


class EncoderNetwork(nn.Module):
    """Word pieces to contextual vectors (XLM-RSA, equations 9 to 11)."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embeddings = model.embeddings
        self.encoder = model.encoder
        self.activation: AnnealedRelu | None = None
        # RoBERTa numbers its positions from the one after the padding id.
        self.first_position = getattr(model.embeddings, "padding_idx", -1) + 1
        # Updating a table of 250,000 rows costs more than all the rest of a step.
        self.embeddings.word_embeddings.requires_grad_(False)

    def forward(self, ids: Tensor, positions: Tensor, segments: Tensor) -> Tensor:
        """The (rows, pieces) arrays of a `Batch` to (rows, pieces, width) vectors."""
        hidden = self.embeddings(
            input_ids=ids,
            position_ids=positions + self.first_position,
            token_type_ids=torch.zeros_like(ids),
        )
        return self.encoder(hidden, attention_mask=self.mask(segments)).last_hidden_state

    def mask(self, segments: Tensor) -> Tensor:
        """What attention adds to its scores, so that a piece sees its own window alone."""
        return (segments[:, None, :, None] != segments[:, None, None, :]) * -1e4

    def tensors(self) -> dict[str, np.ndarray]:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}


def build_network(weights: EncoderWeights, *, device: str = "cpu") -> EncoderNetwork:
    """The float network of `weights`, which may be stored in int8."""
    config = AutoConfig.for_model(**weights.config)
    rows, config.vocab_size = config.vocab_size, config.pad_token_id + 1
    with torch.random.fork_rng(devices=[]):
        fused = {} if device == "cpu" else {"attn_implementation": "sdpa"}
        model = AutoModel.from_config(config, **MODEL_OPTIONS | fused)
        for layer, sizes in zip(
            model.encoder.layer, weights.config.get(LAYER_SIZES, ()), strict=False
        ):
            _resize(layer, *sizes)
        model.embeddings.word_embeddings = (
            CompressedEmbedding(rows, config.hidden_size, weights.tensors[_CODES].shape[1])
            if _CODES in weights.tensors
            else nn.Embedding(rows, config.hidden_size)
        )
    network = EncoderNetwork(model)
    if RELU_STEPS in weights.config:
        blocks = [layer.intermediate for layer in network.encoder.layer]
        network.activation = AnnealedRelu(
            blocks[0].intermediate_act_fn, *weights.config[RELU_STEPS]
        )
        for block in blocks:
            block.intermediate_act_fn = network.activation
    tensors = weights.float_tensors()
    network.load_state_dict({name: torch.tensor(tensors[name]) for name in network.state_dict()})
    return network.eval().to(device)


def _resize(layer: Any, heads: int, units: int) -> None:
    attention, width = layer.attention.self, layer.output.dense.out_features
    inner = heads * attention.attention_head_size
    attention.num_attention_heads, attention.all_head_size = heads, inner
    attention.query, attention.key, attention.value = (nn.Linear(width, inner) for _ in range(3))
    layer.attention.output.dense = nn.Linear(inner, width)
    layer.intermediate.dense, layer.output.dense = nn.Linear(width, units), nn.Linear(units, width)
