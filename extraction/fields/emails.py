"""The emails that lines show, and which of them are one person's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from urllib.parse import urlsplit

from extraction.document.disguises import link_target
from extraction.document.elements import Element, text_of
from extraction.document.lines import Line
from extraction.fields.email_pictures import picture_in
from extraction.messages import message
from extraction.records import EmailPicture, Empty, Field, Hold, HoldKind
from extraction.text.email_notes import Explained, NoteKind, explained, is_local_part, is_unexplained
from extraction.text.email_spellings import plain_email, spellings_in
from extraction.text.likeness import Likeness, likeness
from extraction.text.privacy import redact
from extraction.text.wordlists import pattern, words

_LEAD = 60  # characters before an email that may say whose it is
_SMALL_BLOCK = 5  # child elements
_SHORT_LINE = 40  # a longer line is a sentence, and no label for the line below
_LOCAL_ALONE = re.compile(r"[a-z][a-z0-9._-]{1,40}(?: ?(?:@|#|[\[(]at[\])]))?(?: ?[(（].{1,60})?", re.ASCII)
_UNLABELLED_LOCAL = re.compile(r"(?:^|[(（\[<])([a-z][a-z\d._-]{1,40})(?:$|[)）\]>])")
_CIPHER = re.compile(r"[A-Za-z0-9+/=]{32}|\[email.protected\]|(?i:protected from spambots|javascript enabled)")
_WRITES_EMAIL = re.compile(r"(?i)mailto|document\.write|fromCharCode|&#64;|decrypt|unescape|atob|['\"]@['\"]")
_GLUED_BEFORE = re.compile(r"(?:[A-Z][a-z]{2,20}|(?<![A-Za-z\d])[\d-]{3,20}|(?i:mail))$")
_FROM_THE_DOT = re.compile(r"(?:\.[a-z]{2,20}){1,3}(?![a-z@])")
_AFTER_THE_DOT = re.compile(r"(?:[a-z]{2,3}\.)?[a-z]{2,3}$")
_LINK_WORDS = ("contact", "write", "send", "message", "link", "click")
_NOT_A_POST = "(?![长長])"  # 秘书长 is no secretary
_ACCOUNT = re.compile(r"[a-z]{1,4}\d+")
_OFFICE_INSIDE = re.compile(r"office|admin|master|secretar|sekretar|admission|enquir|helpdesk|xueyuan|bgs$")


@dataclass(frozen=True, slots=True)
class FoundEmail:
    """`lead` is the text that introduces it, and `target` where its link goes, if that is another email."""

    email: str
    quote: str
    line: Line
    lead: str
    shown: bool = True  # false where only a link has it
    target: str | None = None


@dataclass(frozen=True, slots=True)
class OwnEmails:
    """`emails` come best first. With none, `empty` is the reason, if there is more to say than "not stated"."""

    emails: tuple[str, ...] = ()
    quote: str = ""
    holds: tuple[Hold, ...] = ()
    empty: Empty | None = None
    picture: EmailPicture | None = None


def emails_in(lines: Sequence[Line]) -> list[FoundEmail]:
    """Return the emails in page order. A link whose text is an email counts as that text, wherever it leads."""
    found: list[FoundEmail] = []
    above, labels = "", words("labels", "email")
    for line, below in zip_longest(lines, lines[1:]):
        rest = _rest_below(line.text, below.text) if below else ""
        read = explained(_unglued(line) + rest, line.email_notes, below_label=above.rstrip(" :：").lower() in labels)
        here = list(_on_line(line, above, read)) if _may_have_email(line, read.text) else []
        found += here
        above = line.text if not here and _may_label_email(line.text) else ""
    return found


def without_emails(text: str) -> str:
    kept, done = [], 0
    for spelling in spellings_in(text):
        kept.append(text[done : spelling.start])
        done = spelling.end
    return " ".join(" ".join([*kept, text[done:]]).split()) if kept else text


def own_emails(name: str, lines: Sequence[Line]) -> OwnEmails:
    """Return the emails in one person's record, except an office's or an assistant's."""
    found = emails_in(lines)
    own = [each for each in found if not is_someone_elses(each, name)]
    own = own or list(islice(completed_by_name(name, lines), 1))
    return ranked(name, own) if own else none_in(lines, found)


def completed_by_name(name: str, lines: Sequence[Line]) -> Iterator[FoundEmail]:
    """Yield each unlabelled local part that is clearly made of the name, where the page states the domain."""
    note = lines[0].email_notes.only(NoteKind.DOMAIN) if lines else None
    for line in lines if note else ():
        local = _UNLABELLED_LOCAL.search(line.text)
        if note and local and likeness(email := f"{local[1]}@{note.subject}", name) is Likeness.CLEAR:
            yield FoundEmail(email, _with_note(line, note.quote), line, "")


def ranked(name: str, own: Sequence[FoundEmail]) -> OwnEmails:
    """Return the emails, those like the name first and then those that a reader sees.

    One that only a link has, and that is unlike the name, is dropped unless it is the first: an editor left it over.
    """
    if len({each.email for each in own}) > 1:
        own = sorted(own, key=lambda each: (likeness(each.email, name) == Likeness.NONE, not each.shown))
        own = [own[0], *(each for each in own[1:] if each.shown or likeness(each.email, name))]
    best = own[0]
    return OwnEmails(tuple(dict.fromkeys(each.email for each in own)), best.quote, _link_conflict(best, name))


def is_someone_elses(found: FoundEmail, name: str, url: str = "") -> bool:
    """Return whether its label or local part gives it to an office or an assistant. `url` is the page's."""
    if is_placeholder(found.email):
        return True
    if _office_label().search(found.lead) and not _is_contact_person(name, found.lead):
        return likeness(found.email, name) < Likeness.CLEAR
    local = found.email.partition("@")[0]
    if local in words("emails", "office"):
        return local not in name.lower().replace(",", " ").split()
    return _is_office(found.email, url) and not likeness(found.email, name)


def is_office_label(text: str) -> bool:
    """Return whether the text is, or begins with, a label such as "Assistant:" or "Secretariat"."""
    found = _office_label().match(text)
    return bool(found and (found[0].endswith((":", "：")) or text[found.end() :].lstrip()[:1] in ("", ":", "：")))


def _office_label() -> re.Pattern[str]:
    return pattern("emails", "someone-else", then=_NOT_A_POST)


def _email_label() -> re.Pattern[str]:
    return pattern("labels", "email", padded=True)


def _is_contact_person(name: str, lead: str) -> bool:
    """Return whether the lead gives this person as the contact, by name or by surname."""
    forms = (name, f"{name[0]}老师", f"{name[0]}教授") if name else ()
    return any(f"联系人：{form}" in lead.replace(":", "：") for form in forms)


def is_placeholder(email: str) -> bool:
    return email.partition("@")[0] in words("emails", "placeholder")


def has_label(text: str) -> bool:
    """Return whether the text has a word for "email"."""
    return bool(_email_label().search(text))


def none_in(lines: Sequence[Line], found: Sequence[FoundEmail]) -> OwnEmails:
    """Return why these lines give no email of the person's. `found` are those that they do show."""
    if picture := picture_in(lines):
        return OwnEmails(empty=Empty.IN_PICTURE, picture=picture)
    return OwnEmails(empty=_why_none(lines, found))


def _why_none(lines: Sequence[Line], found: Sequence[FoundEmail]) -> Empty | None:
    for line, below in zip_longest(lines, lines[1:]):
        label = _email_label().search(line.text, 0, _SHORT_LINE)
        value = line.text[label.end() :].strip(" :：") if label else line.text
        holder = below if label and not value and below else line
        value = value or holder.text
        if label and (_CIPHER.search(value[:_LEAD]) or _has_script(line.element, holder.element)):
            return Empty.NEEDS_BROWSER
        if _LOCAL_ALONE.fullmatch(value) and is_local_part(value) and (label or line.pictures):
            return Empty.PARTIAL_ADDRESS
        if any(is_unexplained(line.text[end:], line.text[start:end]) for _, start, end in spellings_in(line.text)):
            return Empty.RIDDLE
    if any(is_placeholder(each.email) for each in found):
        return Empty.PARTIAL_ADDRESS
    return Empty.NOT_THEIRS if found else None


def _may_label_email(text: str) -> bool:
    return len(text) <= _SHORT_LINE and (text.endswith((":", "：")) or has_label(text))


def _may_have_email(line: Line, text: str) -> bool:
    anchor = line.pieces[0].anchor
    return len(line.pieces) > 1 or bool(anchor is not None and link_target(anchor)) or any(spellings_in(text))


def _rest_below(text: str, below: str) -> str:
    """Return the end of a domain that a line break put on the next line."""
    rest = (_AFTER_THE_DOT if text.endswith(".") else _FROM_THE_DOT).match(below)
    return rest[0] if rest and "@" in text.rpartition(" ")[2] else ""


def _on_line(line: Line, above: str, read: Explained) -> Iterator[FoundEmail]:
    text = read.text
    links = _links(line)
    targets = {plain_email(shown): target for target, shown in links}
    seen, done = set(), 0
    for email, start, end in spellings_in(text):
        before = text[max(done, start - _LEAD) : start]
        lead = f"{above} {before}" if not done and len(before) < _LEAD / 4 else before
        target = targets.get(email, email)
        shown = (email, "") not in links
        quote = _with_note(line, read.note) if read.is_changed else redact(before + text[start:end]).strip()
        if read.is_changed or not is_unexplained(text[end:], text[start:end]):
            yield FoundEmail(email, quote, line, lead, shown, None if target == email else target)
        seen |= {email, target}
        done = end
    for target, label in links:
        if target not in seen and not _is_other_local_part(label, target):
            lead = f"{above} {text[: max(text.find(label), 0) + len(label)][-_LEAD:]}"
            yield FoundEmail(target, f"{redact(label[:_LEAD])} <{target}>", line, lead, shown=False)
            seen.add(target)


def _with_note(line: Line, note: str) -> str:
    return " … ".join(filter(None, [redact(line.text)[: 2 * _LEAD], note]))


def _is_other_local_part(label: str, target: str) -> bool:
    """Return whether a link's text is half of another email, which counts for more than a left-over target."""
    is_word = label in words("emails", "before-at") or has_label(label) or label in _LINK_WORDS
    return bool(_LOCAL_ALONE.fullmatch(label)) and not is_word and not target.startswith(label.rstrip("@# "))


def _links(line: Line) -> dict[tuple[str, str], None]:
    """Return the line's mail links in order, each as its email and its text."""
    anchors = dict.fromkeys(piece.anchor for piece in line.pieces if piece.anchor is not None)
    return {
        (email, text_of(anchor)): None
        for anchor in anchors
        if (target := link_target(anchor)) and (email := plain_email(target))
    }


def _unglued(line: Line) -> str:
    """Return the line's text with a space between an email and a title or number that only styling keeps apart."""
    text = line.text
    if len(line.pieces) == 1 or "@" not in text:
        return text
    parts, done = [], 0
    for piece in line.pieces:
        own = " ".join(piece.text.split())
        if "@" in own and (start := text.find(own, done)) >= 0 and (whole := list(spellings_in(own))):
            end = start + len(own)
            opens = whole[0].start == 0 and own[0].isalpha() and _GLUED_BEFORE.search(text[max(0, start - 24) : start])
            closes = whole[-1].end == len(own) and len(following := text[end : end + 3]) == 3 and following.isalnum()
            parts += [text[done:start], " " if opens else "", own, " " if closes and following.isascii() else ""]
            done = end
    return "".join([*parts, text[done:]])


def _link_conflict(found: FoundEmail, name: str) -> tuple[Hold, ...]:
    """Return a hold if the link's email is more like the name than the visible one is."""
    if not found.target or likeness(found.target, name) <= likeness(found.email, name):
        return ()
    reason = message("doubt.mailto", shown=found.email, target=found.target)
    return (Hold(kind=HoldKind.CONFLICT, field=Field.EMAIL, reason=reason, quote=found.quote),)


def _is_office(email: str, url: str) -> bool:
    """Return whether it has a word for an office, or is named after its site: `physics@` on `physics.example.edu`."""
    local, _, domain = email.partition("@")
    # A few letters and a number are how many universities name their people's accounts.
    parts = set() if _ACCOUNT.fullmatch(local) else set(re.findall("[a-z]+", local))
    site_words = {*domain.split(".")[:-1], *(urlsplit(url).hostname or "").split(".")[:-1]}
    return bool(parts & words("emails", "office") or _OFFICE_INSIDE.search(local) or local in site_words)


def _has_script(*blocks: Element) -> bool:
    return any(_WRITES_EMAIL.search(script.text or "") for block in blocks for script in _scripts_in(block))


def _scripts_in(block: Element) -> list[Element]:
    """Return the scripts of a small block and of the cell beside it. A large block's scripts are the site's."""
    blocks = (each for each in (block, block.getnext()) if each is not None)
    small = (each for each in blocks if next(islice(each, _SMALL_BLOCK, None), None) is None)
    return [script for each in small for script in each.iter("script")]
