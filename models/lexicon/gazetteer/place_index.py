"""The compiled gazetteer: columns of places, and a sorted index of their names that is searched in place."""

import functools
import re
import unicodedata
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.lexicon.gazetteer.place import Place

GAZETTEER_PATH = Path(__file__).with_name("gazetteer.npz")
KEY_BYTES = 28  # longer names are told apart by their start
DEGREE = 1000  # coordinates are stored in thousandths, which is about 100 m


class Level(IntEnum):
    TOWN = 0
    DISTRICT = 1  # a second-level unit, such as a county
    REGION = 2
    COUNTRY = 3


class Usage(IntEnum):
    """How a name refers to a place."""

    MAIN = 0
    VARIANT = 1  # another spelling or language, or a former name
    STEM = 2  # only with a word for the unit: the "Cook" of "Cook County"
    ADJECTIVE = 3
    ABBREVIATION = 4  # only after a town: the "Ill." of "Springfield, Ill."


class Referent(NamedTuple):
    """A place that has a given name."""

    row: int
    usage: int  # a `Usage`
    level: int  # a `Level`
    population: int


class Gazetteer(NamedTuple):
    """Countries come first, so that `country` and `region` are rows of the same columns."""

    geoname_id: NDArray[np.int32]
    level: NDArray[np.int8]
    country: NDArray[np.int16]
    region: NDArray[np.int16]  # the country's row, for a place in no known region
    latitude: NDArray[np.int32]
    longitude: NDArray[np.int32]
    population: NDArray[np.int32]
    surroundings: NDArray[np.int32]  # thousands who live within about 50 km
    is_capital: NDArray[np.bool_]
    names: NDArray[np.uint8]  # UTF-8, each ended by a newline
    # One entry a country:
    codes: NDArray[np.str_]
    speaks_english: NDArray[np.bool_]
    # One entry a name of a place:
    keys: NDArray[np.bytes_]
    rows: NDArray[np.int32]
    usages: NDArray[np.int8]


_DROPPED = re.compile(r"[.'’‘`ʼʻ\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SILENT = re.compile(r"^(?:a[dlnrstz]|ash|el) |h\b|h?ern\b|[ ]")
_ALIKE = str.maketrans("yeouqcj", "iiuukkg")
_SHORTEST_LOOSE = 5
_SPELLED_OUT = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount", "twp": "township"}


def place_key(name: str) -> str:
    """The name without case, accents or punctuation: "St. Étienne" gives "saint etienne"."""
    plain = name.casefold()
    if not plain.isascii():
        plain = unicodedata.normalize("NFKD", plain).translate(_PLAIN_LETTERS)
    first, *rest = re.findall(r"\w+", _DROPPED.sub("", plain)) or [""]
    if not rest:
        return first
    return " ".join(_SPELLED_OUT.get(word, word) for word in (rest if first == "the" else [first, *rest]))


def loose_key(key: str) -> str:
    """One key for transliterations of a name: "jamroud" and "jamrud". Empty for a short name."""
    letters = re.sub(r"(.)\1+", r"\1", _SILENT.sub("", key).translate(_ALIKE))
    return f"~{letters}" if len(letters) >= _SHORTEST_LOOSE else ""


def write_gazetteer(table: Gazetteer, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, **table._asdict())


@functools.cache
def gazetteer() -> Gazetteer:
    with np.load(GAZETTEER_PATH) as arrays:
        return Gazetteer(*(arrays[name] for name in Gazetteer._fields))


@functools.lru_cache(maxsize=1 << 14)
def referents_of(key: str) -> tuple[Referent, ...]:
    """The places that have the name, the most populous first."""
    table, wanted = gazetteer(), key.encode("ascii", "replace")[:KEY_BYTES]
    start = table.keys.searchsorted(wanted)
    if start == len(table.keys) or table.keys[start] != wanted:
        return ()
    end = table.keys.searchsorted(wanted, "right")
    rows = table.rows[start:end]
    columns = (rows, table.usages[start:end], table.level[rows], table.population[rows])
    return tuple(map(Referent, *(column.tolist() for column in columns)))


def has_key_from(start: str) -> bool:
    keys, wanted = gazetteer().keys, start.encode("ascii", "replace")[:KEY_BYTES]
    return any(key.startswith(wanted) for key in keys[keys.searchsorted(wanted) :][:1])


def lies_in(inner: int, outer: int) -> bool:
    """For rows: whether `outer` is a region or country that holds another place, `inner`."""
    table = gazetteer()
    return inner != outer and outer in (table.region.item(inner), table.country.item(inner))


@functools.lru_cache(maxsize=1 << 12)
def place_at(row: int) -> Place:
    table = gazetteer()
    level, region, country = table.level[row], int(table.region[row]), int(table.country[row])
    named = region if level == Level.DISTRICT else row
    return Place(
        geoname_id=int(table.geoname_id[named]),
        name=_name_at(named),
        admin1=None if region == country else _name_at(region),
        country=str(table.codes[country]),
        latitude=int(table.latitude[row]) / DEGREE,
        longitude=int(table.longitude[row]) / DEGREE,
        precision=("city", "admin1", "admin1", "country")[level],
        population=int(table.population[row]),
        is_district=bool(level == Level.DISTRICT),
    )


def _name_at(row: int) -> str:
    starts = _name_starts()
    return gazetteer().names[starts[row] : starts[row + 1] - 1].tobytes().decode()


@functools.cache
def _name_starts() -> NDArray[np.intp]:
    return np.concatenate([[0], np.flatnonzero(gazetteer().names == ord("\n")) + 1])
