"""Beam's local engine, with work that goes to whichever worker is free.

FnApiRunner cuts a stage into one share for each worker beforehand. Shares differ in weight, and a laptop's
cores in speed, so all but one would end the stage idle.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from runners.private_names import BundleRunner, Engine

_PIECES_A_WORKER = 64

Bundle = dict[str, list[bytes]]  # encoded elements, by the step that reads them


class Pieces:
    """A stage's input, handed out in ever smaller bundles: few in all, and little to wait for at the end."""

    def __init__(self, inputs: dict[str, Any], workers: int) -> None:
        self._names, self._stride, self._lock = list(inputs), workers * 3 // 2, threading.Lock()
        cut = {name: buffer.partition(_PIECES_A_WORKER * workers) for name, buffer in inputs.items()}
        self._left = [(name, piece) for name in cut for piece in cut[name] if any(piece)]

    def take(self) -> Bundle:
        """From all over, since tasks come heaviest first."""
        with self._lock:
            taken = self._left[:: self._stride]
            del self._left[:: self._stride]
        return {name: [data for own, piece in taken if own == name for data in piece] for name in self._names}


class SharingEngine(Engine):
    def run_stage(self, workers: list[BundleRunner], inputs: dict[str, Any]) -> Any:
        """The result of one bundle. The others' hold only metrics, which no job reads."""
        pieces = Pieces(inputs, len(workers))

        def work(run: BundleRunner, bundle: Bundle) -> Any:
            result = run(bundle)
            while any((bundle := pieces.take()).values()):
                run(bundle)
            return result

        with ThreadPoolExecutor(len(workers)) as threads:
            result, *_ = threads.map(work, workers, [pieces.take() for _ in workers])
        return result
