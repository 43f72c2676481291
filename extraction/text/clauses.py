"""Cutting a text into sentences, clauses and items."""

import re

from extraction.text.normalising import CJK

SENTENCE_BREAK = re.compile(r"(?<=[。！？!?])|\n|(?<=[a-z\d)]{3}\.)(?<!Prof\.)(?<!Assoc\.)(?<!Asst\.) ")
# Within prose. An enumeration with 、 or "and" stays one clause.
CLAUSE_BREAK = re.compile(r"[，,；;。]|(?<=[a-z]{3}) (?=(?:and (?:was|is|has)|before|after|prior to|where|under) )")
# Within a line of a list, which may hold names, posts and labels.
ITEM_BREAK = re.compile(rf"[,;:|/()，；：、。（）]|\s[-–—·•]\s|(?<=[a-z]{{4}})\.\s|\sand\s|(?<=[{CJK}]{{2}})\s")


def sentences(text: str) -> list[str]:
    """Return the sentences, each with its closing mark.

    >>> sentences("Prof. Lee teaches. 欢迎报考！")
    ['Prof. Lee teaches.', '欢迎报考！']
    """
    return [sentence for sentence in SENTENCE_BREAK.split(text) if sentence] or [""]


def clauses(text: str) -> list[str]:
    return CLAUSE_BREAK.split(text)


def items(text: str) -> list[str]:
    return [item for item in map(str.strip, ITEM_BREAK.split(text)) if item]
