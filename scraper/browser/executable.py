"""Finding a browser that is already installed."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from extraction.messages import Message, message

_COMMANDS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "msedge")
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)


def extra_installed() -> bool:
    return find_spec("scrapy_playwright") is not None


def find_browser(setting: str | None) -> str | None:
    """Return the program that FACULTY_BROWSER names, or else the first Chrome, Edge or Chromium that is found."""
    if _is_off(setting):
        return None
    places = [os.path.expanduser(setting)] if setting else [*_COMMANDS, *map(str, _usual_places())]  # noqa: PTH111
    return next(filter(None, map(shutil.which, places)), None)


def why_no_rendering(setting: str | None) -> Message | None:
    """Return why pages can't be rendered, as one clause, or None if they can."""
    if not _is_off(setting):
        return _what_is_missing(setting)
    missing = _what_is_missing(None)
    return message("phrase.and", first=message("browser.off"), second=missing) if missing else message("browser.off")


def _what_is_missing(setting: str | None) -> Message | None:
    if not extra_installed():
        return message("browser.no_extra")
    if find_browser(setting):
        return None
    return message("browser.no_such_program", setting=setting) if setting else message("browser.none_found")


def _is_off(setting: str | None) -> bool:
    return (setting or "").lower() in ("off", "0", "no", "false")


def _usual_places() -> list[Path]:
    folders = (Path("/Applications"), Path("~/Applications").expanduser())
    mac = [folder / f"{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for folder in folders]
    roots = [Path(os.environ[name]) for name in _WINDOWS_ROOTS if name in os.environ]
    return mac + [root / program for program in _WINDOWS_PROGRAMS for root in roots]
