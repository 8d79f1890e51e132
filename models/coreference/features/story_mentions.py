"""The mentions of some stories, with all that is known of each before any two are compared."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from models.coreference.features.traits import traits_of
from models.coreference.linker import Linker
from models.coreference.matrices import Indices, codes_of, runs_of
from models.coreference.mentions import Selected
from models.coreference.occasions import occasions_of
from models.coreference.stories.likeness import TermTable
from models.coreference.stories.profiles import article_terms, counted
from models.coreference.terms import terms_of
from models.lexicon.ontology import Kind, Occurrence, load_ontology
from models.records import ArticleTerms, Document, EventMention

ROLES = ("actor", "target", "place")


class Selection(NamedTuple):
    """An article, and those of its mentions that are to be linked."""

    document: Document
    selected: Sequence[Selected]


class StoryMentions:
    """Its arrays have a value for each mention, story by story in reading order, or for each term.

    Senses, lemmas and terms are numbered anew in each story, so no story has any in common with another.
    """

    def __init__(self, stories: Sequence[Sequence[Selection]], linker: Linker) -> None:
        self.linker = linker
        articles, sizes = list(chain.from_iterable(stories)), np.array(list(map(len, stories)))
        story_of_article = np.repeat(np.arange(len(stories)), sizes)
        self.document = np.repeat(np.arange(len(articles)), [len(found) for _, found in articles])
        self.story = story_of_article[self.document]
        self.n_documents, self.first_document = sizes[self.story], (sizes.cumsum() - sizes)[self.story]
        self.vectors = np.concatenate(
            [document.annotation.vectors.take([row for row, _ in own], 0) for document, own in articles]
        )
        self._read_mentions(articles)
        terms = [article_terms(document) for document, _ in articles]
        self._index_terms(articles, terms, story_of_article)
        self.articles = {
            number: TermTable(list(map(counted, terms[own])), linker.background)
            for number, own in enumerate(runs_of(story_of_article))
            if sizes[number] > 1
        }

    def _read_mentions(self, articles: Sequence[Selection]) -> None:
        self.mentions: list[EventMention] = []
        kinds, numbers = [], list[int]()
        for document, found in articles:
            annotated, known = document.annotation.mentions, occasions_of(document)
            published = document.article.date.toordinal()
            for row, mention in found:
                own, (day, is_further, first) = annotated[row], known[row]
                if first != own.chain:
                    mention = mention._replace(chain_id=mention.mention_id)
                self.mentions.append(mention)
                kinds.append((own.event_type, own.subtype) if own.type_score else _default_kind(mention))
                numbers += own.sentence, published, day, is_further
        self.sentence, self.published, self.day, self.is_further = np.array(numbers).reshape(-1, 4).T
        self.traits = traits_of(self.mentions, kinds)
        stories, triggers = self.story.tolist(), [mention.trigger for mention in self.mentions]
        _, _, _, texts, lemmas, parts, _ = zip(*triggers, strict=True)
        senses = list(zip(stories, lemmas, parts, strict=True))
        self.senses, self.sense = list(dict.fromkeys(senses)), np.array(codes_of(senses))
        self.lemma = np.array(codes_of(zip(stories, lemmas, strict=True)))
        self.head = self.story << 32 | np.array(list(map(_head_term, texts, parts)))

    def _index_terms(
        self, articles: Sequence[Selection], terms: list[ArticleTerms], stories: Indices
    ) -> None:
        """Lays all the terms end to end, and finds each mention's sentence and trigger among them."""
        owners = np.repeat(np.arange(len(terms)), [len(found.ids) for found in terms])
        ids, offsets, self.term_roles = map(np.concatenate, list(zip(*terms, strict=True))[:3])
        table = np.array(list(chain.from_iterable(map(_offsets, articles))), np.int64)
        table = table.reshape(-1, 5 + 2 * len(ROLES))
        self.bounds = np.searchsorted(
            owners << 32 | offsets, self.document[:, None] << 32 | table[:, 1:] + table[:, :1]
        )
        self.terms, self.rarity = stories[owners] << 32 | ids, -np.log(self.linker.background.share(ids))

        # How central a trigger is comes from the text, so it is the same whichever mentions were given.
        head_ids = self.head.astype(np.uint32)  # without their stories
        uses, heads = np.sort(ids.astype(np.int64) << 31 | owners), head_ids.astype(np.int64) << 31
        users = _count(uses[np.diff(uses, prepend=-1) > 0], heads | self.first_document, self.n_documents)
        amounts = {
            "rarity": -np.log(self.linker.background.share(head_ids)) / 5,
            "repeats": np.log1p(_count(uses, heads | self.document, 1)),
            "spread": (users - 1).clip(min=0) / (self.n_documents + 1),
            "depth": np.log1p(self.sentence.clip(max=30)) / 2,
        }
        self.amounts = {name: values.astype(np.float32) for name, values in amounts.items()}


def _default_kind(mention: EventMention) -> Kind:
    """For a model without a type head. It serves as knowledge of synonyms, whatever the user's ontology."""
    trigger, sentence = mention.trigger, mention.context.sentence
    return load_ontology(None).kind_of(
        Occurrence(trigger.lemma, trigger.pos, sentence, *mention.span_in_sentence)
    )


def _offsets(article: Selection) -> list[int]:
    """For each mention: where its field and sentence start, its trigger, its sentence's end, its `ROLES`."""
    (about, annotation, *_), selected = article
    shifts, absent = {"title": 0, "text": len(about.title) + 1}, [0] * 2 * len(ROLES)
    fillers = defaultdict[int, list[int]](absent.copy)
    for row, start, end, role, _ in sorted(annotation.roles, key=attrgetter("score")):
        if role in ROLES:
            at = 2 * ROLES.index(role)
            fillers[row][at : at + 2] = start, end
    table: list[int] = []
    for row, _ in selected:
        index, start, end = annotation.mentions[row][:3]
        field, first, last, _ = annotation.sentences[index]
        table += shifts[field], first, start, end, last, *fillers.get(row, absent)
    return table


@lru_cache(maxsize=1 << 14)
def _head_term(trigger: str, pos: str) -> int:
    ids = terms_of(trigger).ids.tolist() or [0]
    return ids[0 if pos == "v" else -1]


def _count(ordered: Indices, lows: Indices, width: Indices | int) -> Indices:
    return np.searchsorted(ordered, lows + (width - 1), side="right") - np.searchsorted(ordered, lows)
