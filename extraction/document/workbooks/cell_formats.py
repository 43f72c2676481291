"""A spreadsheet's numbers and dates, as the text that people see."""

import datetime
import re
from functools import lru_cache

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, from_excel

# Excel in Chinese, Japanese and Korean has more built-in dates, such as 3月1日.
FORMATS = BUILTIN_FORMATS | dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd")
_PLAIN_NUMBER = re.compile(r"(?P<whole>[#,]*0+)(?:\.(?P<decimals>0+))?(?P<percent>%)?(?:_.)?")
_LAST_DAY = 2_957_000  # near the year 9999
_is_date = lru_cache(maxsize=256)(is_date_format)


def number_text(number: float, number_format: str, from_1904: bool) -> str:
    """Return it as a date, or with the zeros, decimals and percent sign that the cell shows, or with 15 digits."""
    if 0 <= number < _LAST_DAY and _is_date(number_format):
        epoch = CALENDAR_MAC_1904 if from_1904 else CALENDAR_WINDOWS_1900
        return moment_text(from_excel(number, epoch, is_timedelta_format(number_format)))
    shape = _PLAIN_NUMBER.fullmatch(number_format.partition(";")[0])
    if not shape:
        return str(int(number)) if number.is_integer() else f"{number:.15g}"
    decimals, grouping = len(shape["decimals"] or ""), "," * ("," in shape["whole"])
    width = shape["whole"].count("0") + (decimals + 1 if decimals else 0)
    return format(number, f"0{width}{grouping}.{decimals}{shape['percent'] or 'f'}")


def moment_text(moment: object) -> str:
    if isinstance(moment, datetime.datetime):
        return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(moment)
