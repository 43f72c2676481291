"""The commands that resolve a flag or a hold, ready to paste into a shell."""

import re
import shlex

from extraction.audit.rulings import offer_for
from extraction.document.urls import web_url
from extraction.flags import Flag, FlagKind
from extraction.messages import Message, message, term
from extraction.people.person import Person
from extraction.people.rulings import RulingKind
from extraction.records import Role
from storage.review.groups import Groups

# Text that every shell reads literally inside double quotes. A page's text must never run as a command.
_INERT = re.compile(r"[^\"“”„$`!%\\\x00-\x1f]*")


def quoted(text: str) -> str:
    """Return the text as one word of a command.

    >>> print(quoted("Research staff"), quoted("$(date)"))
    "Research staff" '$(date)'
    """
    word = shlex.quote(text)
    return f'"{text}"' if word != text and _INERT.fullmatch(text) else word


def for_flag(flag: Flag, source: str) -> Message:
    offer = offer_for(flag, source)
    if flag.kind is FlagKind.STALE_RULING:
        return message("hint.undo", id=str(flag.reason.params["id"]))
    if flag.reason.code == "flag.role_doubts":
        return message("hint.one_by_one", name=quoted(str(flag.reason.params["example"])))
    if flag.reason.code == "flag.spare_names":
        return message("hint.explain", name=quoted(str(flag.reason.params["example"])))
    if flag.kind is FlagKind.FELL_BACK and web_url(source):
        return message("hint.model_again", url=quoted(source))
    if not offer:
        return message("hint.next", step=term(flag.kind, "next"))
    if offer.kind is RulingKind.ROLE:
        return for_role(offer.url, offer.heading, offer.role or Role.FACULTY)
    if offer.kind is RulingKind.NO_NAME:
        return for_name(offer.name)
    url = quoted(offer.url)
    return message("hint.read", url=url) if offer.kind is RulingKind.READ else message("hint.skip", url=url)


def for_many_held(held: int) -> Message:
    return message("hint.many_held", why=message("source.many_held", n=held))


def for_holds(person: Person, groups: Groups) -> list[Message]:
    return [
        for_name(offer.name) if offer.name else for_role(offer.url, offer.heading) for offer in groups.offers(person)
    ]


def for_role(url: str, heading: str, role: Role = Role.FACULTY) -> Message:
    under = f" --under {quoted(heading)}" if heading else ""
    return message("hint.role", role=role.value, where=f"{under} --on {quoted(url)}")


def for_name(name: str) -> Message:
    return message("hint.no_name", name=quoted(name))
