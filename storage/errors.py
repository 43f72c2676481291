"""Failures that the user can fix."""

from typing import ClassVar

from extraction.messages import Message, Wording


class UserError(Exception):
    """An error that is shown with no traceback. Its message names the cause and the remedy."""

    wording: ClassVar[Wording] = str  # the catalogue sets this, so that `str(error)` is a sentence

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = Message.model_validate(message)

    def __str__(self) -> str:
        return UserError.wording(self.message)


class WrongUsage(UserError):
    """A command or a setting is wrong."""


class Outdated(UserError):
    """The action was meant for a state that has since changed."""


class StorageError(UserError):
    """The database can't be used, so no run can go on."""
