"""Gathers what an article says of each incident: from the reader or, for other types, from the mentions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from models.annotation.reader.labels import TYPES
from models.coreference.rows import status_of
from models.incidents.kinds import CONSEQUENCES
from models.incidents.reports.dates import ArticleDates
from models.lexicon.ontology import Kind, Occurrence, Ontology
from models.records import Document, EventMention, Filler, Reading, Role

_LEAD_SENTENCES = 2
_EVERYDAY = frozenset({"transport", "phone-write", "transfer-money"})  # most stories have some in passing


class Member(NamedTuple):
    """A mention with its cluster."""

    mention: EventMention
    cluster_id: str
    is_typed: bool  # the cluster is


@dataclass
class Draft:
    scope: str
    kind: Kind
    confidence: float
    is_leading: bool  # the article opens with it
    is_read: bool  # by the reader
    passages: list[list[Filler]]  # in reading order
    members: list[Member] = field(default_factory=list)

    def fillers(self, *roles: str) -> list[Filler]:
        """Passage by passage, and within one the surest first."""
        ranked = (sorted(own, key=lambda filler: -filler.score) for own in self.passages)
        return [filler for own in ranked for filler in own if filler.role in roles]


def drafts_of(
    document: Document, members: Sequence[Member], ontology: Ontology, families: Mapping[str, str]
) -> list[Draft]:
    annotation = document.annotation
    if not annotation.readings and not any(member.mention.attributes.event_type for member in members):
        return []
    rows = {
        (annotation.sentences[m.sentence].field, m.start, m.end): n for n, m in enumerate(annotation.mentions)
    }
    free = dict(sorted((rows[member.mention.trigger[:3]], member) for member in members))
    by_sentence = defaultdict(list)
    for row in free:
        by_sentence[annotation.mentions[row].sentence].append(row)

    drafts = list(_read_drafts(annotation.readings, annotation.fillers))
    for draft in drafts:
        for trigger in draft.fillers("trigger"):
            for row in by_sentence[trigger.sentence]:
                mention = annotation.mentions[row]
                if row in free and mention.start < trigger.end and trigger.start < mention.end:
                    draft.members.append(free.pop(row))
    for draft in drafts:
        beside = [row for row in by_sentence[draft.fillers("trigger")[0].sentence] if row in free]
        own = [row for row in beside if ontology.own_rules.kind_of(_occurrence(free[row])).event_type]
        if (
            own and draft.kind.event_type in CONSEQUENCES
        ):  # the user's type is the cause that the reader lacks
            draft.members.insert(0, free.pop(own[0]))
        draft.kind = _in_ontology(draft, ontology)
        untyped = [
            row for row in beside if row in free and free[row].mention.attributes.event_type in (None, *TYPES)
        ]
        if untyped and not draft.members:  # so that the event can be followed to a mention
            draft.members.append(free.pop(untyped[0]))
    owners = {member.cluster_id: draft for draft in reversed(drafts) for member in draft.members}
    for row, member in list(free.items()):
        if member.cluster_id in owners and member.mention.attributes.event_type in (None, *TYPES):
            owners[member.cluster_id].members.append(free.pop(row))
    told = [draft for draft in drafts if draft.kind.event_type]
    return told + _mention_drafts(document, free, ontology, families)


def _read_drafts(readings: Sequence[Reading], fillers: Sequence[Filler]) -> Iterator[Draft]:
    own = defaultdict(list)
    for filler in fillers:
        own[filler.reading].append(filler)
    opening = None
    for number, reading in enumerate(readings):
        if reading.passage and reading.is_opening and opening:
            opening.passages.append(own[number])
            continue
        kind = Kind(reading.event_type, reading.subtype)
        draft = Draft(reading.scope, kind, reading.confidence, not reading.passage, True, [own[number]])
        if opening is None and (draft.is_leading or reading.is_opening):
            opening = draft
        yield draft


def _occurrence(member: Member) -> Occurrence:
    mention = member.mention
    return Occurrence(
        mention.trigger.lemma, mention.trigger.pos, mention.context.sentence, *mention.span_in_sentence
    )


def _in_ontology(draft: Draft, ontology: Ontology) -> Kind:
    """A user's rule for one of its triggers overrides the reader."""
    kinds = [ontology.kind_of(_occurrence(member), draft.kind) for member in draft.members]
    if own := [kind for kind in kinds if kind.event_type and kind != draft.kind]:
        return own[0]
    return kinds[0] if kinds else draft.kind if ontology.default_rules else Kind()


def _mention_drafts(
    document: Document, members: Mapping[int, Member], ontology: Ontology, families: Mapping[str, str]
) -> list[Draft]:
    """Mentions of one family tell of one incident, unless they have different dates."""
    annotation, dates = document.annotation, ArticleDates(document)
    typed = {row: member for row, member in members.items() if _makes_a_report(member, ontology)}
    if not typed:
        return []
    body = sorted(
        {m.sentence for m in annotation.mentions if annotation.sentences[m.sentence].field == "text"}
    )
    lead_end = body[:_LEAD_SENTENCES][-1] if body else len(annotation.sentences)
    roles = defaultdict[int, list[Role]](list)
    for role in annotation.roles:
        roles[role.mention].append(role)
    for row in typed:  # "held an election on Monday" dates the election
        mention = annotation.mentions[row]
        held = roles.get(row - 1, []) if annotation.mentions[row - 1].sentence == mention.sentence else []
        if any(role.role == "target" and role.start <= mention.start < role.end for role in held):
            roles[row] += [role for role in held if role.role == "time"]
    drafts: dict[object, Draft] = {}
    latest: dict[str, object] = {}  # by family and by cluster, the draft that an undated mention joins
    for row, member in typed.items():
        mention, attributes = annotation.mentions[row], member.mention.attributes
        fillers = [Filler(0, *mention[:3], "trigger", "", "", 1.0)]
        fillers += [Filler(0, mention.sentence, r.start, r.end, r.role, "", "", r.score) for r in roles[row]]
        kind, status = Kind(attributes.event_type or "", attributes.subtype or ""), status_of(attributes)
        family = families[kind.event_type]
        date = next(dates.claims([filler for filler in fillers if filler.role == "time"], False), None)
        key = latest.get(member.cluster_id, latest.get(family, family))
        if date and (known := drafts.get(key)):
            # Two days running may be one night or two time zones, unless each has a place of its own.
            ours, theirs = _places(document, fillers), _places(document, known.fillers("place"))
            slack = 0 if ours and theirs and ours.isdisjoint(theirs) else 1
            if any(
                date.period.days_from(c.period) > slack
                for c in dates.claims(known.fillers("time")[:1], False)
            ):
                key = family, date.period
        latest[member.cluster_id] = key
        latest.setdefault(family, key)
        if date and status == "happened" and date.period.first > document.article.date:
            status = "planned"  # "next week's summit"
        is_leading = mention.sentence <= lead_end
        scope = status if status != "happened" else "news" if is_leading or date else "reference"
        draft = drafts.setdefault(key, Draft(scope, kind, mention.type_score or 0.5, is_leading, False, []))
        draft.passages.append(fillers)
        draft.members.append(member)
    return [draft for draft in drafts.values() if _is_particular(draft)]


def _places(document: Document, fillers: Sequence[Filler]) -> set[str]:
    """The words of their places."""
    article, sentences = document.article, document.annotation.sentences
    spans = (
        article.field(sentences[f.sentence].field)[f.start : f.end] for f in fillers if f.role == "place"
    )
    return {word for span in spans for word in span.lower().split()}


def _makes_a_report(member: Member, ontology: Ontology) -> bool:
    """The reader has the last word on its own types, unless a user's rule gives one."""
    attributes = member.mention.attributes
    if not attributes.event_type or status_of(attributes) == "generic":
        return False
    return attributes.event_type not in TYPES or bool(
        ontology.own_rules.kind_of(_occurrence(member)).event_type
    )


def _is_particular(draft: Draft) -> bool:
    """Whether the article says enough to tell this incident from others. A passing word does not."""
    triggers = [member.mention.trigger for member in draft.members]
    has_verb, is_repeated = any(trigger.pos != "n" for trigger in triggers), len(triggers) > 1
    if triggers[0].field == "title" or (draft.is_leading and (has_verb or draft.fillers("time"))):
        return True
    particulars = has_verb + is_repeated + draft.is_leading - 2 * (draft.kind.event_type in _EVERYDAY)
    particulars += 2 * bool(draft.fillers("time")) + sum(
        bool(draft.fillers(r)) for r in ("actor", "target", "place")
    )
    return particulars >= (4 if draft.scope == "news" else 5)
