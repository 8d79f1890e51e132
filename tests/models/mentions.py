"""A mention to fill in with `_replace`."""

import datetime

from models.records import EventMention

BLANK = EventMention(**dict.fromkeys(EventMention._fields))._replace(
    date=datetime.date(2024, 3, 5),
    field="text",
    start=0,
    end=1,
    paragraph=1,
    entities=(),
    timestamps=(),
    places=(),
    participants=(),
)
