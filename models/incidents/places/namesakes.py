"""Tells namesakes apart by a model of how an article picks its places.

An article has a hidden focus. Each of its names is drawn, in proportion to population, from the focus's
surroundings, its region, its country or the whole world, or else it names something that the gazetteer lacks.
Summing over the possible foci gives each name's probabilities.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.incidents.places.unresolved import Ambiguity, Referents
from models.lexicon.gazetteer.place import EARTH_RADIUS_KM
from models.lexicon.gazetteer.place_index import DEGREE, Level, Usage, gazetteer, lies_in

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
Story = tuple[tuple[int, float], ...]

_WORLD = 8e9  # people
_ENGLISH = 5.0  # how much more English news says about a person where English is spoken
_CAPITAL = 4.0
_VARIANT = 0.03
_AREA: dict[int, float] = {Level.TOWN: 1.0, Level.DISTRICT: 0.3, Level.REGION: 0.5, Level.COUNTRY: 3.0}
_UNLIKELY = 0.01  # a region named like its own chief town, or a town called a province
_FEWEST_PEOPLE = 500
_FAMOUS = 3e5  # people
# The shares of an article's names.
_NEAR, _AROUND, _REGION, _COUNTRY, _ANYWHERE = 0.35, 0.15, 0.25, 0.15, 0.1
_NEAR_KM, _AROUND_KM = 35.0, 150.0
# On the same scale, the chance that a given name is used for something else.
_SOMETHING_ELSE = {
    Ambiguity.NONE: 1e-10,
    Ambiguity.LITTLE: 6e-7,
    Ambiguity.SOME: 6e-6,
    Ambiguity.MUCH: 1e-4,
    Ambiguity.LOCAL: 1e-5,
}
_STORY = 0.2  # the prior of a focus that all other reports agree on
_NAMED_IN_STORY = 100.0  # and how much more readily that very place is named
_ABROAD = 0.002  # for a focus outside the corpus's country
_MOST_CANDIDATES = 60  # of one name
_MOST_FOCI = 400  # keeps the cost linear in an article's names


class Name(NamedTuple):
    referents: Referents
    ambiguity: Ambiguity
    is_unit: bool


class Choice(NamedTuple):
    row: int
    probability: float


@functools.lru_cache(maxsize=1 << 9)  # short items often name the same one or two places
def choose(names: tuple[Name, ...], story: Story, home: int | None) -> list[Choice]:
    """The likeliest referent of each name.

    `story` has the share of the other reports that are set at a row, and `home` is the corpus's country.
    """
    if not names:
        return []
    candidates = [_candidates(name.referents, name.is_unit) for name in names]
    sizes = [len(rows) for rows, _ in candidates]
    starts = np.cumsum([0, *sizes[:-1]])
    rows, weights = (np.concatenate(column) for column in zip(*candidates, strict=True))
    for row, share in story:
        weights[rows == row] *= 1 + _NAMED_IN_STORY * share
    ambiguities = np.repeat([int(name.ambiguity) for name in names], sizes)
    foci, prior = _foci(rows[ambiguities != int(Ambiguity.LOCAL)], story)
    if home is not None:
        foci, prior = np.append(foci, home), np.append(prior, _STORY)
        prior *= np.where((gazetteer().country[foci] == home) & (foci >= 0), 1, _ABROAD)

    likelihood = weights[:, None] * _density(rows, foci, ambiguities)  # [candidates, foci]
    something_else = np.array([_SOMETHING_ELSE[name.ambiguity] for name in names])
    totals = np.add.reduceat(likelihood, starts) + something_else[:, None]  # [names, foci]
    log_posterior = np.log(prior) + np.log(totals).sum(axis=0)
    posterior = np.exp(log_posterior - log_posterior.max())
    shares = np.repeat(posterior / posterior.sum() / totals, sizes, axis=0)
    probability = (likelihood * shares).sum(axis=1)

    choices = []
    for start, size in zip(starts.tolist(), sizes, strict=True):
        best = start + int(probability[start : start + size].argmax())
        choices.append(Choice(int(rows[best]), round(float(probability[best]), 4)))
    return choices


@functools.lru_cache(maxsize=1 << 12)
def _candidates(referents: Referents, is_unit: bool) -> tuple[Rows, Floats]:
    """Rows, each with its weight: its population, by how readily the name is used for it."""
    table = gazetteer()
    referents = referents[:_MOST_CANDIDATES]
    towns = [referent for referent in referents if referent.level == Level.TOWN]
    with_area = {table.country[referent.row] for referent in referents if referent.level != Level.TOWN}
    weights = []
    for row, usage, level, population in referents:
        people = max(population, _FEWEST_PEOPLE)
        weight = people * _AREA[level] * (_CAPITAL if table.is_capital[row] else 1.0)
        if usage == Usage.VARIANT:
            weight *= _VARIANT
        if is_unit:
            if level in (Level.DISTRICT, Level.REGION):
                weight /= _AREA[level]
            elif table.country[row] in with_area:  # elsewhere a town stands for the district named after it
                weight *= _UNLIKELY
        elif level == Level.REGION:
            seats = [town for town in towns if town.population > people / 100 and lies_in(town.row, row)]
            weight *= _UNLIKELY if seats else 1.0
        weights.append(weight)
    return np.array([referent.row for referent in referents], np.intp), np.array(weights)


def _foci(rows: Rows, story: Story) -> tuple[Rows, Floats]:
    """The possible foci with their prior. The last, -1, is for an article that has none."""
    table = gazetteer()
    own = np.unique(rows)
    is_area = table.level[own] >= int(Level.REGION)
    people = np.where(is_area, table.population[own], _surroundings(own))
    prior = people * _prominence(own) / _WORLD
    kept = np.argsort(-prior, kind="stable")[:_MOST_FOCI]
    foci = np.concatenate([own[kept], np.array([*dict(story), -1], np.intp)])
    return foci, np.concatenate([prior[kept] + 1e-9, [*(_STORY * share for _, share in story), 0.1]])


def _density(rows: Rows, foci: Rows, ambiguities: Rows) -> Floats:
    """The chance of naming a row, for each unit of its weight, given the focus [rows, foci]."""
    table = gazetteer()
    exists = foci >= 0
    is_point = exists & (table.level[foci] <= int(Level.DISTRICT))
    in_region = exists & (table.region[foci] != table.country[foci])
    km = _distances(rows, foci)
    level = table.level[rows]
    km[level >= int(Level.REGION)] = np.inf
    nearby = _surroundings(foci)
    near = (km < _NEAR_KM) * (is_point * _NEAR / nearby)
    around = (km < _AROUND_KM) * (is_point * _AROUND / (nearby + 2e6))
    around += _within(table.region, rows, foci) * (in_region * _REGION)
    far = _within(table.country, rows, foci) * (exists * _COUNTRY)
    far += (_prominence(rows) * _ANYWHERE / _WORLD)[:, None]
    # A writer who names a small, distant town says where it is.
    people = table.population[rows]
    is_fixed = (ambiguities == int(Ambiguity.NONE)) | (level >= int(Level.REGION))
    fame = np.where(is_fixed, 1.0, (people + _FEWEST_PEOPLE) / (people + _FAMOUS))
    return near + (around + far * fame[:, None]) * (ambiguities != int(Ambiguity.LOCAL))[:, None]


def _within(areas: NDArray[np.int16], rows: Rows, foci: Rows) -> Floats:
    """One over the population of the area that a row shares with a focus, or else 0."""
    return (areas[rows][:, None] == areas[foci]) / np.maximum(gazetteer().population[areas[foci]], 1e6)


def _surroundings(rows: Rows) -> Floats:
    return gazetteer().surroundings[rows] * 1000.0 + 2e5


def _prominence(rows: Rows) -> Floats:
    table = gazetteer()
    return np.where(table.speaks_english[table.country[rows]], _ENGLISH, 1.0)


def _distances(a: Rows, b: Rows) -> Floats:
    """In km, as on a flat map, which is exact enough for what is near."""
    table, radians = gazetteer(), np.pi / 180 / DEGREE
    north = table.latitude[a][:, None] - table.latitude[b]
    east = (table.longitude[a][:, None] - table.longitude[b]) * np.cos(table.latitude[b] * radians)
    return np.sqrt(north.astype(float) ** 2 + east**2) * (radians * EARTH_RADIUS_KM)
