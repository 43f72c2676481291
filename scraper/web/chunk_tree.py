"""A page's decisions, arranged as the tree of its chunks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.records import Decision


@dataclass
class ChunkNode:
    chunk: str
    decisions: list[Decision] = field(default_factory=list)
    children: list["ChunkNode"] = field(default_factory=list)


def chunk_tree(decisions: Sequence[Decision]) -> list[ChunkNode]:
    """Return the page's first chunks, each with the parts that it was split into."""
    nodes: dict[str, ChunkNode] = {}
    for decision in decisions:
        nodes.setdefault(decision.chunk, ChunkNode(decision.chunk)).decisions.append(decision)
    page = ChunkNode("")
    for chunk, node in nodes.items():
        nodes.get(chunk.rpartition(".")[0], page).children.append(node)
    return page.children
