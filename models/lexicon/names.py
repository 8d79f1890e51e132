"""Folds the variants of a name together."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from operator import itemgetter

_TITLES = frozenset({"the", "mr", "mrs", "ms", "dr", "sir", "president", "senator", "sen", "gov"})
_LEGAL_FORMS = frozenset(
    {"ag", "and", "co", "company", "corp", "corporation", "inc", "incorporated", "limited", "llc", "ltd"}
    | {"nv", "plc", "sa", "gmbh"}
)
_ALIASES = {
    **dict.fromkeys(("us", "usa", "united states of america"), "united states"),
    **dict.fromkeys(("uk", "britain", "great britain"), "united kingdom"),
    "un": "united nations",
    "eu": "european union",
    "ussr": "soviet union",
    "uae": "united arab emirates",
}
_DROPPED = re.compile(r"['’]s\b|[.'’\u0300-\u036f]")


@functools.lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """The name without case, accents, punctuation, titles or legal form: "ACME Corp." gives "acme"."""
    words = re.findall(r"\w+", _DROPPED.sub("", unicodedata.normalize("NFKD", name).casefold()))
    first, last = 0, len(words)
    while last - first > 1 and words[last - 1] in _LEGAL_FORMS:
        last -= 1
    while last - first > 1 and words[first] in _TITLES:
        first += 1
    key = " ".join(words[first:last]) or name
    return _ALIASES.get(key, key)


@functools.lru_cache(maxsize=1 << 16)
def short_forms(key: str) -> tuple[str, ...]:
    """The keys that may stand for this one: its first words, its last word and its initials."""
    words = key.split()
    if len(words) < 2:
        return ()
    forms = [] if "of" in words else [words[0], words[-1], " ".join(words[:2])]  # China is no Bank of China
    initials = "".join(word[0] for word in words if word not in ("of", "and", "for", "the"))
    if len(initials) > 2:
        forms.append(initials)
    return tuple(form for form in dict.fromkeys(forms) if form != key)


def share_a_name(a: Iterable[str], b: Iterable[str]) -> bool:
    """Whether any name of one side may be a variant of a name of the other."""
    keys_a, keys_b = set(map(name_key, a)), set(map(name_key, b))
    return any(
        key in others or not others.isdisjoint(short_forms(key))
        for keys, others in ((keys_a, keys_b), (keys_b, keys_a))
        for key in keys
    )


def fold_names(names: Iterable[str], places: Collection[str] = ()) -> list[tuple[str, int]]:
    """One spelling for each name, with its count. The most frequent come first, and then the earliest.

    A short form joins the one longer name that it can stand for, unless it is among `places`: Virginia is
    not West Virginia, nor Texas Texas Instruments.
    """
    totals: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for name, count in Counter(names).items():
        known = spellings.setdefault(key := name_key(name), name)
        totals[key] = totals.get(key, 0) + count
        if known is not name:
            spellings[key] = max(known, name, key=_readability)
    longer = defaultdict(list)
    for key in spellings:
        for form in short_forms(key):
            if form in spellings:
                longer[form].append(key)
    for place in places if longer else ():
        longer.pop(name_key(place), None)
    folded: dict[str, int] = {}
    for key, total in totals.items():
        while len(longer.get(key, ())) == 1:
            key = longer[key][0]
        folded[spellings[key]] = folded.get(spellings[key], 0) + total
    return sorted(folded.items(), key=itemgetter(1), reverse=True)


def _readability(name: str) -> tuple[bool, bool, int]:
    return not name.isupper(), not name.endswith(("'s", "’s")) and not name.startswith("the "), len(name)
