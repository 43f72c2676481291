"""Names: their plain form, one key for their spellings, and finding one in a text."""

import re

from extraction.page.text import fold, plain, squeeze

_HAN = re.compile(r"[\u3400-\u9fff\uac00-\ud7af]")
_HONORIFICS = {"dr", "prof", "professor", "mr", "mrs", "ms", "phd"}


def clean_name(text: str) -> str:
    text = plain(re.sub(r"[(（][^()（）]{0,40}[)）]", " ", text)).strip("*▪ ")
    if _HAN.search(text):
        return text.replace(" ", "")
    return " ".join(word for word in text.split() if squeeze(word) not in _HONORIFICS)


def name_key(name: str) -> str:
    return " ".join(sorted(re.findall(r"[^\W\d_]+", fold(clean_name(name)))))


def find_name(name: str, text: str) -> bool:
    squeezed = squeeze(text)
    return bool(key := name_key(name)) and all(word in squeezed for word in key.split())


def could_be_name(text: str) -> bool:
    name = clean_name(text)
    return 2 <= len(name) <= (4 if _HAN.search(name) else 40)
