"""Where one run keeps what its jobs hand to each other."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa

from transforms.storage.parts import Row, WriteParts


@dataclass(frozen=True)
class Workspace:
    scratch: str  # removed when the run ends
    annotations: str  # this model's kept annotations
    model_id: str

    def folder(self, name: str) -> str:
        return f"{self.scratch}/{name}"

    def writer(self, name: str, schema: pa.Schema, weigh: Callable[[Row], int], limit: int) -> WriteParts:
        return WriteParts(self.folder(name), self.folder("drafts"), schema, weigh, limit)
