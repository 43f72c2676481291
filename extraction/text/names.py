"""Names: the name that a text begins with, one key for its spellings, and finding one in a text."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from extraction.text.honorifics import is_degree, is_honorific, past_honorifics
from extraction.text.name_shapes import (
    Shape,
    common_word_at,
    has_chinese_surname,
    is_common_word,
    is_given_name,
    is_han_word,
    is_initial,
    is_japanese_surname,
    is_known_name,
    is_particle,
    is_word_surname,
    shape_of,
    surname_length,
)
from extraction.text.normalising import CJK, CJK_CHARACTER, MARKS, fold, plain, squeeze, starts_cjk
from extraction.text.wordlists import words as listed

_HEAD = 160  # characters within which a name ends, honorifics included
_BULLET = re.compile(r"(?:[\W_]{0,6}\d{1,4}[.、)）\]\s])?[\W_]{0,12}")
_LEADING_MARK = re.compile(r"[(（\[【][^()（）\[\]【】]{1,12}[)）\]】]\s?")
_NAME_DOT = re.compile(f"(?<=[{CJK}]) ?[·•・‧∙.] ?(?=[{CJK}])")
_HAN_RUN = re.compile(f"[{CJK}][{CJK}· ]*")
_HAN_TITLE = re.compile(
    "(?:特聘|特别|英才|教轨|特任|长聘|准聘|预聘|讲席|讲座|客座|兼职|名誉|荣休|助理|青年|正?高级|副|准|首席|명예|부|조){0,3}"
    "(?:教授|研究员|研究員|讲师|講師|助教|工程师|实验师|院士|博士后|博士生导师|硕士生导师|博导|硕导|博士|老师|老師|先生|女士|교수)"
)
_HAN_OFFICE = re.compile(
    "(?:创始|执行|常务|首席|名誉|党委|党?总?支部?|学院|研究院|中心|副){0,3}(?:[院所校处]长|系?副?主任|书记|科学家)"
)
_AFTER_HAN_TITLE = re.compile("(?:的?个人)?(?:简介|简历|主页|介绍)?$")
_ABOUT = re.compile("的?个人(?:简介|简历|主页|介绍)$|(?<=...)简[介历]$")
_NICKNAME = re.compile(
    r"""(?<=[\w.,])\s?[(“"‘][^\W\d_][\w .-]{0,20}[)”"’]"""
    r"(?=,?\s(?:[^\W\d_a-z]|\w{2,4}\.|v[ao]n |de ))"
)
_END_OF_NAME = re.compile(
    rf"\S{{0,64}}@|\S{{0,20}}\d|\s-|-\s|_|[{CJK}]"
    rf"|(?!(?<=\w)[‘′＇‐‑]\w|(?<= [aAsSdD])/[lLpPoO] )[^\w\s.,'’´`{MARKS}-]"  # but for O‘Neil and Ravi a/l Kumar
)
# In scripts with no capitals, a title is a few letters and a dot, often with no space: ผศ.ดร., أ.د., د/, ד"ר.
_CASELESS_TITLES = re.compile(
    r'(?:[\u0590-\u06ff\u0e00-\u0e7f]{1,4}[./] ?|ד["״]ר |นางสาว|นาย|นาง|(?:อา|(?:ผู้ช่วย|รอง)?ศาสตรา)จารย์ ?)+'
)
_PART = re.compile(rf"(?:[^\W_]|[{MARKS}])+")
_WORD = re.compile(r",|[^\s,]+")
_GLUED_HONORIFIC = re.compile(
    r"\b(Prof|PROF|Dr|DR(?=\.[A-Z]{2})|Mrs?|Ms|dr|TS|ThS|[A-Z]?[a-z]{2,5}(?=\.[A-Z][a-z]{2})|[A-Z](?=\.[A-Z][a-z]{3,20}\b(?!\.)))"
    r"\.(?=[A-Z]|[^\W\d_]{3})"
)
_SPACED_DEGREE = re.compile(r"\b(?:[MB]\. (?:Sc|Eng|Tech|Phil)|Ph\. D)\b")
_GENERATION = re.compile(r",? (Jr\.?|Sr\.?|III?)(?=,|$| ?[(*])")
_LAST_GENERATION = re.compile(r" (?:Jr|Sr|III?)\.?$")
_GENERATIONS = ("Jr", "Sr", "II", "III")
_DASH_IN_NAME = re.compile(r"(?<=[a-z])–([A-Z][a-z]{1,20})")
_BACHELOR_OR_MASTER = re.compile(r"[SM]\.[EHMPST]\.?")  # of Indonesia, where many people have one name
_BRACKETS = re.compile(r"[(（][^()（）]{0,60}[)）]")


class Lead(NamedTuple):
    """A text taken apart: the marks and honorifics `before` a name, the name, and the `rest`."""

    before: str
    name: str
    rest: str


@lru_cache(maxsize=256)
def split_name(text: str) -> Lead:
    """Take the name from the start of a plain text. Whether it is one is for `shape_of` to say."""
    mark = _LEADING_MARK.match(text)
    bullet = _BULLET.match(text, mark.end() if mark else 0)
    start = bullet.end() if bullet else 0
    start = titles.end() if (titles := _CASELESS_TITLES.match(text, start)) else start
    head, tail = text[start : start + _HEAD], text[start + _HEAD :]
    lead = _split_han(head) if starts_cjk(head) else _with_generation(head)
    return Lead((text[:start] + lead.before).strip(), lead.name, (lead.rest + tail).strip())


def leading_shape(text: str) -> Shape:
    """Return how much the start of a plain text looks like a name."""
    return shape_of(split_name(text).name)


def clean_name(text: str) -> str:
    """Return the name alone, given name first where the text has `Last, First`."""
    text = plain(text)
    return split_name(text).name or text


@lru_cache(maxsize=32_768)  # every name of a large source, which each stage asks for in turn
def name_key(name: str) -> str:
    """Return one key for all spellings.

    Padding, case, accents, order, honorifics, middle initials and Jr. don't count.
    """
    bare = plain(_BRACKETS.sub(" ", name))
    lead = split_name(bare)
    if starts_cjk(lead.name):
        return squeeze(lead.name)
    whole = lead.name and (not lead.rest[:1].isalnum() or is_honorific(lead.rest.split()[0]))
    parts = _PART.findall(fold(_LAST_GENERATION.sub("", lead.name) if whole else bare))
    full = [part for part in parts if len(part) > 1 or part.isdigit()]
    return " ".join(sorted(full if len(full) > 1 else parts))


def find_name(name: str, text: str) -> bool:
    """Return whether this name stands in this text, across padding, honorifics and `Last, First`."""
    key = name_key(name)
    if not key or starts_cjk(key):
        return bool(key) and key in squeeze(text)
    wanted, folded = set(key.split()), fold(text)
    if not all(part in folded for part in wanted):
        return False
    found = _PART.findall(CJK_CHARACTER.sub(" ", folded))
    reach = len(wanted) + 3  # room for initials, a nickname or an honorific between the parts
    return any(word in wanted and wanted.issubset(found[i : i + reach]) for i, word in enumerate(found))


def could_be_name(text: str) -> bool:
    """Return false only for the headings, titles and the like that a model lists as people."""
    name = clean_name(text)
    if starts_cjk(name):
        return shape_of(name) > Shape.NONE and not is_han_word(name)
    parts = name.split()
    own = [part for part in parts if len(part) > 1 and not is_common_word(part) and not is_honorific(part)]
    return bool(own) and 2 * len(own) >= sum(not is_initial(part) for part in parts) and not re.search(r"[\d@]", name)


def _split_han(text: str) -> Lead:
    text = _NAME_DOT.sub("·", text)
    if (title := _HAN_TITLE.match(text)) and not _HAN_TITLE.match(text, title.end()):
        after = _split_han(text[title.end() :])
        if shape_of(after.name) is Shape.STRONG:
            return after._replace(before=title[0])
    run = _HAN_RUN.match(text)
    tokens = run[0].split() if run else [""]
    used = _padded_length(tokens)
    name, rest = "".join(tokens[:used]), text[len(" ".join(tokens[:used])) :]
    if (office := _HAN_OFFICE.search(name, 2)) and shape_of(name[: office.start()]) >= Shape.FAIR:
        return Lead("", name[: office.start()], name[office.start() :] + rest)
    title = _HAN_TITLE.search(name, 2) or _ABOUT.search(name, 2)
    if title and (_AFTER_HAN_TITLE.match(name, title.end()) or _HAN_TITLE.match(name, title.end())):
        return Lead("", name[: title.start()], name[title.start() :] + rest)
    return Lead("", name.rstrip("·"), rest)


def _padded_length(tokens: list[str]) -> int:
    """Return how many of these words are one name: `王 湛`, `王 小明` and `山田 太郎` are, and `王湛 李澈` is not."""
    if singles := len(list(takewhile(lambda token: len(token) == 1, tokens))):
        if singles == 1:
            return 2 if len(tokens) > 1 and len(tokens[1]) == 2 and not _HAN_TITLE.match(tokens[1]) else 1
        whole = "".join(tokens[:singles])
        is_one = singles == 3 or surname_length(whole) == 2 or common_word_at(whole[:3]) is not None
        return singles if is_one and whole[2:3] not in "男女" else 2
    if len(tokens) == 1 or len(tokens[0]) > 3 or len(tokens[1]) > 4 or _HAN_TITLE.match(tokens[1]):
        return 1
    first, second = tokens[:2]
    if shape_of(first + second) is Shape.NONE:
        return 1
    has_unknown = not (surname_length(first) and surname_length(second)) and not is_han_word(first)
    is_foreign = has_unknown and not any(map(has_chinese_surname, tokens[:2])) and second not in "男女"
    is_foreign |= is_japanese_surname(first) and not has_chinese_surname(second)
    return 2 if surname_length(first) == len(first) or is_foreign else 1


def _with_generation(text: str) -> Lead:
    """Return the text split with `Jr.` at the name's end: `Lee, Jr., Tom`, `Lee, Tom Jr.` or `Tom Lee, Jr.`."""
    if found := _GENERATION.search(text):
        lead = _split_alphabetic(text[: found.start()] + text[found.end() :])
        if lead.name and len(lead.rest) <= len(text) - found.end():
            return lead._replace(name=f"{lead.name} {found[1]}")
    return _split_alphabetic(text)


def _split_alphabetic(text: str) -> Lead:
    text = _GLUED_HONORIFIC.sub(r"\1. ", _without_nickname(text))
    text = _SPACED_DEGREE.sub(lambda degree: degree[0].replace(" ", ""), text)
    text = _DASH_IN_NAME.sub(lambda dash: dash[0] if is_common_word(dash[1]) else f"-{dash[1]}", text)
    end = _END_OF_NAME.search(text)
    matches = list(_WORD.finditer(text, 0, end.start() if end else len(text)))
    words = [match[0] for match in matches]
    start = 0 if words[1:2] == [","] and _is_also_surname(words[0]) else past_honorifics(words, 0)
    stop = _past_name(words, start)
    name, honorifics = words[start:stop], words[:start]
    if (stop + 1 < len(words) or not end) and len(text) < _HEAD / 2 and _ends_in_lower_case(name, words, stop):
        name, stop = words[start : stop + 1], stop + 1
    if name and words[stop : stop + 1] == [","]:
        given_start = past_honorifics(words, _past_degrees(words, stop + 1) if len(name) == 1 else stop + 1)
        given_stop = _past_name(words, given_start, least=1)
        while given_start < given_stop < len(words) and is_particle(words[given_stop]):
            given_stop += 1  # Berg, Anna van den
        ends_there = len(name) == 1 or _is_last(words, given_stop - 1) or is_honorific(words[given_stop])
        if ends_there and _is_inverted(name, words[given_start:given_stop]) and not _are_degrees(words, given_start):
            honorifics += filter(is_honorific, words[stop + 1 : given_start])
            name, stop = words[given_start:given_stop] + name, given_stop
    rest = text[matches[stop - 1].end() :] if stop else text
    return Lead(" ".join(honorifics), _without_full_stop(name), rest)


def _without_nickname(text: str) -> str:
    """Return the text without the brackets of `Ruoxi (Rose) Shen`, but with those of `Ann Lee (Chair) Professor`."""
    found = _NICKNAME.search(text)
    if not found or is_common_word(text[found.end() :].lstrip(", ").partition(" ")[0]):
        return text
    return text[: found.start()] + text[found.end() :]


def _past_degrees(words: list[str], start: int) -> int:
    """Return where the given name begins in `Lee, Ph.D., RN, Ann`."""
    while words[start + 1 : start + 2] == [","] and (is_honorific(words[start]) or is_degree(words[start], True)):
        start += 2
    return start


def _are_degrees(words: list[str], start: int) -> bool:
    """Return whether degrees follow the comma, as in `Sutarno, S.T., M.T.`, and not initials, as in `Lee, S.T.`."""
    chain = [word for word in words[start : start + 3] if word != ","]
    is_titled = start > 2 or (len(chain) > 1 and chain[1].startswith("M"))
    if any(is_degree(word) for word in words[1:]) and not any(map(str.istitle, (w for w in chain if "." not in w))):
        return True  # `Wardoyo, S.E., S.Kom.`
    return is_degree(chain[0], True) or (is_titled and bool(_BACHELOR_OR_MASTER.fullmatch(chain[0])))


def _is_also_surname(word: str) -> bool:
    return word.lower() in listed("honorifics", "surname")


def _past_name(words: list[str], start: int, least: int = 2) -> int:
    """Return where the name ends. After `least` words, a common word begins what is said about it."""
    stop = start
    for index, word in enumerate(words[start:], start):
        particles = sum(is_particle(earlier) and not is_initial(earlier) for earlier in words[start + 1 : index])
        full_words = sum(not is_initial(earlier) for earlier in words[start:index]) - particles
        is_title = is_honorific(word) and not (full_words < 2 and _is_also_surname(word) and _is_last(words, index))
        if is_title or ((word.islower() or not word[0].isalpha()) and not is_particle(word)):
            break
        if full_words >= least and is_degree(word):
            break
        if full_words >= least and is_common_word(word) and not (is_word_surname(word) and _is_last(words, index)):
            break
        if not word.islower():
            stop = index + 1
    return stop


def _ends_in_lower_case(name: list[str], words: list[str], stop: int) -> bool:
    """Return whether a last word was typed without its capital: `Ruiz soto, Ana`, `Ravi Kiran babu`."""
    if not name or stop >= len(words) or not _is_last(words, stop) or (len(name) == 1 and stop + 1 == len(words)):
        return False
    word = words[stop]
    return word.isalpha() and word.islower() and len(word) > 3 and not is_common_word(word) and not is_honorific(word)


def _is_last(words: list[str], index: int) -> bool:
    return words[index + 1 : index + 2] in ([], [","])


def _is_inverted(before: list[str], after: list[str]) -> bool:
    """Return whether the words `before` a comma are a surname, and those `after` it given names."""
    if not 1 <= len(after) <= 5 or after[0].rstrip(".") in _GENERATIONS or is_degree(before[0]):
        return False
    if is_common_word(after[0]) and not is_word_surname(after[0]) and not _is_short_name(after[0]):
        return False
    is_in_capitals = all(map(str.isupper, before))  # otherwise a word in capitals is initials: AP Singh
    particles = [word for word in before if is_particle(word) and (is_in_capitals or not word.isupper())]
    surnames = [word for word in before if word not in particles and word.rstrip(".") not in _GENERATIONS]
    if len(surnames) <= 1:
        return True
    if is_in_capitals and all(map(str.istitle, after)) and is_known_name(after[0]):
        return True
    if any(map(is_initial, before)):
        return not is_initial(before[-1]) and len(after) == 1 and is_given_name(after[0])
    if is_given_name(before[0]) and (len(after) > 1 or not is_given_name(after[0])):
        return False
    return is_given_name(after[0]) or (len(after) == 1 and after[0].istitle() and "." not in after[0])


def _without_full_stop(words: list[str]) -> str:
    name = " ".join(words)
    return name.rstrip(".") if words and len(words[-1]) > 3 and not is_initial(words[-1]) else name


def _is_short_name(word: str) -> bool:
    """Return whether it is like Wes, Art or Star: a word, but a given name after a surname and a comma."""
    return len(word) in (3, 4) and word.istitle()
