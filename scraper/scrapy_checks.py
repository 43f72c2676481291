"""Catching, before a crawl, the mistakes in Scrapy's own settings that it would answer with a traceback."""

import logging
from pathlib import Path

from scrapy.settings import BaseSettings, default_settings

from storage.errors import WrongUsage
from storage.files import file_error


def check_scrapy_settings(settings: BaseSettings) -> None:
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and level not in logging.getLevelNamesMapping():
        raise WrongUsage(f"LOG_LEVEL is {level!r}. Give one of DEBUG, INFO, WARNING, ERROR and CRITICAL.")
    for name in settings:
        default = getattr(default_settings, name, None)
        if isinstance(default, int | float) and isinstance(settings[name], str):
            is_switch = isinstance(default, bool)
            try:
                (settings.getbool if is_switch else settings.getfloat)(name)
            except ValueError:
                raise WrongUsage(
                    f"{name} is {settings[name]!r}. Give {'0 or 1' if is_switch else 'a number'}."
                ) from None


def check_feeds(settings: BaseSettings) -> None:
    """Only plain files can be tried: the other feeds have a scheme, or a pattern for their name."""
    for name in map(str, settings.getdict("FEEDS")):
        if "%" not in name and ":" not in name[2:]:
            try:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).open("ab").close()
            except OSError as error:
                raise file_error(Path(name), error) from error
