"""The files that the user's paths, folders and globs name."""

import glob
import logging
import os
import posixpath
import re
from collections.abc import Sequence
from typing import Any

from models.errors import UserError
from transforms.readers.forms import SUFFIXES
from transforms.readers.streams import locate, suffixes

_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|licen[cs]e|copying|notice|changelog|description|citation)([._-][a-z._-]*)?|_success|_\w*metadata",
    re.IGNORECASE,
)
_FORMS = f"Readable files end in {', '.join(SUFFIXES)}, with or without .gz, .bz2 or .zst."


def find_files(inputs: Sequence[str], exclude: Sequence[str] = ()) -> dict[str, int]:
    """Each file's full path or URL, in order, with its size. A file that is named twice comes once."""
    excluded = tuple(_identity(_full_name(*locate(folder))).rstrip("/") + "/" for folder in exclude)
    files = {}
    for pattern in inputs:
        try:
            files.update(_expand(pattern, excluded))
        except UserError:
            raise
        except Exception as error:  # each remote file system has errors of its own
            raise UserError(f"Cannot list {pattern}: {error}") from None
    if empty := [path for path, size in files.items() if not size]:
        logging.getLogger(__name__).warning("%d input file(s) are empty, such as %s.", len(empty), min(empty))
    unique = {_identity(path): path for path in sorted(files, reverse=True)}
    return {path: files[path] for path in sorted(unique.values())}


def _expand(pattern: str, excluded: tuple[str, ...]) -> dict[str, int]:
    if not pattern:
        raise UserError("--input is empty. Give a file, a folder or a glob.")
    system, root = locate(pattern)
    root = system._strip_protocol(root)
    if system.isfile(root):
        if suffixes(root)[0] not in SUFFIXES:
            raise UserError(f"The name of {pattern} does not say what form it has. {_FORMS}")
        return {_full_name(system, root): system.size(root) or 0}

    if system.isdir(root):
        found = system.find(root, detail=True)
    else:
        found = system.glob(root, detail=True) if glob.has_magic(root) else {}
        for name in [name for name, info in found.items() if info["type"] == "directory"]:
            found.update(system.find(name, detail=True))
        root = posixpath.dirname(re.split(r"[*?\[]", root)[0])

    files, unknown, outputs = {}, [], 0
    for name, info in found.items():
        path, steps = _full_name(system, name), name.removeprefix(root).split("/")
        if info["type"] == "directory" or _is_clutter(steps):
            continue
        if _identity(path).startswith(excluded):
            outputs += 1
        elif suffixes(name)[0] in SUFFIXES:
            files[path] = info["size"] or 0
        else:
            unknown.append(steps[-1])
    skipped = f"{len(unknown):,} file(s) of another form, such as {min(unknown, default='')}"
    if not files:
        if outputs:
            raise UserError(
                f"{pattern} lies in the output folder, which is not read. Choose another --output."
            )
        hint = f"It has {skipped}. {_FORMS}" if unknown else "Check the path given to --input."
        raise UserError(f"No input file matches {pattern}. {hint}")
    if unknown:
        logging.getLogger(__name__).warning("%s: skipped %s.", pattern, skipped)
    return files


def _is_clutter(steps: list[str]) -> bool:
    """Hidden files, Office's lock files, macOS's and Spark's leftovers, and notes about the corpus."""
    if any(step.startswith((".", "~$")) or step in ("__MACOSX", "_temporary") for step in steps):
        return True
    # "license-revoked.json" is an article, and "LICENSE-DATA.txt" is not.
    name = steps[-1]
    stem = name.partition(".")[0]
    return bool(_ABOUT_THE_CORPUS.fullmatch(name)) and (stem.isupper() or stem.strip("_").isalpha())


def _full_name(system: Any, name: str) -> str:
    return system._strip_protocol(name) if "file" in system.protocol else system.unstrip_protocol(name)


def _identity(path: str) -> str:
    return path if "://" in path else os.path.realpath(path)
