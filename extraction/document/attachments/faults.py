"""Why a file gives no text."""

from extraction.messages import Message


class Unreadable(Exception):
    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason
