import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document.script_values import read_value

DATA = st.recursive(
    st.text() | st.integers(-(10**9), 10**9) | st.none(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("[{name: 'Ann', 'id': 7,},]", [{"name": "Ann", "id": 7}]),
        (r"['O\'Neil \x41\u6797 \/', `a ] b`]", ["O'Neil A林 /", "a ] b"]),
        ("[ // don't ]\n 'a', /* 'b', */ 'http://example.edu/c']", ["a", "http://example.edu/c"]),
        ("{show: function (a, b) { return [a, '}'] }, name: 'Ann'}", {"show": None, "name": "Ann"}),
        ("{a: undefined, b: !0, c: x ? 'y' : 'z', d: '/' + id, e: 0x1F}", dict.fromkeys("abcde")),
        ("{姓名: '林\t知远'}", {"姓名": "林\t知远"}),
    ],
)
def test_what_javascript_allows_beyond_json(literal, value):
    assert read_value(f"x = {literal}; y = [1]", 4) == (value, 4 + len(literal))


@pytest.mark.parametrize("literal", ["[{a: 1}", "['a", "[/* ]", "{a: '\\"])
def test_a_value_that_never_ends_is_refused(literal):
    with pytest.raises(ValueError, match="ends inside"):
        read_value(literal)


@given(DATA, st.booleans())
def test_a_trailing_comma_changes_nothing(data, escaped):
    written = json.dumps(data, ensure_ascii=escaped)
    assert read_value(f"[{written},]")[0] == [data]


@given(st.text("[]{}(),:'\"`\\/*\n a1ux"))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(ValueError):
        value, end = read_value("[" + text)
        assert isinstance(value, list) and text[end - 2] in "]})"
