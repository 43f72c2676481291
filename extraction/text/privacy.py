"""What must not reach an export, and pages that ask to be left alone."""

import re
from collections.abc import Iterable

from extraction.messages import message
from extraction.records import Field, Hold, HoldKind
from extraction.text.normalising import HAN

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DATE = (
    rf"(?:{_YEAR}(?: ?[年./-] ?\d{{1,2}}(?: ?[月./-] ?\d{{1,2}}(?!\d) ?日?| ?月)?| ?年)?"
    rf"|\d{{1,2}}[./-]\d{{1,2}}[./-]{_YEAR}"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th)? )?{_MONTH}(?: \d{{1,2}}(?:st|nd|rd|th)?)?,? {_YEAR})"
)
# Digits inside an email, a link or a DOI are part of that, and no number to ring.
_ALONE, _ENDS = r"(?<![A-Za-z\d/=_.%~-])", r"(?![A-Za-z\d@/_#]|\.[A-Za-z\d]| ?[\[(（]at)"
_PRIVATE = re.compile(
    "|".join(
        [
            rf"{_ALONE}[1-8]\d{{5}}{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d{{4}}[\dX]{_ENDS}",
            rf"{_ALONE}\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d{_ENDS}",
            r"(?:身份证|身分證|护照|\b(?:passport|national id|id card|social security|ssn|id(?= n)))"
            r"(?:号码|字號|号| number| no\.?)?[ :：#]{0,3}[A-Z]{0,2}\d[\dX -]{5,20}[\dX]",
            r"(?:出生(?:年月日?|日期|时间|年份)?于?|(?<![产发诞])生于|生日|生年月日|생년월일"
            r"|\bborn(?: on| in)?|\bdate of birth"
            rf"|\bbirth ?(?:date|day)|\bd\.?o\.?b\.?|\bgeboren(?: am)?|\bnée? le|\bnascid[oa] em)[ :：]{{0,3}}{_DATE}",
            rf"{_DATE} ?(?:出生|生(?![{HAN}])|生(?=[于人]))",
            r"(?:家庭(?:住址|地址)|(?<!居)住址|现居住地|自宅住所"
            r"|\b(?:home|residential|private) address|\bprivatadresse) ?[:：]"
            r"[^;；。|\n]{1,120}",
            r"家住[^，,;；。\n]{0,40}\d{1,5}[号室栋]",
            r"(?:手机|手機|移动电话|行動電話|携帯|휴대폰"
            r"|\b(?:mobile|mob\.|cell(?= ?phone|:)|home(?= phone)|handy|celular|móvil))"
            r"(?:号码|号| ?phone| number| no\.?)?[ :：]{0,3}\+?\(?\d(?:[ ()-]{0,2}\d){8,14}",
            rf"(?:\+86[ -]?|(?<!\d)86-|{_ALONE})1[3-9]\d(?:\d{{8}}|[ -]\d{{4}}[ -]\d{{4}}){_ENDS}",
        ]
    ),
    re.IGNORECASE,
)
_MAY_BE_PRIVATE = re.compile(
    r"\d{3}[ ().-]{0,2}\d{3}|\d\d \d\d \d\d|生|생|住|[aA]d{1,2}ress|ADDRESS|[bB](?:orn|irth)|B(?:ORN|IRTH)|D\.?[oO]\.?B"
    r"|[nN](?:ée? le|ascid)|SSN"
)

_NO_CONTACT = re.compile(
    r"(?:请勿|请不要|谢绝|請勿|謝絕|恕不接受|不接受|不希望被?)"
    r"(?:再|直接|通过|任何|给我|与我|和我|向我|本人|陌生|学生|一切){0,3}"
    r"(?:联系|联络|聯絡|聯繫|打扰|打擾|来信|來信|来函|来电|发送?(?:电子)?邮件|邮件(?:联系|咨询|打扰|套磁)|套磁)(?!中介|其他|多位|多个)"
    r"|\b(?:do not|don['’]t) (?:contact|e-?mail|write to) me(?! (?:large|attach|your|at |on |via |through |by |twice))"
    r"|\bdo not (?:contact|e-?mail)(?=[.!]|$)|\b(?:do not|don['’]t) send (?:me )?(?:any |unsolicited )?e-?mails?\b"
    r"|\b(?:not (?:wish|want)|prefers? not|asks? not) to be contacted"
    r"|\bno unsolicited (?:e-?mails?|contact|inquiries|enquiries|messages)|\brefrain from (?:contacting|e-?mailing)"
    r"|\bne (?:pas me|me) contacte[rz]|\bnicht (?:zu )?kontaktieren|\bno me contacten?\b"
    r"|連絡(?:は|を)?(?:ご遠慮|お控え)",
    re.IGNORECASE,
)
_MAY_REFUSE = re.compile(r"[勿谢謝連]|不[要接希]|[nN](?:[oO][tT ]|['’]t|icht|e )|efrain").search
_QUOTE_MARGIN = 40


def redact(text: str) -> str:
    """Return the text without ID numbers, birth dates, home addresses and mobile numbers.

    With none, it is unchanged.
    """
    if not _MAY_BE_PRIVATE.search(text):
        return text
    rest, found = _PRIVATE.subn("", text)
    return " ".join(rest.replace("，，", "，").split()).strip(" ,，;；、") if found else text


def no_contact(lines: Iterable[str]) -> Hold | None:
    """Return a hold if the lines ask not to be written to. Having no places for students is not such a request."""
    for line in lines:
        if _MAY_REFUSE(line) and (found := _NO_CONTACT.search(line)):
            text = redact(line)
            start = max(text.find(found[0]), 0)
            quote = text[max(0, start - _QUOTE_MARGIN) : start + len(found[0]) + _QUOTE_MARGIN]
            reason = message("doubt.no_contact")
            return Hold(kind=HoldKind.NO_CONTACT, field=Field.EMAIL, reason=reason, quote=quote)
    return None
