"""What a page says about reading its emails: a domain to add, a sign that stands for @, or a word to remove."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.text.email_spellings import plain_email, spellings_in
from extraction.text.wordlists import any_of, pattern, words

_LONGEST_NOTE = 400  # characters of a line
_LONGEST_QUOTE = 120
_CUE_REACH = 40  # characters on each side of a domain in which a page says to add it
_MOST_NOTES = 8  # a page with more is explaining something else
_MAY_EXPLAIN = re.compile(
    r"@|[\[(（]at|后缀|域名|去掉|去除|删|除去|[rR]emov|[dD](?:elete|rop|omain)|[oO]mit|[wW]ithout|[aA](?:dd|ppend)"
).search
_OF_EMAILS = re.compile(
    r"(?i)mail|address|user ?name|login|spam|adresse|correo|courriel|邮|郵|信箱|地址|メール|アドレス|메일"
)

_OPEN_QUOTE, _CLOSE_QUOTE = "[\"'“‘「『«]", "[\"'”’」』»]"
_SIGN = rf"{_OPEN_QUOTE} ?([^\"'“”‘’「」『』«»@]{{1,12}}?) ?{_CLOSE_QUOTE}"
_ANY_SIGN = rf"(?:{_SIGN}|([\[(（{{<]\w{{1,8}}[\])）}}>]|[A-Za-z_-]{{1,12}}|[^\w\s@(（]{{1,3}}))"
_NOUN = r"(?:the |each |every |all )?(?:(?:word|sign|symbol|character|letters?|string|text) )?"
_MEANT = rf"(?:an? |the )?{_OPEN_QUOTE}?(?P<meant>@(?![a-z\d])|\.(?!\w)|(?<=a )dot){_CLOSE_QUOTE}?"
_REPLACEMENTS = [
    rf"(?:replac(?:e|ing)|chang(?:e|ing)|swap|read|and) {_NOUN}{_ANY_SIGN}(?: \w+){{0,4}}?"
    rf" (?:with|by|to|into|as) {_MEANT}",
    rf"{_ANY_SIGN} ?(?:stands for|means|should be|is short for|=|→|->|=>) ?{_MEANT}",
    rf"{_MEANT}(?: sign| symbol)? (?:(?:is|has been) (?:replaced|written|shown) (?:by|with|as)|instead of|in place of)"
    rf" {_NOUN}{_ANY_SIGN}",
    rf"{_ANY_SIGN} ?(?:符号|字符|号)?请?(?:[替更]?换|[修更]?改|を|代替|代表|表示|即|为)[为成作]? ?{_MEANT}",
    rf"{_MEANT} ?(?:符号)?(?:代替|替换|替代|已?[用以由]|已替换为) ?{_ANY_SIGN}",
]
_REMOVAL = (
    rf"(?:\b(?:remov(?:e|ing)|delet(?:e|ing)|drop|omit|without) {_NOUN}"
    r"|(?:去掉|去除|删除|删去|删掉|除去)(?:\w{0,4}的)? ?)"
)
_OPENS_REMARK = re.compile(r"(?i)[(（\[] ?(?:please |请)?$")
_HARMLESS = re.compile(r"(?i)(?:any |extra )?(?:spaces?|blanks?|brackets|parenthes|quot|空格|括号|引号)")
_KINDS_OF_CHARACTER = {
    "capital": "[A-Z]",
    "upper": "[A-Z]",
    "大写": "[A-Z]",
    "digit": r"\d",
    "number": r"\d",
    "数字": r"\d",
}
_DOMAIN = r"[a-z0-9-]{1,63}(?:(?:\.| dot | ?\[dot\] ?)[a-z0-9-]{1,63}){1,6}"
_BLANK = r"[\[<{][^\W\d]{2,20}[\]>}]"  # [usuario]@example.edu
_STAND_IN = (
    rf"(?:{_BLANK}(?=@)"
    r"|(?<![\w.@+-])(?:user ?(?:name|id)?|login|netid|id|x{2,8})[>\]}]?|(?<![A-Za-z\d@_\])-]))"
)
_LONE_DOMAIN = re.compile(
    rf"(?i){_STAND_IN}(?:@|[\[(（]at[\])）]) ?({_DOMAIN})|(?:add|append) {_OPEN_QUOTE}?at ({_DOMAIN})"
)
_NAMED_DOMAIN = re.compile(
    r"(?i)(?:(?:domain|suffix)(?: is)?|addresses are (?:at|in)|(?:后缀|域名)名?[均都统一]{0,2}[为是]?)"
    rf"[ :：]{{0,2}}({_DOMAIN})"
)
_ENDING = re.compile(rf"(?i)(?:add|append|加上?) ?{_OPEN_QUOTE}?\.({_DOMAIN})")


class NoteKind(Enum):
    DOMAIN = auto()
    ENDING = auto()  # of a domain whose first part each email has
    SIGN = auto()
    REMOVAL = auto()


class Note(NamedTuple):
    """`subject` is the domain, or the pattern of what is to be replaced by `meant`."""

    kind: NoteKind
    subject: str
    meant: str
    quote: str


@dataclass(frozen=True, slots=True)
class EmailNotes:
    notes: tuple[Note, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.notes)

    def only(self, kind: NoteKind) -> Note | None:
        """Return the note of this kind, unless there are several that differ."""
        found = {note.subject: note for note in reversed(self.notes) if note.kind is kind}
        return found.popitem()[1] if len(found) == 1 else None


NO_NOTES = EmailNotes()


class Explained(NamedTuple):
    """A line with its emails written out. `note` quotes the page's note, where it stands on another line."""

    text: str
    is_changed: bool = False
    note: str = ""


def notes_in(texts: Iterable[str]) -> EmailNotes:
    """Return the notes that hold for a whole page. A word to remove or a domain beside one email holds for that one."""
    notes: dict[tuple[NoteKind, str], Note] = {}
    for text in texts:
        for note in _own_notes(text).notes:
            is_general = note.kind is NoteKind.SIGN or (_OF_EMAILS.search(text) and not _has_own_email(text))
            if is_general:
                notes.setdefault((note.kind, note.subject), note)
    return EmailNotes(tuple(notes.values())) if len(notes) <= _MOST_NOTES else NO_NOTES


def explained(text: str, page: EmailNotes, below_label: bool = False) -> Explained:
    """Return the line as its own notes, and then its page's, say to read it.

    >>> explained("alee@XYZexample.edu (remove XYZ)", NO_NOTES).text
    'alee@example.edu (remove XYZ)'
    """
    own = _own_notes(text)
    if not (own or page):
        return Explained(text)
    completing = [own.only(kind) or page.only(kind) for kind in (NoteKind.DOMAIN, NoteKind.ENDING)]
    rewriting = [
        note for kind in (NoteKind.SIGN, NoteKind.REMOVAL) for note in (*own.notes, *page.notes) if note.kind is kind
    ]
    result = Explained(text)
    for note in [*rewriting, *filter(None, completing)]:
        changed = _applied(note, result.text, below_label or (note in own.notes and note.kind is NoteKind.DOMAIN))
        if changed != result.text:
            result = Explained(changed, True, result.note if note in own.notes else note.quote)
    return result


def is_unexplained(rest: str, written: str) -> bool:
    """Return whether the `rest` after an email as `written` is a riddle, such as "(remove the fruit)"."""
    found = _riddle().match(rest)
    return bool(found and not _HARMLESS.match(rest, found.end()) and "spam" not in written.lower())


def is_local_part(text: str) -> bool:
    return text.lower() not in words("emails", "before-at", "no-value", "placeholder")


def _own_notes(text: str) -> EmailNotes:
    return _notes_on_short_line(text) if len(text) <= _LONGEST_NOTE else NO_NOTES


@lru_cache(maxsize=1024)
def _notes_on_short_line(text: str) -> EmailNotes:
    """Return the line's notes. They are cached, since a site's footer comes on every page."""
    return EmailNotes(tuple(_notes(text))) if _MAY_EXPLAIN(text) else NO_NOTES


def _notes(text: str) -> Iterator[Note]:
    quote = text[:_LONGEST_QUOTE]
    if "@" in text:
        for found in (found for each in _replacements() for found in each.finditer(text)):
            sign = next((group for group in found.groups() if group and group != found["meant"]), "")
            if sign.strip(" ."):
                yield Note(NoteKind.SIGN, _sign_pattern(sign), "@" if found["meant"] == "@" else ".", found[0])
    for found in _removal().finditer(text):
        if removed := _removed(found):
            yield Note(NoteKind.REMOVAL, removed, "", found[0])
    for kind, found in _domains(text):
        if email := plain_email(f"a@{found[found.lastindex or 0]}"):
            yield Note(kind, email.partition("@")[2], "", quote)


def _sign_pattern(sign: str) -> str:
    """Return a pattern for the sign where it stands within an email.

    A word in small letters may be part of a name, as "at" is of "kate", so it needs something to set it off.
    """
    if sign.isascii() and sign.isalpha() and sign.islower():
        return rf"(?: {sign} |[\[(_.-]{sign}[\])_.-])"
    return rf" ?{re.escape(sign)} ?"


def _removed(found: re.Match[str]) -> str | None:
    quoted, word = found[1], found[2]
    if quoted:
        return re.escape(quoted)
    kinds = (characters for name, characters in _KINDS_OF_CHARACTER.items() if word.startswith(name))
    is_plain_word = word.islower() and not _OPENS_REMARK.search(found.string, 0, found.start())
    return next(kinds, None) or (None if is_plain_word or not word.isascii() else re.escape(word.rstrip(".")))


def _domains(text: str) -> Iterator[tuple[NoteKind, re.Match[str]]]:
    for found in _LONE_DOMAIN.finditer(text):
        is_spaced_email = re.search(r"\w (?:@|[\[(（]at[\])）]) $", text[: found.start(found.lastindex or 0)])
        cue = pattern("emails", "domain-cues").search(
            text, max(0, found.start() - _CUE_REACH), found.end() + _CUE_REACH
        )
        if (
            (cue and not is_spaced_email)
            or re.match(f"{_BLANK}@", found[0])
            or _after_label().search(text, 0, found.start())
        ):
            yield NoteKind.DOMAIN, found
    yield from ((NoteKind.DOMAIN, found) for found in _NAMED_DOMAIN.finditer(text))
    yield from ((NoteKind.ENDING, found) for found in _ENDING.finditer(text))


def _has_own_email(text: str) -> bool:
    """Return whether the note follows someone's email or local part."""
    before = re.split(r"[(（\[]", text)[0]
    has_email = any(is_local_part(found.email.partition("@")[0]) for found in spellings_in(before))
    return before != text and (has_email or bool(_local_part(text, may_stand_alone=True)))


def _applied(note: Note, text: str, may_stand_alone: bool) -> str:
    if note.kind is NoteKind.SIGN:
        return _with_sign_replaced(note, text)
    if note.kind is NoteKind.REMOVAL:
        return _with_word_removed(note, text)
    if note.kind is NoteKind.ENDING:
        return re.sub(r"(?<=\w@)[a-z]{2,20}(?![\w.-])", lambda found: f"{found[0]}.{note.subject}", text)
    local = _local_part(text, may_stand_alone)
    return f"{text[: local.end('local')]}@{note.subject} {text[local.end() :]}".strip() if local else text


def _with_sign_replaced(note: Note, text: str) -> str:
    """Return the text with the sign replaced, if that gives an email. It may also be a bullet or a footnote."""
    changed = re.sub(rf"(?<=[A-Za-z\d]){note.subject}(?=[A-Za-z\d])", note.meant, text)
    return changed if note.meant == "." or re.search(r"\w@\w", changed) else text


def _with_word_removed(note: Note, text: str) -> str:
    for found in reversed(list(spellings_in(text))):
        written = text[found.start : found.end]
        is_kind = note.subject in _KINDS_OF_CHARACTER.values()
        places = re.findall(note.subject, written) or re.findall(f"(?i){note.subject}", "" if is_kind else written)
        if places and (is_kind or len(places) == 1):
            rest = re.sub(note.subject if is_kind else re.escape(places[0]), "", written)
            tidy = re.sub(r"[._+-]*@[._-]*", "@", re.sub(r"\.{2,}", ".", rest)).strip("._-")
            text = text[: found.start] + tidy + text[found.end :]
        elif places:  # which of them is meant can't be told
            text = text[: found.start] + text[found.end :]
    return text


def _local_part(text: str, may_stand_alone: bool) -> re.Match[str] | None:
    """Return the half email that a label introduces, that ends in an @, or that may be all there is on the line."""
    labelled, alone = _local_parts()
    found = labelled.search(text) or alone.match(text)
    is_marked = found and (found.re is labelled or found["at"] or may_stand_alone)
    return found if found and is_marked and is_local_part(found["local"]) else None


@cache
def _local_parts() -> tuple[re.Pattern[str], re.Pattern[str]]:
    label = any_of(words("labels", "email") | words("emails", "account"), padded=True)
    local = (
        r"(?P<local>[A-Za-z\d](?:[\w.'-]{0,40}[A-Za-z\d]))(?P<at> ?(?:@|\[at\]|\(at\))(?: ?(?:\.{2,3}|…|\*{1,3}))?)?"
        r"(?=$| ?[,;|，；。]| ?[(（\[](?!at[\])）])| [^ :：]{2,12} ?[:：])"
    )
    labelled = rf"(?i:{label}) ?(?:[(（][^()（）]{{1,60}}[)）] ?|@[!-9;-~]{{4,60}})?[:：] ?(?a:{local})"
    return re.compile(labelled), re.compile(f"(?a:{local})")


@cache
def _after_label() -> re.Pattern[str]:
    return re.compile(rf"(?i){any_of(words('labels', 'email'), padded=True)}[\s:：(（\[*.…+]{{0,6}}$")


@cache
def _replacements() -> list[re.Pattern[str]]:
    return [re.compile(each, re.IGNORECASE) for each in _REPLACEMENTS]


@cache
def _removal() -> re.Pattern[str]:
    return re.compile(rf"(?i:{_REMOVAL})(?:{_SIGN}|(大写|数字|[A-Za-z\d._-]{{1,20}}))")


@cache
def _riddle() -> re.Pattern[str]:
    return re.compile(rf"(?i) ?[(（\[](?:please |请)?{_REMOVAL}")
