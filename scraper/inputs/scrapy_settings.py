"""Checking Scrapy's own settings before a crawl, since Scrapy answers a mistake with a traceback."""

import logging
from pathlib import Path

from scrapy.settings import BaseSettings, default_settings

from extraction.messages import message
from storage.errors import WrongUsage
from storage.paths import file_error


def check_scrapy_settings(settings: BaseSettings) -> None:
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and level not in logging.getLevelNamesMapping():
        raise WrongUsage(message("scrapy.bad_level", value=repr(level)))
    for name in settings:
        default = getattr(default_settings, name, None)
        if isinstance(default, int | float) and isinstance(settings[name], str):
            is_switch = isinstance(default, bool)
            try:
                (settings.getbool if is_switch else settings.getfloat)(name)
            except ValueError:
                wanted = message("scrapy.switch") if is_switch else message("scrapy.number")
                raise WrongUsage(
                    message("scrapy.bad_value", name=name, value=repr(settings[name]), wanted=wanted)
                ) from None


def check_feeds(settings: BaseSettings) -> None:
    """Check that each feed's file can be written. Skip feeds that have a scheme or a name pattern."""
    for name in map(str, settings.getdict("FEEDS")):
        if "%" not in name and ":" not in name[2:]:
            try:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).open("ab").close()
            except OSError as error:
                raise file_error(Path(name), error) from error
