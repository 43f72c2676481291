"""The open lists in `disciplines/` and `wordings/`: the subjects, which is a part of which, and other words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import permutations

from extraction.matching.words import Key, key_of, parts_of

_MANY_PARTS = 8


@dataclass(eq=False)
class Subject:
    names: list[str]
    broader: list["Subject"] = field(default_factory=list)
    narrower: list["Subject"] = field(default_factory=list)

    @property
    def is_discipline(self) -> bool:
        """Whether it is so wide that to share it says little."""
        return not self.broader and len(self.narrower) >= _MANY_PARTS

    def parts(self) -> Iterator["Subject"]:
        """Yield the narrower subjects, at any depth."""
        for part in self.narrower:
            yield part
            yield from part.parts()


@cache
def subjects() -> dict[Key, list[Subject]]:
    """Return, by each name, the subjects that have it. A line with one name stands for that subject's own line."""
    rows = list(_rows())
    own = {number: Subject(names) for number, (_, names) in enumerate(rows) if len(names) > 1}
    named: dict[Key, list[Subject]] = defaultdict(list)
    for subject in own.values():
        for key in dict.fromkeys(map(key_of, subject.names)):
            named[key].append(subject)
    above: list[Subject] = []
    for number, (depth, names) in enumerate(rows):
        subject = own.get(number) or named.setdefault(key_of(names[0]), [Subject(names)])[0]
        above[depth:] = [subject]
        if depth:
            subject.broader.append(above[-2])
            above[-2].narrower.append(subject)
    return dict(named)


@cache
def synonyms() -> dict[Key, list[str]]:
    """Return, for each word from which topics are built, the words that profiles use in its place."""
    found: dict[Key, list[str]] = defaultdict(list)
    for group in (line.split(", ") for line in _lines("wordings/synonyms.txt")):
        for key in dict.fromkeys(map(key_of, group)):
            found[key] += group
    return dict(found)


@cache
def everyday_words() -> dict[Key, list[Subject]]:
    """Return, for each word that students use and profiles seldom do, the subjects that it points to."""
    found: dict[Key, list[Subject]] = defaultdict(list)
    for names, _, words in (line.partition(": ") for line in _lines("wordings/everyday.txt")):
        for key in dict.fromkeys(map(key_of, words.split(", "))):
            found[key] += _named(names)
    return dict(found)


@cache
def neighbours() -> dict[Subject, list[Subject]]:
    found: dict[Subject, list[Subject]] = defaultdict(list)
    for line in _lines("wordings/neighbours.txt"):
        for one, other in permutations(_named(line), 2):
            found[one].append(other)
    return dict(found)


@cache
def words_for() -> dict[Subject, list[Key]]:
    """Return the everyday words that point to each subject."""
    found: dict[Subject, list[Key]] = defaultdict(list)
    for key, named in everyday_words().items():
        for subject in named:
            found[subject].append(key)
    return dict(found)


def subjects_with(key: Key) -> list[Subject]:
    """Return the subjects that have this word inside a name or an everyday word. No discipline is among them."""
    return list(_by_part().get(key, ()))


@cache
def _by_part() -> dict[Key, dict[Subject, None]]:
    found: dict[Key, dict[Subject, None]] = defaultdict(dict)
    for key, named in (*subjects().items(), *everyday_words().items()):
        narrow = dict.fromkeys(subject for subject in named if not subject.is_discipline)
        for part in parts_of(key):
            found[part] |= narrow
    return dict(found)


def _named(names: str) -> list[Subject]:
    return [subjects()[key_of(name)][0] for name in names.split(", ")]


def _rows() -> Iterator[tuple[int, list[str]]]:
    for name in sorted(file.name for file in files(__package__).joinpath("disciplines").iterdir()):
        for line in _lines(f"disciplines/{name}"):
            yield len(line) - len(line.lstrip()), line.strip().split(", ")


def _lines(name: str) -> list[str]:
    lines = files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]
