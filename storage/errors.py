"""Failures that the user can mend."""


class UserError(Exception):
    """Shown as it is, with no traceback, so the message names the cause and the remedy."""


class WrongUsage(UserError):
    """The command or a setting is wrong, rather than the world."""


class StorageError(UserError):
    """The database can't be used, so no run can go on."""
