"""Failures that the user can mend."""

from typing import ClassVar

from extraction.messages import Message, Wording


class UserError(Exception):
    """Shown with no traceback, so the message names the cause and the remedy."""

    wording: ClassVar[Wording] = str  # the catalogue, a layer above, sets this, so that `str(error)` is a sentence

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = Message.model_validate(message)

    def __str__(self) -> str:
        return UserError.wording(self.message)


class WrongUsage(UserError):
    """The command or a setting is wrong, rather than the world."""


class Outdated(UserError):
    """The action was meant for a state that has since changed."""


class StorageError(UserError):
    """The database can't be used, so no run can go on."""
