"""Links the mentions of each story into clusters: first under each key, then across keys and windows."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from models.coreference.agglomerate import FORBIDDEN, Unions, average_link
from models.coreference.features.candidates import candidates_of
from models.coreference.features.story_mentions import Selection, StoryMentions
from models.coreference.linker import Linker
from models.coreference.linking.constraints import barrier_of, may_attract
from models.coreference.linking.link_evidence import LinkEvidence
from models.coreference.matrices import Indices, Matrix, codes_of, equal, runs_of
from models.coreference.mentions import selected_mentions
from models.records import Document, EventMention, Link, window_of
from models.selection import ClusterSettings

# A story is linked a block of new mentions at a time, together with a few members of the clusters that are
# filed under their keys. So its cost is linear in its mentions.
BLOCK = 400
_PACK = 160  # mentions of small stories that share a block
_RECALLED = 300  # mentions
_EXEMPLARS = 4  # of each cluster
_ON_FILE = 8  # clusters under each synset
_LARGEST = 8  # clusters that are recalled whatever their synsets


def link_stories(
    stories: Iterable[Sequence[Document]], linker: Linker, settings: ClusterSettings
) -> list[list[list[Link]]]:
    """Each story's clusters, which do not depend on the other stories."""
    selections = [selections_of(documents, settings) for documents in stories]
    sizes = [sum(len(selected) for _, selected in own) for own in selections]
    clusters: list[list[list[Link]]] = [[] for _ in selections]
    for pack in _packs(sizes):
        story = StoryMentions([selections[number] for number in pack], linker)
        numbers = np.array(pack)[story.story].tolist()
        for first, links in _link(story, linker, settings):
            clusters[numbers[first]].append(links)
    return clusters


def selections_of(documents: Sequence[Document], settings: ClusterSettings) -> list[Selection]:
    ordered = sorted(documents, key=lambda document: (document.article.date, document.article.doc_id))
    return [Selection(document, selected_mentions(document, settings)) for document in ordered]


def _packs(sizes: Sequence[int]) -> list[list[int]]:
    """Small stories share a block, since NumPy takes longer to start on one than to work through it."""
    packs: list[list[int]] = []
    room = 0
    for size, number in sorted((size, number) for number, size in enumerate(sizes) if size):
        if size > room:
            packs.append([])
            room = _PACK
        packs[-1].append(number)
        room -= size
    return packs


def _link(
    story: StoryMentions, linker: Linker, settings: ClusterSettings
) -> Iterator[tuple[int, list[Link]]]:
    """Each cluster, with the row of its first mention."""
    mentions = story.mentions
    threshold = linker.threshold if settings.threshold is None else settings.threshold
    first_threshold = min(0.99, linker.first_threshold + threshold - linker.threshold)
    keys = [group_key(mention, settings.window_days) for mention in mentions]
    groups = np.array(codes_of(keys))
    clusters, evidence = given_clusters(story), LinkEvidence(mentions)
    earlier = ClusterIndex(keys, clusters)
    for rows in np.array_split(np.arange(len(mentions)), -(-len(mentions) // BLOCK)):
        is_last = rows[-1] == len(mentions) - 1
        if rows[0]:
            rows = np.union1d(earlier.recall(rows), rows)
        labels = clusters.labels(rows)
        candidates = candidates_of(story, rows, labels)
        pairs = candidates.pairs
        scores = linker.probabilities(
            candidates.table(linker.features), runs_of(story.story[rows][pairs.first])
        )
        scores *= may_attract(story, rows, candidates, settings.window_days)
        attraction = pairs.matrix(scores, len(rows))
        barrier = barrier_of([mentions[row] for row in rows], pairs, scores, settings.ontology)
        barrier[~equal(story.story[rows])] = FORBIDDEN
        labels = within_keys(attraction, barrier, groups[rows], first_threshold, labels)
        labels = across_keys(attraction, barrier, threshold, labels)
        clusters.adopt(rows, labels)
        evidence.record(rows, labels, candidates, (scores + pairs.of(barrier)).clip(min=0))
        if not is_last:
            earlier.add(rows)
    return ((rows[0], evidence.links(rows)) for rows in clusters.sets())


def within_keys(
    attraction: Matrix, barrier: Matrix, groups: Indices, threshold: float, labels: Indices
) -> Indices:
    """The first step: only mentions with the same window and synset key attract each other."""
    return average_link(attraction * equal(groups) + barrier, threshold, labels)


def across_keys(attraction: Matrix, barrier: Matrix, threshold: float, labels: Indices) -> Indices:
    """The second step: whole clusters of any key and window meet, by the mean score of all their pairs."""
    return average_link(attraction + barrier, threshold, labels)


def given_clusters(story: StoryMentions) -> Unions:
    """What is joined from the start: each chain, and the same mention in copies of one report."""
    clusters = Unions(len(story.mentions))
    firsts: dict[Hashable, int] = {}
    for row, (number, mention) in enumerate(zip(story.story.tolist(), story.mentions, strict=True)):
        copy = number, mention.origin.report_id, mention.context.sentence, mention.span_in_sentence
        for key in ((mention.chain_id, mention.attributes.event_type), copy):
            if (first := firsts.setdefault(key, row)) != row:
                clusters.join(first, row)
    return clusters


class GroupKey(NamedTuple):
    """Within a story, the groups of Torabi Asr et al., section 4.3."""

    window: int
    synset: str


def group_key(mention: EventMention, window_days: int) -> GroupKey:
    """A lemma that WordNet lacks is its own key."""
    return GroupKey(
        window_of(mention.origin.date, window_days), mention.trigger.synset or mention.trigger.lemma
    )


class ClusterIndex:
    """Stands in for all the mentions linked so far, at a cost that does not grow with their number."""

    def __init__(self, keys: Sequence[GroupKey], clusters: Unions) -> None:
        self._synsets, self._clusters = [key.synset for key in keys], clusters
        self._filed: dict[str, list[int]] = defaultdict(list)
        self._largest: list[int] = []

    def add(self, rows: Indices) -> None:
        """Files the clusters of these mentions, which have just been linked, under each of their synsets."""
        met = defaultdict(list)
        for row in rows.tolist():
            met[self._synsets[row]].append(row)
        for synset, found in met.items():
            self._filed[synset] = self._ranked(self._filed[synset] + found)[:_ON_FILE]
        self._largest = self._ranked(self._largest + rows.tolist())[:_LARGEST]

    def recall(self, rows: Indices) -> Indices:
        """A few members of the clusters, of any window, that these new mentions may belong to."""
        clusters = self._clusters
        wanted: dict[int, float] = defaultdict(float)
        for synset, count in Counter(self._synsets[row] for row in rows.tolist()).items():
            for rank, root in enumerate(self._ranked(self._filed[synset])):
                wanted[root] += (count * len(clusters.members(root))) ** 0.5 / (1 + rank)
        roots = dict.fromkeys(self._largest + sorted(wanted, key=lambda root: -wanted[root]))
        members = (clusters.members(root) for root in roots)
        spread = [row for found in members for row in found[:: -(-len(found) // _EXEMPLARS)]]
        return np.array(spread[:_RECALLED], np.int64)

    def _ranked(self, rows: Iterable[int]) -> list[int]:
        """Their clusters, the largest first and then the latest."""
        roots = set(map(self._clusters.root, rows))
        return sorted(roots, key=lambda root: (-len(self._clusters.members(root)), -root))
