"""`state/stories/`: each article's story, with all that it takes to find that and its annotation again."""

import datetime
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from models.coreference.stories.profiles import profile_of
from models.records import Document
from transforms.schemas import schema_of
from transforms.storage.parts import read_table


class StoryRow(NamedTuple):
    doc_id: str
    date: datetime.date
    story: str = ""
    duplicate_of: str | None = None
    content_key: str = ""
    mentions: str = "null"  # those that the input gave, as JSON
    profile: Sequence[bytes] = ()
    began: datetime.date | None = None  # the day of its story's first article

    @classmethod
    def of(cls, document: Document) -> Self:
        """Without a story yet."""
        article, profile = document.article, profile_of(document).packed()
        return cls(
            article.doc_id, article.date, "", None, article.content_key, json.dumps(article.mentions), profile
        )


SCHEMA = schema_of(StoryRow)


def read_stories(url: str) -> Iterator[StoryRow]:
    return (StoryRow(**row) for row in read_table(url).to_pylist())
