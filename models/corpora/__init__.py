"""Readers of labelled corpora, in their published formats."""

from pathlib import Path

from models.corpora.labelled import LabelledDocument
from models.errors import UserError

FORMATS = ("ecbplus", "meantime", "timeml", "ace", "jsonl")


def read_corpus(spec: str, split: str = "all") -> list[LabelledDocument]:
    """Reads `FORMAT:PATH`. Only ECB+ and MEANTIME have splits: the other formats are read whole."""
    from models.corpora import ace, ecbplus, jsonl, meantime, timeml

    form, _, path = spec.partition(":")
    if form not in FORMATS or not path:
        raise UserError(f"A corpus is named as FORMAT:PATH, with one of {', '.join(FORMATS)}. Got {spec!r}.")
    if not Path(path).exists():
        raise UserError(f"The corpus {path} does not exist.")
    if form == "ecbplus":
        return ecbplus.read_ecbplus(path, split)
    if form == "meantime":
        return meantime.read_meantime(path, split)
    return {"timeml": timeml.read_timeml, "ace": ace.read_ace, "jsonl": jsonl.read_jsonl}[form](path)
