"""Which language the user reads."""

import locale
import os
import sys

_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")


def language_of(name: str) -> str | None:
    """Return our language for a name such as `zh_CN.UTF-8` or `en-GB`, if we have it."""
    return next((code for code in ("zh", "en") if name.strip().lower().startswith(code)), None)


def system_language() -> str:
    name = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if name and name.partition(".")[0] not in ("C", "POSIX"):
        name = os.environ.get("LANGUAGE") or name
    if not name and sys.platform == "win32":
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return language_of(name) or "en"
