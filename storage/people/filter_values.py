"""What one value of a filter stands for: a university by any of its names, a rank or a school in either language."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from extraction.discovery.universities import in_table
from extraction.matching.subjects import subjects
from extraction.matching.words import key_of
from extraction.text.normalising import fold, has_cjk

# The filter "professor" must not match "associate professor".
_NOT_A_LOWER_GRADE = r"(?<!副)(?<!助理)(?<!associate )(?<!assistant )"
_SAME_RANKS = (
    ("教授", "正教授", "professor", "full professor"),
    ("副教授", "associate professor"),
    ("助理教授", "assistant professor"),
    ("讲师", "lecturer"),
)
_ACRONYM_LETTERS = 3  # "AI" must not be found in "main", while "robot" should find "robotics"
_NOT_TELLING = frozenset(
    ("university", "universidade", "universidad", "college", "institute", "state", "national", "the")
)
_SHORT_FORM = 4  # characters, as in 哈工大

Fits = Callable[[str], object]  # true if a field's text fits the value


def university_test(value: str) -> Fits:
    """A known short form stands only for its own university, so 南大 is not 中南大学."""
    if known := in_table(value):
        full = [name for each in known for name in each.names if len(name) > _SHORT_FORM or name == each.name]
        has_name = pattern_for(name for name in full if not name.isupper()).search
        return lru_cache(lambda name: has_name(name) or any(each in known for each in in_table(name)) or name == value)
    return lru_cache(lambda name: pattern_for([value]).search(name) or is_short_for(value, name))


def department_test(value: str) -> Fits:
    return pattern_for([value, *(name for each in subjects().get(key_of(value), ()) for name in each.names)]).search


def title_test(value: str) -> Fits:
    names = next((names for names in _SAME_RANKS if fold(value) in names), [value])
    return pattern_for(names, _NOT_A_LOWER_GRADE).search


def is_short_for(word: str, university: str) -> bool:
    """Return whether the word is a short form of the university's name. The table of universities decides first.

    >>> is_short_for("示大", "示例大学"), is_short_for("EU", "Example University"), is_short_for("南大", "南开大学")
    (True, True, False)
    """
    if known := in_table(word):
        return any(each in known for each in in_table(university))
    if has_cjk(university):
        is_short = word.endswith("大") and 1 < len(word) <= _SHORT_FORM
        return university == f"{word}大学" or bool(is_short and re.match(".*".join(map(re.escape, word)), university))
    parts = [part for part in re.findall(r"\w+", university) if part[0].isupper()]
    is_initials = len(parts) > 1 and word == "".join(part[0] for part in parts)
    return is_initials or (len(word) > _ACRONYM_LETTERS and fold(word) in set(map(fold, parts)) - _NOT_TELLING)


def pattern_for(words: Iterable[str], before: str = "") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(map(_word_pattern, words)) or '(?!)'})", re.IGNORECASE)


def _word_pattern(word: str) -> str:
    escaped = re.escape(word.strip())
    return rf"(?<![a-z]){escaped}(?![a-z])" if word.isascii() and len(word) <= _ACRONYM_LETTERS else escaped
