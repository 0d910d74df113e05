"""The encoder's weights, and whichever runtime they need, as one Thinc shim."""

import gzip
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import srsly
from thinc.api import Optimizer, Shim

from ...errors import InputError, require_extra
from .piece_tokenizers import HuggingFaceTokenizer, PieceTokenizer, SentencePieceTokenizer
from .weights import EncoderWeights

if TYPE_CHECKING:
    from .onnx_runtime import OnnxRuntime
    from .torch_runtime import TorchRuntime

_MOST_THREADS = 8


class EncoderShim(Shim):
    """int8 weights predict in ONNX Runtime. Training, float weights and a GPU take torch.

    Runtimes are built when first used, so an EncoderShim pickles as its weights alone.
    """

    def __init__(self, *, threads: int | None, learn_rate_factor: float, device: str) -> None:
        super().__init__(None)
        self.threads = threads
        self.learn_rate_factor = learn_rate_factor
        self.device = device
        self.set_weights(None)

    def set_weights(self, weights: EncoderWeights | None) -> None:
        self._weights = weights
        self._tokenizer: PieceTokenizer | None = None
        self._onnx: OnnxRuntime | None = None
        self._torch: TorchRuntime | None = None
        self._lock, self._tokenizer_lock = threading.Lock(), threading.Lock()

    @property
    def has_weights(self) -> bool:
        return self._weights is not None

    @property
    def initial(self) -> EncoderWeights:
        """The weights as they were set, before any training since."""
        if self._weights is None:
            raise InputError(
                "The encoder has no weights. Load a trained pipeline, add the `xlmrsa` "
                "component instead, or call nlp.initialize() before training."
            )
        return self._weights

    def get_weights(self) -> EncoderWeights:
        """The weights as they are now. Trained ones are float until they are quantised again."""
        return self.torch_runtime().trained(self.initial) if self._is_trained else self.initial

    @property
    def _is_trained(self) -> bool:
        return bool(self._torch and self._torch.optimizer)

    @property
    def tokenizer(self) -> PieceTokenizer:
        with self._tokenizer_lock:
            if self._tokenizer is None:
                self._tokenizer = _build_tokenizer(self.initial)
            return self._tokenizer

    def torch_runtime(self) -> TorchRuntime:
        """The float network. Building it changes no prediction: only training does."""
        with self._lock:
            if self._torch is None:
                _require_torch(self.initial)
                from .torch_runtime import TorchRuntime

                self._torch = TorchRuntime(self.initial, device=self.device)
            return self._torch

    @property
    def _uses_onnx(self) -> bool:
        return not self._is_trained and self.initial.graph is not None and self.device == "cpu"

    def prepare(self) -> None:
        """Build the tokenizer and the ONNX session side by side, for an earlier first result."""
        if self._tokenizer is None and self._uses_onnx:
            with ThreadPoolExecutor(1) as pool:
                tokenizer = pool.submit(lambda: self.tokenizer)
                _ = self.predictor, tokenizer.result()

    @property
    def predictor(self) -> OnnxRuntime | TorchRuntime:
        if not self._uses_onnx:
            return self.torch_runtime()
        with self._lock:
            if self._onnx is None:
                from .onnx_runtime import OnnxRuntime

                self._onnx = OnnxRuntime(self.initial, threads=self.threads or _free_cores())
            return self._onnx

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._torch:
            self._torch.finish_update(optimizer, learn_rate_factor=self.learn_rate_factor)

    def to_device(self, device_type: str, device_id: int) -> None:
        self.set_weights(self.get_weights() if self.has_weights else None)
        self.device = "cpu" if device_type == "cpu" else f"cuda:{device_id}"

    def to_files(self) -> dict[str, bytes]:
        return self.get_weights().to_files() if self.has_weights else {}

    def from_files(self, files: dict[str, bytes]) -> None:
        self.set_weights(EncoderWeights.from_files(files) if files else None)
        if files and self.initial.base:
            # A download, or the error that it ends in, belongs to loading and not to a first text.
            _ = self.torch_runtime(), self.tokenizer

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes) -> EncoderShim:
        self.from_files(srsly.msgpack_loads(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return state | {"_weights": self.get_weights() if self.has_weights else None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.set_weights(self._weights)


def _require_torch(weights: EncoderWeights) -> None:
    feature = weights.base.name if weights.base else "A float, GPU or training encoder"
    require_extra("train", "torch", "transformers", feature=feature)


def _build_tokenizer(weights: EncoderWeights) -> PieceTokenizer:
    if weights.sentencepiece:
        return SentencePieceTokenizer(gzip.decompress(weights.sentencepiece))
    if not weights.base:
        return HuggingFaceTokenizer.from_json(weights.tokenizer_json())
    _require_torch(weights)
    from .pretrained import fetch_tokenizer

    return HuggingFaceTokenizer(fetch_tokenizer(weights.base.name, weights.base.revision))


def _free_cores() -> int:
    """Unlike `os.process_cpu_count`, joblib's count heeds a container's CPU quota."""
    from joblib import cpu_count

    return min(cpu_count(), _MOST_THREADS)
