"""The recursion: read a chunk, ground the reply, decide, and read the chunks that the decision calls for.

It always ends, because a chunk shares out the calls that it has left among its children. No chunk looks at another's
reply, so the result doesn't depend on the order in which answers arrive.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

from extraction.lists.witness import Sighting, Witness
from extraction.messages import message
from extraction.model.chunks import Chunk
from extraction.model.client.reader import ModelReader
from extraction.model.decision import Facts, Verdict, decide
from extraction.model.grounding import Grounded, ground
from extraction.model.question import Reply
from extraction.records import Action, Pause, Paused

_OUT_OF_CALLS = Reply(usable=False, problem=message("answer.out_of_calls"))


@dataclass(frozen=True)
class Step:
    """What came of one chunk. `grounded` holds only what the verdict lets stand."""

    chunk: Chunk
    verdict: Verdict
    reply: Reply | None = None
    grounded: Grounded = field(default_factory=Grounded)
    pause: Pause | None = None

    @property
    def fallen(self) -> list[Sighting]:
        """Those whom the built-in reader takes over."""
        return self.chunk.unnamed if self.verdict.action is Action.FALL_BACK else []


async def read_chunks(chunks: Iterable[Chunk], witness: Witness, model: ModelReader) -> list[Step]:
    """Every step, each followed by those that it led to."""
    branches = await asyncio.gather(*(_read_chunk(chunk, witness, model) for chunk in chunks))
    return [step for branch in branches for step in branch]


async def _read_chunk(chunk: Chunk, witness: Witness, model: ModelReader) -> list[Step]:
    try:
        reply = await model.ask(chunk.question()) if chunk.calls else _OUT_OF_CALLS
    except Paused as paused:
        return [Step(chunk, Verdict(Action.PENDING, paused.pause.reason), pause=paused.pause)]
    grounded = ground(reply, chunk, witness)
    facts = _facts(chunk, reply, grounded)
    verdict = decide(facts)
    match verdict.action:
        case Action.SPLIT:
            grounded, children = Grounded(), chunk.split(facts.count, reply.reached)
        case Action.ASK_UNLIMITED:
            children = [chunk.after(grounded.finds).unlimited()]
        case Action.ASK_LEFT_OVERS:
            children = [chunk.after(grounded.finds).just_left_overs()]
        case Action.KEEP_AND_SPLIT:
            children = chunk.after(grounded.finds).split_for_the_rest()
        case _:
            children = []
    return [Step(chunk, verdict, reply, grounded), *await read_chunks(children, witness, model)]


def _facts(chunk: Chunk, reply: Reply, grounded: Grounded) -> Facts:
    return Facts(
        limit=chunk.limit,
        count=reply.count - grounded.invented,
        named=len(reply.candidates) - grounded.invented,
        cut_off=reply.cut_off,
        failure=None if reply.usable else reply.problem,
        seen=len(chunk.sightings),
        room=chunk.room,
        left_overs=chunk.after(grounded.finds).left_overs,
        can_split=len(chunk.passages) > 1,
        tried=chunk.tried,
    )
