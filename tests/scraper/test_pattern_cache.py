import re

import pytest

from scraper.pattern_cache import cached_patterns

SOURCE = r"pattern = re.compile(r'(?P<rank>副?教授|prof)\b', re.I)"


def compiled_by_a_module():
    re.purge()
    with cached_patterns():
        exec(SOURCE, found := {"re": re})
        re.compile("江知遥")
    return found["pattern"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("scraper.pattern_cache.user_cache_path", lambda _: tmp_path)
    first = compiled_by_a_module()
    return first, next(tmp_path.iterdir())


def test_a_kept_pattern_is_the_same_and_is_not_compiled_again(cache, monkeypatch):
    parsed, parse = [], re._parser.parse
    monkeypatch.setattr(re._parser, "parse", lambda pattern, *rest: parsed.append(pattern) or parse(pattern, *rest))
    again = compiled_by_a_module()
    assert (again, again.search("A PROF.")["rank"], parsed) == (cache[0], "PROF", ["江知遥"])


def test_a_damaged_file_is_made_anew(cache):
    first, file = cache
    whole = file.read_bytes()
    file.write_bytes(whole[:-9] + b"x" + whole[-8:])
    assert (compiled_by_a_module(), len(file.read_bytes())) == (first, len(whole))
