"""Finding the filter words in a search: 博导, 副教授, a university or a school."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from extraction.matching.interests import is_about_the_past
from extraction.matching.subjects import subjects
from extraction.matching.words import key_of
from extraction.people.person import Person
from extraction.records import Supervises
from extraction.text.normalising import fold, has_cjk
from storage.people.selection import Filters

_LONGEST = 120  # characters; in a longer text, a university is more often the user's own
_CLAUSES = re.compile(r"([，,；;。、\n])")
_WORDS = re.compile(r"[^\s的]+")
_FIXED = (
    ("supervises", Supervises.DOCTORAL, r"博导|博士生?导师|\b(?:phd|doctoral) (?:supervisor|advisor)s?\b"),
    ("supervises", Supervises.MASTER, r"硕导|硕士生?导师|\bmaster'?s? (?:supervisor|advisor)s?\b"),
    (
        "recruiting",
        True,
        r"(?:正?在|还在?)招(?:学?生|人)?|(?<!\S)(?:招生|recruiting)(?!\S)|\b(?:taking|accepting) students\b",
    ),
)
_RANK = re.compile(
    r"(?i)(?<!\S)(?:(?:副|助理)?(?:教授|研究员)|讲师|(?:assistant|associate) professor|professor|lecturer)s?(?!\S)"
)
_UNIT = re.compile(r".{2,}(?:(?P<university>大学)|学院|研究[所院])")
_NOT_TELLING = frozenset(
    ("university", "universidade", "universidad", "college", "institute", "state", "national", "the")
)
_SHORT_FORM = 4  # characters, as in 哈工大


def qualifiers_in(text: str, people: Sequence[Person]) -> tuple[Filters, str]:
    """Return the filters that the text names, and the text without their words."""
    if len(text) > _LONGEST:
        return Filters(), text
    universities = {person.university for person in people} - {None}
    units = {name for person in people for name in (person.school, person.department)} - {None}
    reader = _Reader(sorted(map(str, universities)), sorted(map(str, units)))
    rest = "".join(clause if is_about_the_past(clause) else reader.read(clause) for clause in _CLAUSES.split(text))
    return Filters.model_validate(reader.flags | reader.lists), rest


class _Reader:
    def __init__(self, universities: Collection[str], units: Collection[str]) -> None:
        self._universities = universities
        named = [(name, "universities") for name in universities]
        named += [(name, "departments") for name in units if key_of(name) not in subjects()]
        self._names = sorted(named, key=lambda each: -len(each[0]))
        self.flags: dict[str, object] = {}
        self.lists: dict[str, list[str]] = defaultdict(list)

    def read(self, clause: str) -> str:
        for name, value, pattern in _FIXED:
            clause, found = re.subn(pattern, " ", clause, flags=re.IGNORECASE)
            self.flags |= {name: value} if found else {}
        for name, kind in self._names:
            if len(name) > 2 and (start := clause.lower().find(name.lower())) >= 0:
                self.lists[kind].append(name)
                clause = f"{clause[:start]} {clause[start + len(name) :]}"
        self.lists["titles"] += [rank.removesuffix("s") for rank in _RANK.findall(clause)]
        return _WORDS.sub(self._without_place, _RANK.sub(" ", clause))

    def _without_place(self, found: re.Match[str]) -> str:
        word = found[0]
        if key_of(word) in subjects():
            return word
        if meant := [name for name in self._universities if _is_short_for(word, name)]:
            self.lists["universities"] += meant
        elif (unit := _UNIT.fullmatch(word)) and not re.search("[我想在找]", word):
            self.lists["universities" if unit["university"] else "departments"].append(word)
        else:
            return word
        return " "


def _is_short_for(word: str, university: str) -> bool:
    """Return whether the word is a short form of the university's name.

    >>> _is_short_for("示大", "示例大学"), _is_short_for("示例", "示例大学"), _is_short_for("EU", "Example University")
    (True, True, True)
    """
    if has_cjk(university):
        is_short = word.endswith("大") and 1 < len(word) <= _SHORT_FORM
        return university == f"{word}大学" or bool(is_short and re.match(".*".join(map(re.escape, word)), university))
    parts = [part for part in re.findall(r"\w+", university) if part[0].isupper()]
    is_initials = len(parts) > 1 and word == "".join(part[0] for part in parts)
    return is_initials or (len(word) > 3 and fold(word) in set(map(fold, parts)) - _NOT_TELLING)
