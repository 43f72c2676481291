"""What a site's first profiles teach about the rest."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from extraction.document.outline import Outline
from extraction.fields.emails import emails_in
from extraction.text.likeness import forms_of, letters_of, may_be_a_name
from extraction.text.names import name_key

SAMPLE = 8  # profiles of a host to learn from
_RECURRING_SHARE = 0.75  # of the sample; less than all, since one may be dead or in another template
_FEWEST_REPEATS = 3  # two people may share a line or an email by a slip


class Colleagues:
    """The other names on the list. Its indexes are built on first use: most profiles never need them."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self._names = names

    def __contains__(self, text: str) -> bool:
        return bool(self._names) and name_key(text) in self._keys

    def could_own(self, email: str) -> bool:
        return may_be_a_name(email) and letters_of(email) in self._mailboxes

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(name_key, self._names)) - {""}

    @cached_property
    def _mailboxes(self) -> frozenset[str]:
        return frozenset(form for name in self._names for form in forms_of(name)[0])


@dataclass(frozen=True)
class SiteKnowledge:
    """The lines, emails and link targets that belong to the site, and so to no one person."""

    lines: frozenset[str] = frozenset()
    emails: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    colleagues: Colleagues = field(default_factory=Colleagues)


NOTHING_KNOWN = SiteKnowledge()


def learn(sample: Sequence[Outline], colleagues: Colleagues) -> SiteKnowledge:
    """Return what recurs in the `sample`, which holds one profile each of different people."""
    most = max(_FEWEST_REPEATS, _RECURRING_SHARE * len(sample))
    lines = ({line.text for line in outline.lines} for outline in sample)
    emails = ({found.email for found in emails_in(outline.lines)} for outline in sample)
    links = ({anchor.get("href", "") for anchor in outline.root.iter("a")} for outline in sample)
    return SiteKnowledge(_repeated(lines, most), _repeated(emails, _FEWEST_REPEATS), _repeated(links, most), colleagues)


def _repeated(pages: Iterable[set[str]], times: float) -> frozenset[str]:
    counts = Counter(text for page in pages for text in page)
    return frozenset(text for text, count in counts.items() if count >= times)
