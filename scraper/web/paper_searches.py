"""Links that search for a person's papers on other sites. We never fetch them."""

import re
from urllib.parse import urlencode

from extraction.people.person import Person
from extraction.text.name_shapes import surname_length
from extraction.text.normalising import HAN

_CHINESE_NAME = re.compile(f"[{HAN}]{{2,4}}")
# These characters have another sound as a surname.
_SURNAMES = {
    "曾": "zeng",
    "单": "shan",
    "解": "xie",
    "仇": "qiu",
    "区": "ou",
    "查": "zha",
    "朴": "piao",
    "乐": "yue",
    "覃": "qin",
    "盖": "ge",
    "缪": "miao",
    "翟": "zhai",
    "尉迟": "yuchi",
}


def paper_searches(person: Person) -> dict[str, str]:
    """Return, by site, the person's own page there, or else a search for their name."""
    name = romanised(person.name)
    authors = " OR ".join(f'author:"{each}"' for each in dict.fromkeys((name, person.name)))
    return {
        "DBLP": person.dblp or f"https://dblp.org/search?{urlencode({'q': name})}",
        "Google Scholar": person.scholar or f"https://scholar.google.com/scholar?{urlencode({'q': authors})}",
    }


def romanised(name: str) -> str:
    """Return a Chinese name as papers in English give it, and any other name as it is.

    >>> [romanised(name) for name in ("江知遥", "曾砚", "欧阳清和", "吕澄", "Ann Lee")]
    ['Zhiyao Jiang', 'Yan Zeng', 'Qinghe Ouyang', 'Cheng Lv', 'Ann Lee']
    """
    if not _CHINESE_NAME.fullmatch(name):
        return name
    from pypinyin import lazy_pinyin  # slow to load

    length = surname_length(name) or 1
    surname, given = name[:length], name[length:]
    parts = ("".join(lazy_pinyin(given)), _SURNAMES.get(surname) or "".join(lazy_pinyin(surname)))
    return " ".join(filter(None, parts)).title()
