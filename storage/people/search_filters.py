"""Finding the filter words in a search: 博导, 副教授, 年轻, a university or a school."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from extraction.discovery.universities import in_table
from extraction.matching.interests import is_about_the_past, is_sentence
from extraction.matching.subjects import subjects
from extraction.matching.terms import terms_in
from extraction.matching.words import key_of
from extraction.people.person import Person
from extraction.records import Supervises
from storage.people.filter_values import is_short_for
from storage.people.selection import Filters

_LONGEST = 120  # characters; in a longer text, a university is more often the user's own
_RECENT_YEARS = 3
_NUMBERS = {"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5}
_CLAUSES = re.compile(r"([，,；;。、\n])")
_WORDS = re.compile(r"[^\s的]+")
_MENTOR = r"(?:老师|导师|教授|博导|硕导|学者|PI)"
_FIXED = (
    (
        "early_career",
        True,
        rf"(?:比较|较)?(?:年轻|年青)(?:一?[点些])?的?(?={_MENTOR}|\s|$)|(?:青年|新)(?:老师|导师|PI)|青年(?:教师|学者)(?=\s|$)"
        r"|[新刚](?:入职|回国|引进)的?(?=[老导教博硕\s]|$)|青椒|\bearly[- ]career\b|\bnewly (?:hired|appointed)\b"
        r"|\b(?:young|junior|new) (?=(?:assistant )?(?:faculty|professor|supervisor|advis[oe]r|mentor|pi)s?\b)",
    ),
    ("supervises", Supervises.DOCTORAL, r"博导|博士生?导师|\b(?:phd|doctoral) (?:supervisor|advisor)s?\b"),
    ("supervises", Supervises.MASTER, r"硕导|硕士生?导师|\bmaster'?s? (?:supervisor|advisor)s?\b"),
    (
        "recruiting",
        True,
        r"(?:正?在|还在?)招(?:学?生|人)?|(?<!\S)(?:招生|recruiting)(?!\S)|\b(?:taking|accepting) students\b",
    ),
)
_HAS_PUBLISHED = r"(?:还|仍然?)?(?:有|在)?(?:发表?过?(?:论文|文章)|发表过?|论文|文章)"
_PUBLISHED = re.compile(
    r"(?i)(?:(?P<year>20\d\d) ?年?(?:以来|以后|之后|后|起)"
    r"|最?近(?P<years>[一两二三四五1-9])年内?|最近|近期|近年来?|还|仍)"
    rf"{_HAS_PUBLISHED}|\b(?:publish(?:ed|ing)|papers?) (?:since|in) (?P<since>20\d\d)\b"
    r"|\b(?:recent (?:papers|publications)|published recently|(?:still|actively) publishing)\b"
)
_OF_THE_WRITER = re.compile(r"(?i)\s*(?:我|本人|(?:i|my)\b)(?!.*(?:想|希望|找|要|want|look|like|need))")
_RANK = re.compile(
    r"(?i)(?:副|助理)(?:教授|研究员)|正教授|青年研究员|准聘|预聘|\b(?:assistant|associate|full) professors?\b"
    r"|(?<![^\s的])(?:研究员|讲师|lecturers?)(?!\S)"
)
# These also mean any mentor. So 教授 is a rank only among keywords, and "professor" only alone.
_PROFESSOR = re.compile(r"(?i)(?<!\S)教授(?!\S)|^\s*professors?\s*$")
_UNIT = re.compile(r".{2,}(?:(?P<university>大学)|学院|研究[所院])")


def qualifiers_in(text: str, people: Sequence[Person]) -> tuple[Filters, str]:
    """Return the filters that the text names, and the text without their words."""
    if len(text) > _LONGEST:
        return Filters(), text
    universities = {person.university for person in people} - {None}
    units = {name for person in people for name in (person.school, person.department)} - {None}
    reader = _Reader(sorted(map(str, universities)), sorted(map(str, units)), is_sentence(text))
    rest = "".join(clause if is_about_the_past(clause) else reader.read(clause) for clause in _CLAUSES.split(text))
    return Filters.model_validate(reader.flags | reader.lists), rest


class _Reader:
    def __init__(self, universities: Collection[str], units: Collection[str], is_sentence: bool) -> None:
        self._universities, self._is_sentence = universities, is_sentence
        named = [(name, "universities") for name in universities]
        named += [(name, "departments") for name in units if key_of(name) not in subjects()]
        self._names = sorted(named, key=lambda each: -len(each[0]))
        self.flags: dict[str, object] = {}
        self.lists: dict[str, list[str]] = defaultdict(list)

    def read(self, clause: str) -> str:
        for name, kind in self._names:
            if len(name) > 2 and (start := clause.lower().find(name.lower())) >= 0:
                self.lists[kind].append(name)
                clause = f"{clause[:start]} {clause[start + len(name) :]}"
        clause = _RANK.sub(self._without_rank, clause)
        if not self._is_sentence:
            clause = _PROFESSOR.sub(self._without_rank, clause)
        for name, value, pattern in _FIXED:
            clause, found = re.subn(pattern, " ", clause, flags=re.IGNORECASE)
            self.flags |= {name: value} if found else {}
        if not _OF_THE_WRITER.match(clause):
            clause = _PUBLISHED.sub(self._without_year, clause)
        return _WORDS.sub(self._without_place, self._without_short_forms(clause))

    def _without_rank(self, found: re.Match[str]) -> str:
        self.lists["titles"].append(found[0].strip().removesuffix("s"))
        return " "

    def _without_year(self, found: re.Match[str]) -> str:
        years = _NUMBERS.get(found["years"]) or int(found["years"] or _RECENT_YEARS)
        self.flags["published_since"] = int(found["year"] or found["since"] or date.today().year - years)
        return " "

    def _without_short_forms(self, clause: str) -> str:
        """Take out a stored university's other names, where one starts a clause or follows a word such as 去."""
        for university in self._universities:
            names = [name for each in in_table(university) for name in each.names]
            for name in sorted((name for name in names if name in clause), key=len, reverse=True):
                if any(name in term.text and term.text not in names for term in terms_in(clause)):
                    continue  # as 东南 is in 东南亚
                end = r"\b" if name.isascii() else ""
                clause, found = re.subn(rf"(?<![^\s去到在找考报请读和或]){re.escape(name)}{end}", " ", clause)
                self.lists["universities"] += [university] * bool(found)
        return clause

    def _without_place(self, found: re.Match[str]) -> str:
        """A place that isn't stored is a filter too, so that the search can say so. In a sentence, it is not."""
        word = found[0]
        if key_of(word) in subjects():
            return word
        if self._is_sentence and word.islower():
            return word
        if meant := [name for name in self._universities if is_short_for(word, name)]:
            self.lists["universities"] += meant
        elif self._is_sentence:
            return word
        elif in_table(word) and not word.islower():
            self.lists["universities"].append(word)
        elif unit := _UNIT.fullmatch(word):
            self.lists["universities" if unit["university"] else "departments"].append(word)
        else:
            return word
        return " "
