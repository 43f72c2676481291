"""People whom a page names without being a list: a home page in its news, or a page that was only a guess."""

from collections import Counter
from collections.abc import Sequence

from extraction.discovery.leads import Arrival, Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, link_kind
from extraction.discovery.page_kinds import is_home, is_in_people_section, own_names
from extraction.document.captions import is_other_topic
from extraction.document.outline import Outline
from extraction.messages import message
from extraction.records import Action, Decision, Field, ListReading, Observation, ReaderName
from extraction.text.normalising import squeeze

_FEWEST_ENTRIES = 3
_SURELY_A_LIST = 15  # people in one form; no box of news names as many, each with a link or a title
_LONGEST_REMARK = 6  # letters beside the name and title in an entry; a headline or a sentence has more
_LONGEST_CAPTION = 40
_NO_LISTS = (LinkKind.OTHERS, LinkKind.OTHER_MATTER, LinkKind.DOUBTFUL)


def without_mentions(reading: ListReading, outline: Outline, arrival: Arrival) -> ListReading:
    """Return the reading without those who are only mentioned, and with a decision that names them."""
    at_home = is_home(outline) and _has_other_matter(outline)
    is_guess = arrival.promise in (Promise.GUESS, Promise.CHOSEN)
    if not reading.observations or not (at_home or (is_guess and not _says_list(outline, arrival))):
        return reading
    needs_title = not at_home and any(link_kind(name) in _NO_LISTS for name in [arrival.label, *own_names(outline)[:1]])
    listed = _listed(reading.observations, needs_title)
    dropped = tuple(dict.fromkeys(seen.name for seen in reading.observations if seen not in listed))
    if not dropped:
        return reading
    reason = message("mentioned.at_home") if at_home else message("mentioned.on_guess")
    decision = Decision(chunk="page", action=Action.DROP, reason=reason, reader=ReaderName.BUILT_IN, dropped=dropped)
    changes = {"observations": tuple(listed), "decisions": (*reading.decisions, decision)}
    return reading.model_copy(update=changes if listed else changes | {"flags": (), "stated_total": None})


def _has_other_matter(outline: Outline) -> bool:
    """Return whether the page has a menu or news. A site of one page has neither, and is its own list."""
    return bool(outline.navigation) or any(
        is_other_topic(line.text) or _announces_news(line.text) for line in outline.lines
    )


def _announces_news(text: str) -> bool:
    return len(text) < _LONGEST_CAPTION and text.lower().endswith(("news", "events", "announcements"))


def _says_list(outline: Outline, arrival: Arrival) -> bool:
    if any(link_kind(name) in _NO_LISTS for name in own_names(outline)[:1]):
        return False
    return link_kind(arrival.label) in PEOPLE_KINDS or is_in_people_section(outline)


def _listed(people: Sequence[Observation], needs_title: bool) -> list[Observation]:
    entries = Counter(seen.group for seen in people if _is_entry(seen) and (seen.title or not needs_title))
    detailed = Counter(seen.group for seen in people if seen.title or (seen.profile_url and not needs_title))
    return [
        seen
        for seen in people
        if entries[seen.group] >= _FEWEST_ENTRIES
        or detailed[seen.group] >= _SURELY_A_LIST
        or (seen.emails and (seen.title or not needs_title))
        or any(link_kind(heading) in PEOPLE_KINDS for heading in seen.headings[-1:])
    ]


def _is_entry(seen: Observation) -> bool:
    """Whether the name stands by itself, and not in a sentence."""
    quote = seen.evidence[Field.NAME].quote if Field.NAME in seen.evidence else seen.name
    title = seen.title if seen.title and seen.title in quote else ""
    return len(squeeze(quote)) - len(squeeze(f"{seen.name}{title}")) <= _LONGEST_REMARK
