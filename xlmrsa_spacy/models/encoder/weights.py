"""An encoder's weights as plain arrays, and the files that hold them. Nothing is pickled."""

import gzip
import json
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from ...io.versions import PIPELINE_FORMAT, check_pipeline_format


class Base(NamedTuple):
    """The backbone that an adapter adds to, and where it does."""

    name: str
    revision: str | None
    rank: int
    frozen_layers: int


@dataclass(frozen=True)
class EncoderWeights:
    """Everything that an encoder learned or was built from.

    config: The transformers configuration of the network.
    tokenizer: Its tokenizer.json, gzipped.
    special_ids: The pieces that open and close a window.
    tensors: The network's state, by torch's names. Both runtimes read these.
    graph: For int8 weights, the ONNX graph that runs them. It holds no weights itself.
    base: For an adapter, the backbone that has the tokenizer and all other tensors.
    sentencepiece: A gzipped sentencepiece model, which stands in place of `tokenizer`.
    """

    config: dict[str, Any]
    tokenizer: bytes
    special_ids: list[int]
    tensors: dict[str, np.ndarray]
    graph: bytes | None = None
    base: Base | None = None
    sentencepiece: bytes = b""

    def to_files(self) -> dict[str, bytes]:
        """File contents by name. The table of pieces, which never trains, has its own file."""
        table = {name: value for name, value in self.tensors.items() if "word_embeddings" in name}
        body = {name: value for name, value in self.tensors.items() if name not in table}
        contents = {
            "tokenizer.json.gz": self.tokenizer,
            "sentencepiece.model.gz": self.sentencepiece,
            "pieces.safetensors": safetensors.numpy.save(table) if table else None,
            "body.safetensors": safetensors.numpy.save(body),
            "graph.onnx": self.graph,
        }
        files = {name: content for name, content in contents.items() if content}
        header = {
            "format": PIPELINE_FORMAT,
            "special_ids": self.special_ids,
            "config": self.config,
            **({"base": self.base._asdict()} if self.base else {}),
            "crc32": {name: zlib.crc32(content) for name, content in files.items()},
        }
        return files | {"encoder.json": json.dumps(header, indent=2, sort_keys=True).encode()}

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> EncoderWeights:
        header = json.loads(files["encoder.json"])
        check_pipeline_format(header)
        files = {name: files[name] for name in header["crc32"]}
        for name, checksum in header["crc32"].items():
            if zlib.crc32(files[name]) != checksum:
                raise ValueError(f"{name} is not as it was saved")
        return cls(
            config=header["config"],
            tokenizer=files.get("tokenizer.json.gz", b""),
            special_ids=header["special_ids"],
            tensors={
                name: value
                for file, content in files.items()
                if file.endswith(".safetensors")
                for name, value in safetensors.numpy.load(content).items()
            },
            graph=files.get("graph.onnx"),
            base=Base(**header["base"]) if "base" in header else None,
            sentencepiece=files.get("sentencepiece.model.gz", b""),
        )

    def float_tensors(self) -> dict[str, np.ndarray]:
        """The state of the float network. For int8 weights, this undoes the layers of `int8`."""
        tensors = dict(self.tensors)
        for name, value in self.tensors.items():
            if value.dtype != np.int8:
                continue
            layer = name.removesuffix(".weight")
            weight = value.T * tensors[f"{layer}.input_scale"] * tensors[f"{name}_scale"][:, None]
            parts = [".query", ".key", ".value"] if layer.endswith(".self") else [""]
            for kind, whole in ("weight", weight), ("bias", tensors[f"{layer}.bias"]):
                for part, own in zip(parts, np.split(whole, len(parts)), strict=True):
                    tensors[f"{layer}{part}.{kind}"] = own
        return tensors

    def tokenizer_json(self) -> bytes:
        return gzip.decompress(self.tokenizer)
