"""Failures that the user can mend."""


class UserError(Exception):
    """Shown as it is, with no traceback, so the message names the cause and the remedy."""
