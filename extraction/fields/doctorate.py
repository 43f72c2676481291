"""The year in which someone's doctorate was given, from a sentence or a row of their CV."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

DOCTORATE = re.compile(
    r"博士(?![后後点點]|(?:研究)?生?[、/和及]?(?:[硕碩]士)?(?:研究)?生?(?:导|導|指导)|(?:学位|学术)?论文|基金|启动|学科点"
    r"|期间|阶段|課程前期|前期)"
    r"|[硕碩]博连读|直博|박사(?! ?후)"
    r"|\b(?:Ph\.? ?D|PHD|D\.? ?Phil|Sc\.?D|D\.?Sc|Dr\.? ?Eng|D\.Eng|Ed\.?D|S\.?J\.?D|J\.?S\.?D)\b"
    r"|\b(?:Doutora? (?:em|pel[ao])|Doctora? (?:en|por)|Docteure? (?:en|de))\b"
    r"|\b(?:[Dd]octor(?:ate|al [Dd]egree|(?:['’]s)? [Dd]egree| of (?:Phil|Eng|Sci|Tech)\w+|at|ado)"
    r"|[Dd]outora(?:do|mento)|[Dd]ottorato|Promotion(?= (?:zum Dr|an der|in \w+ an))|promovierte?)\b"
)
INSTITUTION = re.compile(
    r"大[学學]|[学學]院|研究[所院]|科学院|中科院|대학|(?i:univ|institut|college|school|academy|polyte)|\b[A-Z]{3,5}\b"
)
_OTHER_DEGREE = re.compile(
    r"[学學硕碩修]士|本科|博士[后後]|[학석]사|\b[BM]\.? ?(?:S[Cc]?|A|E(?:ng)?|Tech|Phil|Ed)\b"
    r"|(?i:\b(?:bachelor|master|undergraduate|diplom|post-?doc|habilit|licen[cs]|laurea|ma?estr[aí]|graduação|mestr[ea]|bacharel|pós-dout)\w*)"
)
_YEAR = r"(?:19[4-9]|20[0-3])\d(?!\d)"
_MONTH = r"(?: ?[./年-] ?(?:0?[1-9]|1[0-2])(?!\d)(?: ?[./月] ?\d\d?(?!\d))?)? ?[年月日春夏秋冬.]{0,2}"
_DATE = re.compile(
    rf"(?:(?<!\d)(?P<first>{_YEAR}){_MONTH}|(?<![\d\w])['’‘](?P<short>\d\d)\b|(?<![\d.第])(?P<chinese>[089]\d)年)"
    r"(?: ?(?:[-–—~～－─]{1,3}|至|到|to|until) ?"
    rf"(?:(?:[A-Z][a-z]{{2,8}}\.?,? ?|\d\d?[./])?(?P<last>{_YEAR}){_MONTH}|(?P<end>\d\d)\b(?![./月])"
    r"|(?P<open>至?今|现在|(?i:present|now|date)|$)))?"
)
# Initials and the stops within "Ph.D." end no sentence.
_BREAK = re.compile(r"[。；;！]|(?:(?<=[a-z]{4})|(?<=\d{4})|(?<=\))|(?<=[A-Z]{3}))(?<!Prof)(?<!Univ)\. (?=[A-Z][a-z ])")
_NOT_GIVEN = re.compile(
    r"联合培养|联培|聯合培養|访问|访学|交换|在读|名誉|荣誉|榮譽|优秀|优博|奖|称号|招收|招生|指导(?!下|教[师授]|老师)|培养|\d级|课程|肄业|入学|考入"
    r"|(?i:\b(?:visit\w*|exchange|honor(?:ary|is)|expected|candidates?|students?|award\b|prize|fellowship|scholarship"
    r"|positions?|committee|supervising|program director|started|began|enrolled|intern|during)\b)"
)
_GIVEN = re.compile(
    r"获|獲|取得|得到|授予|毕业|畢業|修了|(?i:\b(?:receiv|obtain|earn|complet|award|graduat|finish|defend|gain|conferr)"
    r"|\b(?:got|did|holds?|took|promovierte?|obtuvo|obtenu)\b)"
)
_STUDYING = re.compile("攻读|就读|学习|博士(?:研究)?生|连读|直博|(?i:stud(?:y|ied)|pursu)")
_ANOTHER_STEP = re.compile(
    r"加入|入职|任教|留校|工作|晋升|任职|[起至]今|[年月]起|以来|回国|引进|调入|进入|生于|出生|[年月]生|入选|教授|研究员|讲师|[被受]聘|担任"
    r"|(?i:\b(?:join\w*|since|born|moved|became|appointed|promoted|professor|lecturer|worked|faculty member|came)\b)"
)
# Words about an advisor, a prize or a stay abroad, whose dates and ranks are not the degree's.
_ASIDE = re.compile(
    r"(?:导师|師從|师从|指导教[师授])[^，,。)）]{0,16}?(?:教授|院士|先生|老师|研究员)|在[^，,。]{2,16}指导下"
    r"|[（(](?:其中|期间|[^()（）]*(?:奖|优博|优秀|荣誉毕业|(?i:award|prize|laude)))[^()（）]*[)）]"
    r"|(?i:(?:under|advis\w+|supervis(?:ed|ors?))\b[^,;\d]{0,70}?\bprof(?:essor|\.))"
)
_CLAUSE = re.compile(r"[，,]| and (?=[a-z])|\b(?:before|after|where|prior)\b")
_RESPECTIVELY = re.compile("分别|分別|先后|respectively")
_LONGEST = 700  # characters of a sentence
_LONGEST_TEXT = 4000
_MOST_MENTIONS = 3  # in one sentence
_LONGEST_STUDY = 15  # years
_LAST_SHORT_YEAR = 39  # two digits up to this are of the 2000s


def doctorate_years(text: str, is_row: bool) -> Iterator[tuple[int, str]]:
    """Yield each year in which the text says that a doctorate was given, with its sentence.

    In a row of a CV the degree and a date are enough. A sentence must say that the degree was given.

    >>> [year for year, _ in doctorate_years("2004年和2009年分别获学士、博士学位，2011年回国。", is_row=False)]
    [2009]
    """
    for sentence in _BREAK.split(text[:_LONGEST_TEXT]):
        if len(sentence) > _LONGEST or not DOCTORATE.search(sentence):
            continue
        bare = _ASIDE.sub(" ", sentence)
        for degree in islice(DOCTORATE.finditer(bare), _MOST_MENTIONS):
            if year := _year_of(degree, bare, is_row):
                yield year, sentence.strip()
                break


def _year_of(degree: re.Match[str], sentence: str, is_row: bool) -> int | None:
    dates = list(_DATE.finditer(sentence))
    degrees = sorted([degree, *_OTHER_DEGREE.finditer(sentence)], key=re.Match.start)
    if not (date := _date_of(degree, degrees, dates, sentence)) or date["open"] is not None:
        return None
    start, end = min(date.start(), degree.start()), max(date.end(), degree.end())
    start = max((found.end() for found in _CLAUSE.finditer(sentence, 0, start)), default=0)
    after = _CLAUSE.search(sentence, end)
    said = sentence[start : after.start() if after else None]
    is_period, is_given = bool(date["last"] or date["end"]), _GIVEN.search(sentence)
    is_next = re.fullmatch(r" ?(?:学位)?\.?[ (（,，]*", sentence[degree.end() : date.start()] or "-")
    is_beside = is_next or (degree.end() < date.start() and sentence[date.start() - 1] in "(（")
    if _NOT_GIVEN.search(said) or not (is_row or is_given or is_period or is_beside):
        return None
    if _STUDYING.search(said) and not (is_period or _GIVEN.search(said)):
        return None
    between = sentence[min(date.end(), degree.end()) : max(date.start(), degree.start())]
    is_later = degree.end() <= date.start() and re.search(r"[业位]后|之后|\bthen\b", between)
    is_other_step = (
        is_later or _ANOTHER_STEP.search(between) or _ANOTHER_STEP.search(_clause_at(date, sentence, degree))
    )
    return None if is_other_step else _last_year(date)


def _date_of(
    degree: re.Match[str], degrees: Sequence[re.Match[str]], dates: Sequence[re.Match[str]], sentence: str
) -> re.Match[str] | None:
    """Return the date that belongs to this degree. Dates stand either all before their degrees, or all after."""
    if not dates:
        return None
    place = degrees.index(degree)
    are_apart = dates[-1].start() < degrees[0].start() or degrees[-1].start() < dates[0].start()
    if len(degrees) > 1 and (are_apart or _RESPECTIVELY.search(sentence)):
        if len(dates) == len(degrees) or (len(dates) > len(degrees) and _RESPECTIVELY.search(sentence)):
            return dates[place]
        if len(dates) == 1 and dates[0]["last"] and place == len(degrees) - 1:
            return dates[0]  # one period for several degrees
    start = degrees[place - 1].end() if place else 0
    end = degrees[place + 1].start() if place + 1 < len(degrees) else len(sentence)
    before = [date for date in dates if start <= date.start() < degree.start()][-1:]
    after = [date for date in dates if degree.end() <= date.start() < end][:1]
    if (
        before
        and place
        and dates[0].start() > degrees[0].start()
        and not _CLAUSE.search(sentence, start, before[0].start())
    ):
        before = []  # it follows the degree before this one
    for date in (*before, *after):
        if not _CLAUSE.search(sentence, min(date.end(), degree.end()), max(date.start(), degree.start())):
            return date
    if len(degrees) > 1:
        return next(iter(before if dates[0].start() < degrees[0].start() else after), None)
    return next(iter(before or after), None)


def _clause_at(date: re.Match[str], sentence: str, degree: re.Match[str]) -> str:
    """Return the date's clause, or nothing if the degree is in that clause too."""
    start = max((found.end() for found in _CLAUSE.finditer(sentence, 0, date.start())), default=0)
    end = after.start() if (after := _CLAUSE.search(sentence, date.end())) else len(sentence)
    return "" if start <= degree.start() < end else sentence[start:end]


def _last_year(date: re.Match[str]) -> int | None:
    if short := date["short"] or date["chinese"]:
        first = int(short) + (2000 if int(short) <= _LAST_SHORT_YEAR else 1900)
    else:
        first = int(date["first"])
    last = int(date["last"]) if date["last"] else first + (int(date["end"] or first) - first) % 100
    return last if 0 <= last - first <= _LONGEST_STUDY else None
