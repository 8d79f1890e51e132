"""Reads the manual's Markdown."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def sections(page):
    parts = re.split(r"^## (.*)$", read(page), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def code(text, language):
    return [body for name, body in _FENCE.findall(text) if name == language]


def prose(text):
    return _FENCE.sub("", text)


def table_rows(text):
    """The cells of the table rows that start with a name in backticks."""
    lines = (line for line in text.splitlines() if line.startswith("| `"))
    return [[cell.strip().strip("`") for cell in line.strip("|").split(" | ")] for line in lines]
