"""All that one story gives before it meets the others: its articles' rows, reports and totals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from models.coreference.rows import cluster_id_of, document_row
from models.incidents.kinds import families_of
from models.incidents.places import Toponym, locate
from models.incidents.report import Report, Total
from models.incidents.reports.article import ArticleReports
from models.incidents.reports.drafts import Member
from models.records import Document, Link
from models.selection import ClusterSettings


class StoryRows(NamedTuple):
    documents: list[dict[str, Any]]  # without `main_event_id`, and with `other_fields` as they came
    reports: list[Report]
    totals: list[Total]


def members_of(cluster: Sequence[Link], cluster_id: str | None = None) -> list[Member]:
    cluster_id = cluster_id or cluster_id_of(link.mention.mention_id for link in cluster)
    is_typed = any(link.mention.attributes.event_type for link in cluster)
    return [Member(link.mention, cluster_id, is_typed) for link in cluster]


def story_rows(
    story: str, documents: Sequence[Document], members: Iterable[Member], settings: ClusterSettings
) -> StoryRows:
    by_article, families = defaultdict(list), families_of(settings.ontology)
    for member in members:
        by_article[member.mention.origin.doc_id].append(member)
    rows, reports, totals = [], list[Report](), list[Total]()
    for document, toponyms in zip(documents, locate(documents, settings.country), strict=True):
        places = {"places": list(map(_place_row, toponyms)), "other_fields": document.article.other_fields}
        rows.append(document_row(document) | places)
        article = ArticleReports(document, by_article[document.article.doc_id], toponyms, settings, families)
        reports += article.reports(story)
        totals += article.totals()
    return StoryRows(rows, _with_own_clusters(reports), totals)


def _with_own_clusters(reports: list[Report]) -> list[Report]:
    """A cluster takes the event of one of its reports: the first that has it as news and has no other yet."""
    holders = defaultdict(list)
    for report in sorted(reports, key=lambda report: (not report.is_fresh, not report.is_main, report.order)):
        for cluster_id in report.cluster_ids:
            holders[cluster_id].append(report)
    owned = defaultdict[str, list[str]](list)
    for cluster_id in sorted(holders, key=lambda name: (len(holders[name]), name)):
        first = holders[cluster_id][0]
        peers = (report for report in holders[cluster_id][:2] if report.is_fresh == first.is_fresh)
        owner = first if len(holders[cluster_id]) > 2 else next((r for r in peers if not owned[r.key]), first)
        owned[owner.key].append(cluster_id)
    return [report._replace(own_cluster_ids=tuple(owned[report.key])) for report in reports]


def _place_row(toponym: Toponym) -> dict[str, Any]:
    words = {name: getattr(toponym, name) for name in ("field", "start", "end", "text")}
    return words | {
        name: getattr(toponym.place, name) for name in ("geoname_id", "country", "latitude", "longitude")
    }
