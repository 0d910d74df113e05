"""Run the int8 encoder in ONNX Runtime, without torch."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .weights import EncoderWeights
from .wordpieces import Batch, WordPieces, make_batches

# A batch of this size stays in a core's own cache.
_BATCH_SLOTS = 256
# Slots for each piece, with padding.
_PADDED = 1.3


class OnnxRuntime:
    """One single-threaded session, which `threads` threads feed with a batch each.

    That is faster than splitting each matrix product between cores, and leaves no thread
    behind to be lost in a fork.
    """

    def __init__(self, weights: EncoderWeights, *, threads: int) -> None:
        # Unless this is set before its import, ONNX Runtime saves a device id and uploads events.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        self.threads = threads
        self.width = weights.config["hidden_size"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # A memory plan for each shape of batch takes memory, and saves no time.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._values = [
            onnxruntime.OrtValue.ortvalue_from_numpy(v) for v in weights.tensors.values()
        ]
        options.add_external_initializers(list(weights.tensors), self._values)
        self.session = onnxruntime.InferenceSession(
            weights.graph,
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is not vectorised, and takes eight times as long as its parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def predict(self, pieces: WordPieces) -> np.ndarray:
        """(slots, width) vectors."""
        vectors = np.empty((len(pieces.ids), self.width), np.float32)

        def run(batch: Batch) -> None:
            inputs = {"ids": batch.ids, "positions": batch.positions, "segments": batch.segments}
            (output,) = self.session.run(None, inputs)
            real = batch.segments > 0
            vectors[batch.slots[real]] = output[real]

        # A single review is shared between the threads too.
        size = min(_BATCH_SLOTS, round(_PADDED * len(pieces.ids) / self.threads))
        batches = list(make_batches(pieces, size=size, share_rows=False))
        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                list(pool.map(run, batches))
        return vectors
