"""A trained model on disk: the folder that ships in the package, or one that `pipelines.train` wrote."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from models.annotation.encoder.folders import local_folder
from models.annotation.encoder.pretrained import Base, Tensors, fetch_base
from models.errors import UserError

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "weights"
PARTS = ("encoder", "chains", "linker")
EVENT_HEADS = ("types", "roles")  # parts that a model may lack
BORROWED = ("reader", "sameness")  # and those for which it then uses the shipped model's
_FILES = ("model.json", *(f"{part}.safetensors" for part in PARTS))


@dataclass(frozen=True)
class TrainedModel:
    folder: Path

    @classmethod
    def open(cls, url: str | None = None) -> "TrainedModel":
        model = cls(local_folder(url, _FILES) if url else SHIPPED)
        if model.settings.get("format_version") != FORMAT_VERSION:
            found = model.settings.get("format_version")
            raise UserError(
                f"The model in {url} has format {found}; this release reads format {FORMAT_VERSION}."
            )
        return cls(local_folder(url, model.files)) if url else model

    @cached_property
    def settings(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "model.json").read_text(encoding="utf-8"))
        except ValueError as error:
            raise UserError(f"{self.folder / 'model.json'} is damaged: {error}") from error

    @property
    def event_heads(self) -> list[str]:
        return [part for part in EVENT_HEADS if part in self.settings]

    @property
    def files(self) -> list[str]:
        return [*_FILES, *(f"{part}.safetensors" for part in EVENT_HEADS + BORROWED if part in self.settings)]

    def with_part(self, part: str) -> "TrainedModel":
        return self if part in self.settings else TrainedModel(SHIPPED)

    def tensors(self, part: str) -> Tensors:
        file = self.folder / f"{part}.safetensors"
        try:
            stored = load_file(file)
            return {name: v.astype(np.float32) if v.dtype == np.float16 else v for name, v in stored.items()}
        except SafetensorError as error:
            raise UserError(f"{file} is damaged: {error}") from error

    def copy_to(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.files:
            shutil.copyfile(self.folder / name, folder / name)

    def digest(self, *parts: str) -> str:
        """A checksum of these parts' weights and settings."""
        checksum = hashlib.sha256(
            json.dumps([self.settings[part] for part in parts], sort_keys=True).encode()
        )
        for part in parts:
            checksum.update((self.folder / f"{part}.safetensors").read_bytes())
        return checksum.hexdigest()[:16]

    def base_of(self, part: str) -> str:
        """The checksum of the word embeddings that the encoder or the reader was trained with."""
        return str(self.settings[part]["embeddings"])

    def base(self, encoder: str | None = None, part: str = "encoder") -> Base:
        """The pretrained encoder that has those embeddings."""
        name = self.settings[part].get("base", self.settings["base"])
        base = fetch_base(encoder or name)
        if embeddings_digest(base) != self.base_of(part):
            raise UserError(
                f"The encoder in {base.folder} is not the one this model was trained on, "
                f"{name}. Pass that one as --encoder, or train with pipelines.train."
            )
        return base

    def reader_and_base(self, encoder: str | None) -> tuple["TrainedModel", Base]:
        """The model that has this one's reader, and that reader's base, which may not be the tagger's."""
        model = self.with_part("reader")
        return model, model.base(
            encoder if model.base_of("reader") == self.base_of("encoder") else None, "reader"
        )


@cache  # the tagger and the reader each check it, twice
def embeddings_digest(base: Base) -> str:
    return hashlib.sha256(
        base.tensors("embeddings.word")["embeddings.word_embeddings.weight"].data
    ).hexdigest()[:16]


def save_part(folder: Path, part: str, tensors: Tensors, settings: dict[str, Any], **shared: Any) -> None:
    """Writes one part's weights, and its settings into model.json."""
    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: np.ascontiguousarray(value) for name, value in tensors.items()}, folder / f"{part}.safetensors"
    )
    index = folder / "model.json"
    known = json.loads(index.read_text(encoding="utf-8")) if index.exists() else {}
    _write_settings(folder, {**known, "format_version": FORMAT_VERSION, **shared, part: settings})


def drop_event_heads(folder: Path) -> None:
    """For when the encoder that they read has changed."""
    kept = {part: value for part, value in TrainedModel(folder).settings.items() if part not in EVENT_HEADS}
    _write_settings(folder, kept)


def _write_settings(folder: Path, settings: dict[str, Any]) -> None:
    (folder / "model.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
