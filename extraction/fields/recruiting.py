"""What someone says of taking students: whether they do, for which year, and at which level."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.records import Recruiting, Supervises
from extraction.roles.titles import highest_degree
from extraction.text.clauses import sentences
from extraction.text.quoted import QuotedValue

_WITHIN = "[^，,；;。]"  # one clause
_STUDENTS = (
    r"(?:研究生|[硕碩][士博]|博士(?![后後])|直博|推免|保研|考研|(?<!访问)(?<!本科)(?<!留)[学學]生|同学|学子|考生)"
)
_DEGREE = r"(?:ph\.? ?d\.?s?|dphil|doctoral|graduate|grad|postgraduate|master(?:['’]?s)?|m\.?sc?\.?|mphil)"
_ENGLISH_STUDENTS = (
    r"(?<!undergraduate )(?<!visiting )(?<!school )(?<!exchange )(?<!summer )"
    rf"(?:students?|advisees?|ph\.?ds|{_DEGREE} (?:candidates?|applica\w+|positions?|openings?|researchers?))\b"
)
_NOT_TAKING = re.compile(
    rf"(?:(?:暂时?|已经?)?不再?|停止|暂停|不能|无法|不打算|不计划)(?:继续)?(?:招生|(?:招收?|接收|接受|带){_WITHIN}{{0,10}}?{_STUDENTS})"
    r"|(?:名额|指标|计划)(?:均|都)?已?(?:经|全部)?(?:招?满|用完)|已招满|停招|(?:没有|暂无|已无|无)(?:剩余|多余)?"
    r"(?:招生|研究生|[硕博]士生?)(?:招生)?(?:名额|指标|计划|资格)"
    r"|(?:\b(?:not|no longer|unable to|cannot|can['’]t|won['’]t)|n['’]t)(?: (?:currently|presently|be|actively|able to"
    r"|plan(?:ning)? (?:to|on)|expect to|anticipate)){0,3} (?:tak(?:e|ing)|accept(?:ing)?|recruit(?:ing)?"
    r"|admit(?:ting)?"
    rf"|looking for|seeking|hiring|supervising (?:any )?new)\b[^.;,]{{0,40}}?{_ENGLISH_STUDENTS}"
    r"|\bnot (?:currently )?(?:recruiting|hiring)(?= ?[.!]|$| (?:this|for|in|at)\b)"
    r"|\b(?:no|(?:not|n['’]t) have any) (?:\w+ ){0,2}(?:openings|vacancies|open positions|positions available)"
    r"|\b(?:lab|group) is (?:currently )?(?:full|at capacity)\b|\b(?:not |un)available (?:for|to) (?:\w+ )?supervis"
    r"|募集(?:は|を)?(?:停止|終了|していません)|\bkeine (?:\w+ )?(?:doktorand|promovierend)",
    re.IGNORECASE,
)
# Turning some applicants away says nothing of the rest.
_ONLY_SOME = re.compile(
    r"在职|非全|定向|跨专业|跨考|本科|实习|调剂|混|只[想为]|的(?:学生|同学|考生)"
    r"|(?i:undergrad|intern|part-time|visiting|postdoc|self-funded|\bwho\b|without|directly|e-?mail)"
)
_TAKING = re.compile(
    rf"(?:招收|招募|诚招|招聘|拟招|[常长每全]年招|长期招|计划招|可招)[^；;。]{{0,70}}?{_STUDENTS}"
    rf"|招生{_WITHIN}{{0,12}}\d ?(?:[-–~至] ?\d+ ?)?[名人个]"
    rf"|(?:[常长每]年|长期|正在|持续|(?:依托|在){_WITHIN}{{2,24}})招生(?![考政制办改])"
    rf"|(?:尚有|还有|仍有|尚余|剩余){_WITHIN}{{0,14}}名额|欢迎[^。]{{0,120}}?(?:报考|保送|推免|攻读|報考)"
    rf"|[欢歡]迎[^。]{{0,150}}?(?:{_STUDENTS}|才俊)[^。]{{0,50}}?(?:加入|申请|联系|加盟|报名)"
    rf"|欢迎[^。]{{0,100}}?(?:加入|申请)[^。]{{0,30}}?{_STUDENTS}|欢迎加入(?:我们|我的|本)?的?(?:课题组|团队|实验室)"
    r"|\b(?:looking for|recruiting|seeking|accepting|taking(?: on)?|hiring|admitting|plan to (?:recruit|take|admit)"
    r"|will (?:recruit|admit)|(?:happy|keen|available|open|willing) to (?:supervise|supervising|take on|hear from)"
    r"|(?:i|we) (?:also |always |would |particularly )?welcome|interested in supervising"
    rf"|(?:openings?|positions?|vacancies) (?:available )?for)\b[^.;]{{0,80}}?(?:{_ENGLISH_STUDENTS}|\bph\.? ?d\b)"
    rf"|{_DEGREE}(?: \w+){{0,3}} (?:positions?|openings?|studentships?)(?: \w+){{0,2}} (?:available|open)\b"
    rf"|\b(?:have|has) (?:\S+ ){{0,4}}{_DEGREE}(?: \w+){{0,2}} (?:positions?|openings?)\b"
    r"|\bprospective (?:\S+ ){0,2}(?:students|applicants)\b[^.]{0,60}\b(?:please|should|encouraged|requested|welcome)"
    r"|\b(?:available|open) (?:for|to) (?:\S+ ){0,3}supervis"
    r"|\binterested in (?:\S+ ){0,7}?(?:with me|(?:my|our) (?:research )?(?:lab|group|team))\b"
    r"|[学院]生を?(?:随時)?募集(?:中|して)|대학원생\S* 모집",
    re.IGNORECASE,
)
_BYGONE = re.compile(
    r"(?:曾经?|已经?|累计|共计?|先后|起|开始|以来|迄今|至今)[^，,；;。]{0,4}招[收生]|负责[^。]{0,14}招生"
    r"|(?i:\b(?:was|were) (?:looking|recruiting|seeking)|\bfaculty positions?|research (?:on|about)|\bstud(?:y|ies) of)"
)
# A heading that says that they take students, if anything stands under it. One that only names a subject does not.
_TERMS = re.compile(
    r"\W{0,4}(?:\w[ 、.])?(?:研究生|[硕博]士生?)?招生(?:基本)?(?:名额|计划|人数|要求|条件|意向)(?:[:： ]+(.*))?$"
)
_NOTHING = re.compile(r"\W*(?:暂无.{0,4}|无|0.?|待.{1,2}|略)?\W*$")
_YEAR = re.compile(r"(?<![\d.])20[1-3]\d(?![\d]|[./]\d)")
_MAY_SAY = re.compile(
    r"招|[欢歡]迎|名额|指标|不再?[接带]|募集|모집"
    r"|(?i:student|ph\.? ?d|opening|vacanc|position|supervis|interested in|recruit|hiring"
    r"|advisee|is (?:currently )?(?:full|at capacity)|keine )"
).search
_LONGEST = 1500  # characters of a line that are read

_THEIR_STUDENTS = re.compile(
    r"(?:(?<!协助)(?<!联合)(?<!参与)(?<!辅助)(?:指导|培养)(?=[^（(，,]{0,6}(?:[硕博]士|研究生))"
    r"|招收|招生(?![信简目]))(?P<chinese>[^；;。]{0,40})"
    r"|(?P<heading>(?:[硕博]士(?:研究)?生?[、和与及/]?){1,2})招生(?:方向|专业|领域|名额|计划)"
    r"|(?i:(?:\bmy (?:current |former )?|\b(?:i|he|she) (?:\w+ ){0,2}(?:supervise[sd]?|advise[sd]?|supervising"
    r"|advising) "
    r"|\bhas (?:\w+ )?(?:supervised|advised|graduated) )(?P<english>(?:\S+ ){0,5}?(?:students?|candidates|theses)\b))"
)
_STUDENTS_HEADING = re.compile(
    rf"(?i)\W{{0,3}}(?:(?:current|former|past|graduated|supervised) )?{_DEGREE} (?:students?|supervision|advisees)"
    r"(?: supervised)?\W{0,2}$|\W{0,3}(?:在读|毕业)[硕博]士(?:研究)?生\W{0,2}$"
)
_DOCTORAL = re.compile(r"博士(?![后後学毕论])|硕博|直博|博[、/]硕|(?i:\bph\.? ?d|\bdoctoral|\bdphil)")
_MASTER = re.compile(r"硕士(?![学毕论])|(?<!士)研究生(?![课会院教组])|(?i:\bmaster|\bm\.?sc?\b|\bmphil)")
_DENIED = re.compile("[不未无]再?(?:具备|能)?$")


class Intake(NamedTuple):
    """Whether someone takes students, and the year of intake where they name one."""

    answer: Recruiting
    year: int | None


def recruiting_in(texts: Sequence[str]) -> QuotedValue[Intake] | None:
    """Return what a person's own lines say: for the latest year, and "no" before a "yes" that names no year.

    >>> recruiting_in(["每年招收硕士生2名。2026年名额已满，欢迎2027级同学联系。"]).value
    Intake(answer=<Recruiting.YES: 'yes'>, year=2027)
    """
    return max(_statements(texts), key=_weight, default=None)


def _weight(stated: QuotedValue[Intake]) -> tuple[bool, int, bool]:
    answer, year = stated.value
    return answer is Recruiting.NO and not year, year or 0, answer is Recruiting.NO


def _statements(texts: Sequence[str]) -> Iterator[QuotedValue[Intake]]:
    for text, below in zip(texts, [*texts[1:], ""], strict=False):
        if not _MAY_SAY(text):
            continue
        found = [QuotedValue(intake, each.strip()) for each in sentences(text[:_LONGEST]) if (intake := _intake(each))]
        yield from found
        if not found and (heading := _TERMS.match(text)):
            terms = heading[1] or below
            if not (_NOTHING.match(terms) or terms.endswith((":", "：")) or _NOT_TAKING.search(terms)):
                quote = text if heading[1] else f"{text} {below}"
                yield QuotedValue(Intake(Recruiting.YES, _year(quote)), quote)


def _intake(sentence: str) -> Intake | None:
    """Return what the sentence says. One that turns some away and invites others, or for a later year, says yes."""
    refusals = list(_NOT_TAKING.finditer(sentence))
    rest = sentence[refusals[-1].end() :] if refusals else sentence
    before = sentence[: refusals[0].start()] if refusals else ""
    if _invites(rest):
        return Intake(Recruiting.YES, _year(rest))
    if any(not _ONLY_SOME.search(sentence, found.start(), found.end() + 12) for found in refusals):
        is_partial = _invites(before) and not _year(sentence)
        is_partial = is_partial and any(re.search("[硕博]士|(?i:ph|master)", found[0]) for found in refusals)
        return Intake(Recruiting.YES if is_partial else Recruiting.NO, _year(sentence))
    return Intake(Recruiting.YES, _year(before)) if _invites(before) else None


def _invites(text: str) -> bool:
    return bool(_TAKING.search(text)) and not _BYGONE.search(text)


def _year(text: str) -> int | None:
    return max(map(int, _YEAR.findall(text)), default=None)


def implied_supervision(texts: Sequence[str]) -> QuotedValue[Supervises] | None:
    """Return the highest degree of the students whom someone has, has had or asks for.

    >>> implied_supervision(["Ask my PhD students."]).value.name, implied_supervision(["协助指导博士生2名"])
    ('DOCTORAL', None)
    """
    found = [QuotedValue(level, quote) for quote, words in _about_students(texts) if (level := _level(words))]
    return highest_degree(found)


def _about_students(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each sentence about the person's own students, with the words of it that may give their level."""
    for text in texts:
        if _STUDENTS_HEADING.match(text):
            yield text, text
        elif _MAY_SAY(text) or "指导" in text or "培养" in text:
            for sentence in sentences(text[:_LONGEST]):
                if (intake := _intake(sentence)) and intake.answer is Recruiting.YES:
                    yield sentence, re.sub("(?<!士)研究生", "", _NOT_TAKING.sub("", sentence))
                for said in _THEIR_STUDENTS.finditer(sentence):
                    if not _DENIED.search(sentence, 0, said.start()) and "负责" not in sentence[: said.start()]:
                        yield sentence, _NOT_TAKING.sub("", said["chinese"] or said["heading"] or said["english"] or "")


def _level(words: str) -> Supervises | None:
    if _DOCTORAL.search(words):
        return Supervises.DOCTORAL
    return Supervises.MASTER if _MASTER.search(words) else None
