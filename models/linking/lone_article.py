"""The events of an article that no other reports on: its chains, as the model of Yao et al. scored them."""

from collections.abc import Iterator

from models.events.identity import in_conflict
from models.linking.evidence import FAINT
from models.ontology import Ontology
from models.records import Document, EventMention, Link


def link_lone_article(
    document: Document, chosen: list[tuple[int, EventMention]], threshold: float, ontology: Ontology
) -> Iterator[list[Link]]:
    mentions = dict(chosen)
    links = {index: Link(mention, 1.0) for index, mention in chosen}
    events: dict[int, list[int]] = {}  # each mention's, shared by its members
    for index, mention in chosen:
        found = document.annotation.mentions[index]
        other, score = found.antecedent, found.antecedent_percent / 100
        events[index] = [index]
        if other not in mentions or score < FAINT or in_conflict(mention, mentions[other], ontology):
            continue
        is_linked = score >= threshold
        if is_linked:
            events[index] = events[other]
            events[index].append(index)
        for row, partner in ((index, other), (other, index)):
            links[row] = _with_match(links[row], mentions[partner], score, is_linked)
    for index, members in events.items():
        if members[0] == index:
            yield [links[member] for member in members]


def _with_match(link: Link, other: EventMention, score: float, is_linked: bool) -> Link:
    if is_linked and score > (link.link_score or 0):
        reason = ("same lemma, " if other.lemma == link.mention.lemma else "") + "chain within the article"
        return link._replace(
            confidence=score, linked_to=other.mention_id, link_score=score, link_reason=reason
        )
    if not is_linked and score > (link.near_miss_score or 0):
        confidence = link.link_score or round(1 - score, 2)
        return link._replace(confidence=confidence, near_miss=other.mention_id, near_miss_score=score)
    return link
