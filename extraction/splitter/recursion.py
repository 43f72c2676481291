"""The recursion: read a chunk, ground the reply, decide, and read the chunks that the decision calls for.

It always ends, because a chunk shares out the calls that it has left among its children. No chunk looks at another's
reply, so the result doesn't depend on the order in which answers arrive.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

from extraction.lists.rule_result import Entry, RuleResult
from extraction.llm.prompt import Reply
from extraction.llm.reader import ModelReader
from extraction.messages import message
from extraction.records import Action, Pause, Paused
from extraction.splitter.chunks import Chunk
from extraction.splitter.decision import Choice, Facts, decide
from extraction.splitter.grounding import Grounded, ground

_OUT_OF_CALLS = Reply(usable=False, problem=message("answer.out_of_calls"))


@dataclass(frozen=True)
class ChunkResult:
    """What came of one chunk. `grounded` holds only what the choice lets stand."""

    chunk: Chunk
    choice: Choice
    reply: Reply | None = None
    grounded: Grounded = field(default_factory=Grounded)
    pause: Pause | None = None

    @property
    def fallen(self) -> list[Entry]:
        """Return the entries that the built-in reader takes over."""
        return self.chunk.unnamed if self.choice.action is Action.FALL_BACK else []


async def read_chunks(chunks: Iterable[Chunk], ruled: RuleResult, model: ModelReader) -> list[ChunkResult]:
    """Return the result of every chunk, each followed by the results of its children."""
    branches = await asyncio.gather(*(_read_chunk(chunk, ruled, model) for chunk in chunks))
    return [result for branch in branches for result in branch]


async def _read_chunk(chunk: Chunk, ruled: RuleResult, model: ModelReader) -> list[ChunkResult]:
    try:
        reply = await model.ask(chunk.question()) if chunk.calls else _OUT_OF_CALLS
    except Paused as paused:
        return [ChunkResult(chunk, Choice(Action.PENDING, paused.pause.reason), pause=paused.pause)]
    grounded = ground(reply, chunk, ruled)
    facts = _facts(chunk, reply, grounded)
    choice = decide(facts)
    match choice.action:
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
    return [ChunkResult(chunk, choice, reply, grounded), *await read_chunks(children, ruled, model)]


def _facts(chunk: Chunk, reply: Reply, grounded: Grounded) -> Facts:
    return Facts(
        limit=chunk.limit,
        count=reply.count - grounded.invented,
        named=len(reply.candidates) - grounded.invented,
        cut_off=reply.cut_off,
        failure=None if reply.usable else reply.problem,
        seen=len(chunk.entries),
        room=chunk.room,
        left_overs=chunk.after(grounded.finds).left_overs,
        can_split=len(chunk.passages) > 1,
        tried=chunk.tried,
    )
