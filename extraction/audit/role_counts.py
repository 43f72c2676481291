"""Counting again the people whom a flag about single roles stands for."""

from collections.abc import Sequence

from extraction.flags import Flag
from extraction.messages import message
from extraction.people.person import Person
from extraction.people.rulings import Rulings
from extraction.records import Field, Observation
from extraction.text.names import name_key

_SINGLES = "flag.role_doubts"
_GROUPS = ("flag.role_group", "flag.role_group_under")


def recounted(
    flag: Flag, flags: Sequence[Flag], rulings: Rulings, listed: Sequence[Observation], people: Sequence[Person]
) -> Flag | None:
    """Return the flag with today's count and example, or None if nobody is left. Other flags stay as they are."""
    if flag.reason.code != _SINGLES:
        return flag
    groups = (each for each in flags if each.reason.code in _GROUPS and rulings.same_list(each.url, flag.url))
    grouped = {each.reason.params.get("heading", "") for each in groups}
    on_list = (seen for seen in listed if Field.ROLE in seen.doubts and rulings.same_list(seen.url, flag.url))
    singles = {name_key(seen.name) for seen in on_list if ("", *seen.headings)[-1] not in grouped}
    if not singles:
        return flag
    left = [p.name for p in people if Field.ROLE in p.doubts and not p.rejected and name_key(p.listed_name) in singles]
    reason = message("flag.role_doubts", n=len(left), example=left[0]) if left else None
    return flag.model_copy(update={"reason": reason}) if reason else None
