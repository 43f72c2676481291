"""What a stage returns: what it kept, and what it rejected, with the reason."""

from typing import Generic, NamedTuple, TypeVar

from extraction.messages import Message

Item = TypeVar("Item")


class Rejected(NamedTuple):
    text: str
    reason: Message


class KeptAndRejected(NamedTuple, Generic[Item]):
    kept: list[Item]
    rejected: list[Rejected]
