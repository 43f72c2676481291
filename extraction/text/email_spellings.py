"""The ways in which pages spell an email."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.text.domains import is_public_suffix
from extraction.text.normalising import HAN
from extraction.text.wordlists import words

_OPEN, _CLOSE = r"[\[({<（【〔「]", r"[\])}>）】〕」]"
_AT = re.compile(
    rf"(?P<sure>{_OPEN} ?(?i:at|@|#|a|ät|æt|arroba|chiocciola|艾特|_at_|-at-) ?{_CLOSE}|[@﹫]|%40|&#(?:64|x40);"
    rf"|{_OPEN}?(?:艾特|邮箱符号|圈[aA]|小老鼠|アットマーク|アット|골뱅이){_CLOSE}?"
    r"|_(?:at|AT)_|(?<= )-at-(?= )|['\"“‘](?:at|AT)['\"”’])"
    r"|(?P<word>(?<= )(?:at|At|AT)(?= )|(?<=[a-z0-9])AT(?=[a-z0-9])|-(?:at|AT)-)"
    r"|(?P<sign>##?|[＃☆★◎©*$]|(?<=[a-z\d])[※⊕⊙\u2580-\u25ff\u2660-\u2667](?=[a-z\d]))"
)
_SPELLED_DOT = (
    rf" ?{_OPEN} ?(?i:dot|\.|punto|ponto|point|punkt|点) ?{_CLOSE} ?| (?:dot|Dot|DOT) |_(?:dot|DOT)_|-dot-|DOT"
)
_DOT = re.compile(
    rf"{_SPELLED_DOT}|(?<=[a-z])[点。](?=[a-z])| [.点] |\. (?=(?:edu|com|org|net|ac|cn)\b)| \.(?=[a-z])|[,，](?=cn\b)"
)
_HAS_DOMAIN = re.compile(
    rf"\.(?:\S| (?:edu|com|org|net|ac|cn|[a-z]{{2}})\b| ?[\])}}])|dot|Dot|DOT|[点。][^{HAN}]|punt|punkt|po[in]+t"
).search
_IS_SPELLED = re.compile(_SPELLED_DOT).search
_WORD = r"[A-Za-z0-9][A-Za-z0-9_+'-]{0,63}"
_LOCAL = re.compile(rf"(?<![A-Za-z0-9])({_WORD}(?:(?:\.|{_SPELLED_DOT}){_WORD}){{0,4}}) ?$")
_DOMAIN = re.compile(rf" ?([A-Za-z0-9-]{{1,63}}(?:(?:{_DOT.pattern}|\.)[A-Za-z0-9-]{{1,63}}){{1,7}})")
_RUN_ON = re.compile(r"(?<=[a-z]{2})[A-Z\d-].*")
_GLUED_URL = re.compile(r"(?<=[a-z]{2})(?:https?$|www(?:$|\..*))")
_PLAIN_ENDINGS = ("com", "edu", "gov", "net", "org")  # hundreds of the others are also words that open a sentence
_DECOY = re.compile(r"(?i)[._-]?(?:no[_-]?spam|remove[_-]?(?:this|me))")
_GLUED_LABEL = re.compile(r"^(?:E-?mail|E-?MAIL|e-mail)[._-]?(?=\w{2})")
_INVITES = re.compile(r"(?i)(?:mail|contact|reach|邮箱|邮件|信箱|联系)[^.。]{0,16}$")
_LOOKS_LIKE_MAIL = re.compile(
    r"\.(?:edu|ac)(?:\.[a-z]{2})?$|^(?:gmail|hotmail|outlook|yahoo|foxmail|sina|qq|163|126)\."
)
_AFTER_A_WORD = re.compile(r"[a-z\d,] \(?$|\($").search
# "please add at cs dot example dot edu" is an instruction; an email follows only a few words.
_IN_A_SENTENCE = re.compile(r"\b(?!(?:at|to|is|me|via|or|on|under|mail|email|contact|address) )[a-z]{2,20} $").search
_BROKEN_LOCAL = re.compile(r"(?:(?i:mail)|邮箱|邮件) ?[:：] ?[a-z][a-z\d._]{0,20} $").search  # "Email: ann lee@…"
_REACH = 100  # characters before the @ in which its local part and its label are looked for


class Spelling(NamedTuple):
    email: str
    start: int
    end: int


def spellings_in(text: str) -> Iterator[Spelling]:
    """Yield each email in the text, in its plain form, with where it stands."""
    done = 0
    for at in _AT.finditer(text) if _HAS_DOMAIN(text) else ():
        if at.start() >= done and (found := _around(at, done)):
            done = found.end
            yield found


def plain_email(text: str) -> str | None:
    """Return the first email in a link's target or a model's answer."""
    return next((found.email for found in spellings_in(html.unescape(text))), None)


def whole_email(text: str) -> str | None:
    """Return the email that the whole text, or its `mailto:`, spells; None where there is anything else in it."""
    text = text.strip().removeprefix("mailto:").partition("?")[0]
    return next((found.email for found in spellings_in(text) if (found.start, found.end) == (0, len(text))), None)


def _around(at: re.Match[str], earliest: int) -> Spelling | None:
    text = at.string
    right = _DOMAIN.match(text, at.end())
    domain = right and _mail_domain(right[1])
    left = domain and _LOCAL.search(text, max(earliest, at.start() - _REACH), at.start())
    if not (right and domain and left) or not _is_email(at, left, right, domain):
        return None
    local = _GLUED_LABEL.sub("", _DECOY.sub("", _DOT.sub(".", left[1]))).strip(".").lower()
    return Spelling(f"{local}@{domain}", left.start(), right.end()) if local else None


def _mail_domain(spelled: str) -> str | None:
    """Return the domain without the words that run on after it, or None where it has no public suffix.

    >>> _mail_domain("example.edu.Office"), _mail_domain("example.eduTel"), _mail_domain("informatik.hu-example.de")
    ('example.edu', 'example.edu', 'informatik.hu-example.de')
    """
    labels = _GLUED_URL.sub("", _DECOY.sub("", _DOT.sub(".", spelled))).strip(".").split(".")
    domain, may_have_ended = None, False
    for n, label in enumerate(labels[1:], start=1):
        ending = _RUN_ON.sub("", label)
        goes_on = n + 1 < len(labels) and labels[n + 1][:1].islower()
        if goes_on or not is_public_suffix(ending):
            continue
        is_plain = ending.lower() in _PLAIN_ENDINGS
        if not may_have_ended or ending.islower() or is_plain or is_public_suffix(f"{labels[n - 1]}.{ending}"):
            domain = ".".join([*labels[:n], ending]).lower()
            may_have_ended = (ending.islower() or is_plain) and not label.startswith(f"{ending}-")
    return domain


def _is_email(at: re.Match[str], left: re.Match[str], right: re.Match[str], domain: str) -> bool:
    """Return whether these parts are an email. Only an @ speaks for itself: "at" and # also stand in prose and URLs."""
    text = at.string
    before, after = text[max(0, left.start() - _REACH) : left.start()], text[right.end() : right.end() + 12]
    if domain.startswith("www.") or ("://" in before.rpartition(" ")[2] and before.endswith(("/", "=", ":"))):
        return False
    if at["sure"]:
        loose = at[0] == "@" and text[at.start() - 1] == " " and text[at.end()] != " "  # "then add @example.edu"
        is_word = _AFTER_A_WORD(before) or left[1].lower() in words("emails", "domain-cues", "before-at")
        is_handle = loose and (is_word or len(domain.rpartition(".")[2]) > len("edu"))
        return not (before.endswith("@") or _BROKEN_LOCAL(before) or is_handle)
    if after.startswith(("/", "@")) or left[1].lower() in words("emails", "before-at") or _runs_into_at(after):
        return False
    introduced = bool(_INVITES.search(before))
    if at["sign"]:
        return introduced or bool(_LOOKS_LIKE_MAIL.search(domain)) or (at[0] == "#" and not before)
    if at[0] == "at" and _IN_A_SENTENCE(before):
        return False
    return introduced or at[0] != "at" or bool(_IS_SPELLED(right[1])) or (not before and len(after) < 2)


def _runs_into_at(after: str) -> bool:
    """Return whether another @ follows. In "write to Ann at ann.li [at] example.edu", `ann.li` is a local part."""
    following = _AT.match(after, 1 if after.startswith(" ") else 0)
    return following is not None and not following["sign"]
