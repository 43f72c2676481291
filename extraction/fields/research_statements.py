"""Sentences that state what someone researches."""

import re
from collections.abc import Iterator
from functools import cache

from extraction.text.normalising import HAN
from extraction.text.wordlists import any_of, words

_LONGEST = 600
_FIELD = "(?:研究|科研|学术|學術)(?:上的)?(?:方向|领域|領域|兴趣|興趣|专长|專長|重点|内容|工作|范围)"
_VERB = "(?:包括(?:但不限于)?|包含|涵盖|涉及|覆盖|集中[在于]|聚焦[在于]?|侧重[在于]?|围绕|专注于|在于|[为為是有：:])"
_NAMED = re.compile(
    rf"{_FIELD}(?:[与和及、](?:研究)?(?:方向|领域|兴趣))?(?:目前|主要|则|广泛，){{0,2}}{_VERB}(?:[以如]下[^：:]{{0,8}})?[：:]?"
    rf"|以(?P<topics>[^。，]{{2,80}})[为為](?:主要|主攻)?{_FIELD}"
)
_STUDIED = re.compile(
    "(?:主要|目前|长期|一直|重点|近年来|现)(?:研究(?!方向|领域|兴趣|成果|内容|工作|项目|课题|经历|生|员)|关注)[：:]?|主攻"
)
_ENGAGED = re.compile("(?:从事|從事|致力于|致力於|专注于|聚焦于)(?=[^。]{2,160}?(?:研究|科研|研发))")
_WORKED = re.compile(
    r"(?:在|围绕|针对)(?P<topics>[^。，,；\d]{2,80}?)(?:等?(?:研究)?(?:领域|方面|方向)|等)[^。，,；]{0,4}"
    r"(?:开展|进行|从事|展开|有)[^。，,；]{0,8}研究"
)
_ASKED_FOR = re.compile(r"招收的?(?P<topics>[^。，,；\d]{2,80}?、[^。，,；\d]{2,80}?)等?(?:领域|方向)的")
_HE_STUDIES = re.compile(
    r"(?:^|(?<=\. ))(?:[A-Z][\w.'-]{1,20} ){1,3}"
    r"(?:studies|researches|investigates|works on|works in(?= the (?:field|area))|is interested in) "
    r"(?!at |in |and |of |have |show|are |were )"
)
# Looser ways to say it, which count only where the page has nothing plainer.
_INTRODUCED = re.compile(
    r"\b(?:am|is|I['’]m) an? (?:[\w-]+ ){0,3}?(?:\w+(?:ist|ian|her|eer)|scholar)"
    r" (?:who (?:studies|works on)|working (?:on|in the (?:area|field)s? of)"
    r"|studying|focus(?:ing|ed) on|interested in) "
    r"|\b(?:am|is) an? (?:[\w-]+ )?(?:historian|scholar|philosopher|sociologist|anthropologist) of "
    r"|\b(?:[Ll]ab(?:oratory)?|group|[Ww]e|I) (?:uses?|combines?|appl(?:y|ies)) [^.]{3,80}?"
    r" to (?:study|understand|investigate) "
    r"|\b[Rr]esearch (?:in [\w ]{3,30} )?is (?:directed|aimed) (?:towards?|at) "
)
_FOCUSED = re.compile(
    r"研究(?:主要)?(?:聚焦|集中|侧重)[于在]?|(?:专注于|致力于|擅长)(?![^。，]{0,12}(?:培养|教学|教育事业|推动|服务))"
    r"|围绕(?P<topics>[^。，,；\d]{2,80}?)等?(?:开展|进行|展开)[^。，]{0,4}研究"
)
_KNOWN_FOR = re.compile(r"对(?P<topics>[^。，,；\d]{2,60}?)等?(?:均|都|亦)?[有做]过?[^。，]{0,4}研究")
_SENTENCE_END = re.compile(
    rf"[。！!]|(?<![A-Z])(?<!Prof)(?<!Dr)(?<!e\.g)(?<!i\.e)(?<!\d)\.(?= [A-Z]| ?$| ?[{HAN}]{{2}})"
)
_GOES_ON = "(?:主要|具体|重点|尤其|特别)?(?:包括|涉及|涵盖|关注|聚焦|研究(?!成果|生|工作|论文))"
_NEXT_CLAUSE = re.compile(
    rf"[，,；;] ?(?!{_GOES_ON})(?:并|已|曾|现|先后|近年|近[几三五十\d]|目前|迄今|至今|共|累计|主持|承担|参与|发表|出版"
    r"|获|取得|担任|兼任|入选|主讲|讲授|提出|在(?!线)|其中|相关|研究成果|成果|具有|欢迎|是|为|以第|作为|致力|旨在"
    r"|尤其|特别是|主要|\d{4}年)(?!代|象|取|性|融合|式|行|发|同|价|生|振|转化)"
    rf"| [{HAN}]{{2,10}}[:：]|并(?:取得|获得|发表)|,? (?:\w+ly )?(?:in )?(?:using|applying) (?:these|those|them)\b"
    r"|,? (?:with (?:an? |particular |special )(?!(?:\w+ )?(?:focus|emphasis) on)|where "
    r"|(?<! in )(?<! by )(?<! to )which |and (?:he|she|I|has|is) )"
)
_END_OF_WORK = re.compile(rf"(?:研究|科研|研发)(?:[与和及](?:教学|开发|应用))?(?:工作)?(?=$|[，,；;](?!{_GOES_ON}))")
_HAS_WORDS = re.compile("[a-zA-Zа-яА-Я]").search
_BRACKETS = re.compile(r"[(（《“][^()（）《》“”]{0,120}[)）》”]")


def statements_in(texts: list[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each statement's text number, its start, and the words that name the topics. The plainest come first."""
    western = [_western()] if any(map(_HAS_WORDS, texts)) else []  # it is slow to compile
    loose = [_INTRODUCED, _FOCUSED, _KNOWN_FOR] if western else [_FOCUSED, _KNOWN_FOR]
    for cue in (_NAMED, *western, _STUDIED, _ENGAGED, _HE_STUDIES, _WORKED, _ASKED_FOR, *loose):
        for n, text in enumerate(texts):
            for found in cue.finditer(text):
                stated = found.groupdict().get("topics") or first_clause(text[found.end() : found.end() + _LONGEST])
                yield n, found.start(), _up_to_work(stated) if cue is _ENGAGED else stated


def first_clause(text: str) -> str:
    """Return the text up to where it turns to something else."""
    text = first_sentence(text.lstrip(" :："))
    turn = _NEXT_CLAUSE.search(masked(text))
    return text[: turn.start()] if turn else text


def first_sentence(text: str) -> str:
    end = _SENTENCE_END.search(masked(text))
    return text[: end.start()] if end else text


def masked(text: str) -> str:
    """Return the text with everything in brackets blanked out. Its length stays the same."""
    return _BRACKETS.sub(lambda found: "_" * len(found[0]), text)


def _up_to_work(text: str) -> str:
    """Return what someone is engaged in, if that is research. A post-doctoral stay is no topic."""
    work = _END_OF_WORK.search(text)
    is_research = (work or "研究" in text) and not text.startswith(("博士后", "访问"))
    return text[: work.end() if work else None] if is_research else ""


@cache
def _western() -> re.Pattern[str]:
    subject, verb, cue = (any_of(words("research", kind)) for kind in ("subjects", "verbs", "cues"))
    return re.compile(rf"{subject}(?: [a-z]{{3,12}}ly| also| now)? {verb}|{cue}", re.IGNORECASE)
