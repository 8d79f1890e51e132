"""Finds a pretrained BERT encoder, by its name on the model hub or in a folder."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from models.errors import UserError

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
# The trained weights fit this commit of it, whatever the hub's main branch becomes.
_REVISIONS = {DEFAULT_BASE: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
BASE_FILES = ("config.json", "model.safetensors", "vocab.txt")
_SPARE_EMBEDDINGS = 128  # some encoders round their table up to a size that suits a GPU

Tensors = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Base:
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        with self._reading("config.json") as path:
            return json.loads(path.read_text(encoding="utf-8"))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        with self._reading("vocab.txt") as path:
            pieces = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
            if len(pieces) < self.config["vocab_size"] - _SPARE_EMBEDDINGS:
                raise ValueError(f"it has {len(pieces):,} of {self.config['vocab_size']:,} lines")
        return {piece: index for index, piece in enumerate(pieces)}

    def tensors(self, prefix: str = "") -> Tensors:
        """The weights whose names start with `prefix`, named as in `transformers.BertModel`."""
        with self._reading("model.safetensors") as path, safe_open(path, "np") as file:
            names = {_plain_name(stored): stored for stored in file.keys()}  # noqa: SIM118
            return {
                name: file.get_tensor(stored).astype(np.float32, copy=False)
                for name, stored in names.items()
                if name.startswith(prefix) and not name.endswith("_ids")
            }

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except (ValueError, SafetensorError) as error:
            raise UserError(f"{self.folder / name} is damaged: {error}. Download it again.") from error


def _plain_name(stored: str) -> str:
    return stored.removeprefix("bert.").replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def fetch_base(name: str = DEFAULT_BASE) -> Base:
    """The encoder in the folder or at the URL `name`, or else the hub's. A cached one needs no network."""
    from models.annotation.encoder.folders import local_folder

    is_folder = "://" in name or Path(name).is_dir()
    base = Base(local_folder(name, BASE_FILES) if is_folder else _from_hub(name))
    if base.config.get("model_type", "bert") != "bert":
        raise UserError(
            f"The encoder {name} is a {base.config['model_type']} model. "
            "It must have BERT's architecture, as MiniLM, BERT and SpanBERT do."
        )
    return base


def _from_hub(name: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.utils import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    disable_progress_bars()
    revision = _REVISIONS.get(name, "main")
    try:
        paths = [hub.try_to_load_from_cache(name, file, revision=revision) for file in BASE_FILES]
        if not all(isinstance(path, str) for path in paths):
            paths = [hub.hf_hub_download(name, file, revision=revision) for file in BASE_FILES]
    except Exception as error:  # the hub's client raises its own, its HTTP library's and OS errors
        raise UserError(
            f"The encoder {name} is not a folder, and can't be had from the model hub "
            f"({type(error).__name__}). To work offline, copy its {', '.join(BASE_FILES)} "
            f"from https://huggingface.co/{name}/tree/{revision} into a folder, and pass --encoder FOLDER."
        ) from error
    return Path(str(paths[0])).parent
