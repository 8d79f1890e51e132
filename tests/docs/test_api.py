import pkgutil

from tests.docs.pages import read, table_rows


def test_the_public_names_exist_and_are_the_examples_imports():
    names = [row[0] for row in table_rows(read("docs/api.md"))]
    assert len(names) == 5
    for name in names:
        pkgutil.resolve_name(name)
        assert "from {} import {}\n".format(*name.rsplit(".", 1)) in read("examples/own_pipeline.py")
