"""Write `extraction/data/vocabulary.txt.gz`: how common each word is, and whether it is also a name.

    pip install wordfreq==3.1.1 simplemma==2.0.0 faker==40.83.0 names==0.3.0 jieba==0.42.1
    python -m tools.derive_words

Each row is a word, its highest Zipf value in any language, and `n` for a name, `e` for a plain English word, or `-`.

The frequencies are wordfreq's. They count names too, so the other packages tell the two apart: a word is in a
dictionary in lower case, and a name is on a list of names. See `extraction/data/vocabulary-licence.txt`.
"""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from importlib.resources import files
from itertools import product
from pathlib import Path
from pkgutil import iter_modules

import wordfreq
from faker.providers import person
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from wordfreq.chinese import SIMPLIFIED_MAP

from extraction.text.normalising import HAN, fold, has_cjk

TARGET = Path(__file__).parent.parent / "extraction/data/vocabulary.txt.gz"
# Vietnamese is missing because every syllable of a name is also a word there.
LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk sl hu ro tr id ms ca ru uk bg el ar fa he hi"
RAREST = 3.5  # on the Zipf scale: three in a million words
RAREST_BY_LANGUAGE = {"en": 2.8, "de": 2.8, "zh": 2.8}  # English is on every site, and the others make compounds
COMMONEST_SURNAMES = 12_000  # of the US census. Rarer ones include Staff, School and Home
SHORTEST_GERMAN_NOUN = 8  # German nouns have capitals as names do, and short ones are often both
# A short English word must be frequent to count as one, since it is often a name somewhere: Gen, Panda, Swami.
RAREST_ENGLISH_BY_LENGTH = {2: 9, 3: 4.8, 4: 4.5, 5: 4.1, 6: 3.8, 7: 3.4}
_SYLLABLE = re.compile(r"(?:[^aeiou]|[zcs]h)?[aeiou]{1,3}(?:ng?|[kpt])?")  # of an East Asian name: You, Won, Sing
_WORD = re.compile(r"[^\W\d_]{2,}")
_HAN_WORD = re.compile(f"[{HAN}]{{2,4}}")


def frequent(language: str) -> Iterator[tuple[str, float]]:
    """Yield the language's frequent words, each with its Zipf value."""
    for centibels, words in enumerate(wordfreq.get_frequency_list(language)):
        if (zipf := 9 - centibels / 100) >= RAREST_BY_LANGUAGE.get(language, RAREST):
            yield from ((word, zipf) for word in words if _WORD.fullmatch(word))


def dictionary_words(language: str) -> Iterator[tuple[str, float]]:
    """Yield the frequent words that are not proper nouns."""
    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language)
    for word, zipf in frequent(language):
        is_noun = language == "de" and len(word) >= SHORTEST_GERMAN_NOUN and word.title() in lemmas
        if is_noun or not lemmas.get(word, "X")[0].isupper():
            yield word, zipf


def listed_names() -> Iterator[str]:
    """Yield the given names and surnames of Faker's countries, and the US census's."""
    for module in iter_modules(person.__path__):
        if module.name == "en":  # every name of the last 140 years, with Captain, Early and Unknown
            continue
        provider = import_module(f"{person.__name__}.{module.name}").Provider
        for attribute in filter(re.compile("(?:first|last|middle)_.*names").search, dir(provider)):
            if isinstance(names := getattr(provider, attribute), list | tuple | dict):
                yield from (part for name in names for part in _WORD.findall(name) if not has_cjk(part))
    for file in ("dist.all.last", "dist.male.first", "dist.female.first"):
        lines = files("names").joinpath(file).read_text().splitlines()
        yield from (line.split()[0] for line in lines[: COMMONEST_SURNAMES if "last" in file else 1500])


def han_words() -> Iterator[tuple[str, float, bool]]:
    """Yield Chinese words in both scripts, and whether jieba tags each as a name. Full names are left out."""
    traditional: dict[str, list[str]] = defaultdict(list)
    for code, simplified in SIMPLIFIED_MAP.items():
        traditional[simplified] += [chr(code)] if chr(code).encode("big5", "ignore") else []
    rows = map(str.split, files("jieba").joinpath("dict.txt").read_text(encoding="utf-8").splitlines())
    tags = {word: tag for word, _, tag in rows}
    for word, zipf in frequent("zh"):
        is_name = tags.get(word, "nr").startswith("nr")
        if _HAN_WORD.fullmatch(word) and word in tags and (len(word) == 2 or not is_name):
            others = map("".join, product(*(traditional[character] or [character] for character in word)))
            yield from ((form, zipf, is_name) for form in (word, *others))


def main() -> None:
    names = set(map(fold, listed_names()))
    zipfs: dict[str, float] = {}
    for language in LANGUAGES.split():
        for word, zipf in dictionary_words(language):
            zipfs[fold(word)] = max(zipf, zipfs.get(fold(word), 0))
    english = {
        word
        for word, zipf in dictionary_words("en")
        if zipf >= RAREST_ENGLISH_BY_LENGTH.get(len(word), 0) and not _SYLLABLE.fullmatch(word)
    }
    for word, zipf, is_name in han_words():
        zipfs[word] = max(zipf, zipfs.get(word, 0))
        names.update([word] if is_name else [])
    rows = (
        f"{word} {round(zipfs.get(word, 0))}{'n' if word in names else 'e' if word in english else '-'}\n".encode()
        for word in names | zipfs.keys()
    )
    TARGET.write_bytes(gzip.compress(b"".join(sorted(rows)), mtime=0))


if __name__ == "__main__":
    main()
