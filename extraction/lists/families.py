"""The scored names, each once, in families that stand alike."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from extraction.fields.names import name_key
from extraction.lists.mentions import Mention
from extraction.lists.sifting import Rejected, Sifted
from extraction.messages import message

_REPEAT_REACH = 12  # lines within which a card repeats its name, on its back or in a pop-up


def families_of(names: Sequence[Mention]) -> Sifted[list[Mention]]:
    """Return the names by their place in the tree, largest family first, without those that a card repeats."""
    sizes = Counter(each.line.look for each in names)
    kept: list[Mention] = []
    repeats: list[Mention] = []
    for mention in names:
        if kept and _is_repeat(kept[-1], mention):
            kept[-1], repeat = sorted((kept[-1], mention), key=lambda each: -sizes[each.line.look])
            repeats.append(repeat)
        else:
            kept.append(mention)
    families: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in kept:
        families[mention.line.path, bool(mention.pieces)].append(mention)
    rejected = [Rejected(each.name, message("rejected.repeat")) for each in repeats]
    return Sifted(sorted(families.values(), key=len, reverse=True), rejected)


def _is_repeat(first: Mention, second: Mention) -> bool:
    """Return whether the name comes again just below in another style. In the same style, it may be a namesake."""
    near = 0 < second.line.number - first.line.number <= _REPEAT_REACH
    is_restyled = first.line.look != second.line.look
    links = {each.anchor.get("href") for each in (first, second) if each.anchor is not None}
    return near and name_key(first.name) == name_key(second.name) and is_restyled and len(links) < 2
