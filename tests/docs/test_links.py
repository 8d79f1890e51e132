import re

import pytest

from tests.docs.pages import PAGES, ROOT, prose, read


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(read(page))))
    for target in targets:
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield ((ROOT / page).parent / path).resolve() if path else (ROOT / page).resolve(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(read(page)), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    broken = [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {path for path, _ in links("README.md")}
    assert [page for page in PAGES if (ROOT / page).resolve() not in linked] == ["README.md"]
