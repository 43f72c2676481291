"""The names that the rules put in, and that a model has passed over twice.

Leaving someone out is a bad model's commonest fault. So its silence counts only where it has named everyone of whom
the rules are sure, and only against a name with nothing else to show. Even then, a name that would have been in the
sheet is held and not dropped.
"""

from collections.abc import Mapping

from extraction.fields.name_shapes import Shape
from extraction.fields.names import name_key
from extraction.lists.score import LIKELY
from extraction.lists.witness import Sighting
from extraction.messages import message
from extraction.model.chunks import Find
from extraction.records import Field, Hold, HoldKind, Observation

_SURE = 0.95
_FEWEST_SURE = 8  # names; a model that skips people at random may get fewer right by luck


def refused_names(people: Mapping[Sighting, Observation], finds: Mapping[Sighting, Find]) -> list[Sighting]:
    """Return those whom the model's silence speaks against."""
    named = {name_key(each.name) for each in finds}
    sure = {each for each, person in people.items() if _is_sure(each, person)}
    is_credible = len(sure) >= _FEWEST_SURE and all(name_key(each.name) in named for each in sure)
    return [each for each in people if name_key(each.name) not in named] if is_credible else []


def with_name_judged(person: Observation, is_named: bool, is_refused: bool) -> Observation:
    """Return the person without the rules' doubt about a name that the model gave, or with a hold on a refused one."""
    if not (is_refused or (is_named and person.holds)):
        return person
    holds = [hold for hold in person.holds if (hold.kind, hold.field) != (HoldKind.LOW_CONFIDENCE, Field.NAME)]
    refusal = Hold(kind=HoldKind.LOW_CONFIDENCE, field=Field.NAME, reason=message("doubt.refused"), quote=person.name)
    return person.model_copy(update={"holds": (*holds, refusal) if is_refused else tuple(holds)})


def _is_sure(sighting: Sighting, person: Observation) -> bool:
    has_more = bool(person.emails) or sighting.mention.shape is Shape.STRONG
    return sighting.score >= (LIKELY if has_more else _SURE)
