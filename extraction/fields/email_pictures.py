"""Pictures that stand where an email would, and what may be believed of the text that is read in one."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import islice
from urllib.parse import urlsplit

from extraction.document.elements import Element, and_ancestors, text_of, with_wrappers
from extraction.document.labels import Label, field_label
from extraction.document.lines import Line, Picture
from extraction.document.urls import web_url
from extraction.messages import message
from extraction.records import EmailPicture, Empty, Evidence, Field, Hold, HoldKind, Observation, ReaderName
from extraction.text.domains import domain_parts
from extraction.text.email_spellings import plain_email, spellings_in
from extraction.text.likeness import forms_of, letters_of
from extraction.text.privacy import redact
from extraction.text.wordlists import any_of, pattern, words

_NARROWEST = 45  # pixels; anything narrower is an icon
_FLATNESS = 2  # a line of text is at least so many times as wide as it is high, and a portrait is not
_LONGEST_INLINE = 200_000  # characters of a data: URL
_LABEL_REACH = 80
_HEADER_ROWS = 3
_WRAPPERS = 4  # between a picture and the block that it stands in
_PIXELS = r"(?<![\w-]){}: ?(\d{{1,5}})(?:\.\d+)?px"
_ICON = re.compile(r"(?i)icon|\b(?:ico|icn)(?![a-z])|envelope|logo|button|btn|spacer|blank|qr_?code|\.svg\b")
# Its file is made for one email: `mail.php?id=7`, `emails/alee.png`. A plain `email.png` is an icon.
_DRAWN_EMAIL = re.compile(r"(?i)mail[^/?]{0,20}\?.|mail(?:s|_?(?:img|image|pic)s?)?/[^/]+$|[a-z]{3}[_-]e?mail\.\w+$")
_MAIL_HOSTS = ("", "mail.")


def picture_in(lines: Sequence[Line]) -> EmailPicture | None:
    """Return the first picture that a label, a column or its own file's name gives out as an email."""
    for line in lines:
        for picture in line.pictures:
            if _may_be_text(picture.element) and (found := _as_email(picture, line)):
                return found
    return None


def with_text_read(seen: Observation, text: str | Empty, domains: Collection[str], saved_as: str) -> Observation:
    """Return the observation with the email that its picture's `text` gives, held unless it is confirmed."""
    picture = seen.email_picture
    email = None if isinstance(text, Empty) or not picture else _email_read(picture, text)
    if not (picture and email):
        reason = text if isinstance(text, Empty) else Empty.PICTURE_ILLEGIBLE
        return seen.model_copy(update={"empty": seen.empty | {Field.EMAIL: reason}})
    quote = f"{picture.label} {text}".strip()
    doubt = Hold(
        kind=HoldKind.LOW_CONFIDENCE, field=Field.EMAIL, reason=message("doubt.picture"), quote=quote, picture=saved_as
    )
    update = {
        "emails": (email,),
        "evidence": seen.evidence | {Field.EMAIL: Evidence(url=seen.url, quote=quote, reader=ReaderName.OCR)},
        "empty": {field: reason for field, reason in seen.empty.items() if field is not Field.EMAIL},
        "holds": seen.holds if _is_confirmed(email, seen.name, domains, picture) else (*seen.holds, doubt),
    }
    return seen.model_copy(update=update)


def _email_read(picture: EmailPicture, text: str) -> str | None:
    """Return the email that the picture's `text` gives, alone or as the rest of the local part before it."""
    text = text.strip()
    if whole := plain_email(text) or plain_email(text.replace(" ", "")):
        return whole
    return plain_email(f"{picture.local}@{text.replace(' ', '').lstrip('@')}") if picture.local else None


def _is_confirmed(email: str, name: str, domains: Collection[str], picture: EmailPicture) -> bool:
    """Return whether no character can have been misread: the name gives every letter, and the site the domain."""
    local, _, domain = email.partition("@")
    is_name = not re.search(r"\d", local) and letters_of(email) in forms_of(name)[0]
    return (is_name or local == picture.local.lower()) and domain in domains


def site_domains(urls: Iterable[str], written: Iterable[str]) -> set[str]:
    """Return the domains of a site: those of its `urls`, and of the emails that are `written` on it as text."""
    domains = {email.partition("@")[2] for email in written} - words("emails", "providers")
    for host in filter(None, (urlsplit(url).hostname for url in urls)):
        if registered := domain_parts(host).top_domain_under_public_suffix:
            labels = host.removeprefix("www.").split(".")
            own = (".".join(labels[n:]) for n in range(len(labels) - registered.count(".")))
            domains |= {prefix + domain for domain in own for prefix in _MAIL_HOSTS}
    return domains


def _as_email(picture: Picture, line: Line) -> EmailPicture | None:
    source = (picture.element.get("data-src") or picture.element.get("src") or "").strip()
    is_inline = source.startswith("data:image/") and len(source) <= _LONGEST_INLINE
    lead = picture.lead[-_LABEL_REACH:]
    labelled = _label_then_local().search(lead) if _is_beside(picture.element, line) else None
    if labelled and (
        line.pieces[-1].anchor is not None
        or pattern("emails", "someone-else").search(lead)
        or _precedes_email(picture, line)
    ):
        return None
    label = redact(labelled[0]).strip() if labelled else _column_label(picture.element, line)
    is_named = not is_inline and _DRAWN_EMAIL.search(source) and _is_near(picture.element, line)
    url = source if is_inline else source and web_url(source, picture.base)
    if not url or not (label or is_named):
        return None
    return EmailPicture(url=url, label=label, local=(labelled and labelled["local"]) or "")


def _may_be_text(image: Element) -> bool:
    wide, high = _size(image, "width"), _size(image, "height")
    source = image.get("src", "")
    names = f"{'' if source.startswith('data:') else source.rpartition('/')[2]} {image.get('class', '')}"
    is_shaped = not wide or (wide >= _NARROWEST and wide >= _FLATNESS * high)
    return is_shaped and not _ICON.search(names)


def _size(image: Element, side: str) -> int:
    found = re.search(_PIXELS.format(side), image.get("style", "")) or re.match(
        r"(\d{1,5})(?:px)?$", image.get(side, "")
    )
    return int(found[1]) if found else 0


def _precedes_email(picture: Picture, line: Line) -> bool:
    return any(spellings_in(line.text[len(picture.lead) :]))


def _is_beside(image: Element, line: Line) -> bool:
    """Return whether it is in the line's block or in the next one, and not in the next person's card."""
    holders = and_ancestors(image, _WRAPPERS)
    following = with_wrappers(line.element).getnext()
    if line.element in holders:
        return True
    return following is not None and following in holders and not text_of(following)


def _is_near(image: Element, line: Line) -> bool:
    return _is_beside(image, line) or _row_of(image) is _row_of(line.element) is not None


def _row_of(element: Element) -> Element | None:
    return next(element.iterancestors("tr"), None)


def _column_label(image: Element, line: Line) -> str:
    """Return the header of the picture's column, if that announces emails."""
    row, cell = _row_of(image), next(image.iterancestors("td"), None)
    table = next(image.iterancestors("table"), None)
    if row is None or cell is None or table is None or row is not _row_of(line.element) or cell not in row:
        return ""
    headers = (
        text_of(each[row.index(cell)]) for each in islice(table.iter("tr"), _HEADER_ROWS) if len(each) == len(row)
    )
    return next((text for text in headers if field_label(text) is Label.EMAIL), "")


@cache
def _label_then_local() -> re.Pattern[str]:
    label = any_of(words("labels", "email") | {"联系方式", "contact"}, padded=True)
    return re.compile(rf"(?i:{label}) ?[:：]? ?(?:(?P<local>[A-Za-z\d][A-Za-z\d._-]{{1,40}}) ?@? ?)?$")
