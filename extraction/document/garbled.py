"""Noticing a page that is not in the encoding that it states. Its names would come out wrong."""

import re

# A character that was lost, or an accented letter in UTF-8 that was read as two Western ones: é as Ã©.
_GARBLED = re.compile("\ufffd|Ã[\x80-\xbf]")
# A site that cuts its summaries in mid-character loses fewer than these.
_FEWEST, _SHARE = 5, 0.03


def is_garbled(markup: str, body: bytes) -> bool:
    if "\ufffd" not in markup and "Ã" not in markup:
        return False
    garbled = len(_GARBLED.findall(markup)) - body.count("\ufffd".encode())
    not_ascii = len(markup) - len(markup.encode("ascii", "ignore"))
    return garbled >= max(_FEWEST, _SHARE * not_ascii)
