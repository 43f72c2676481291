import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.gaps import GapKind
from extraction.records import Page

TOP = "<html><head><title>Faculty</title></head><body><div>"
NAMES = ["Ann Lee", "Bo Chan", "王芳"]
ERRORS = [
    "<br />\n<b>Fatal error</b>:  Allowed memory size exhausted in <b>list.php</b> on line <b>9</b><br />",
    "\nFatal error: Uncaught Exception in list.php on line 9",
    " <font face=Arial>\n<p>Microsoft OLE DB Provider for ODBC Drivers</font> <font>error '80004005'</font>",
    "<html><head><title>500 Internal Server Error</title></head><body><h1>Internal Server Error</h1></body></html>",
    "<pre>java.lang.NullPointerException\n at List.jsp</pre></body></html>",
]


def read(html):
    outline = outline_of(Page(url="https://cs.example.edu/people", body=html.encode()))
    return [line.text for line in outline.lines], [gap.kind for gap in outline.gaps]


@pytest.mark.parametrize("error", ["", *ERRORS])
@pytest.mark.parametrize(
    "start",
    [
        "<ul><li>Ann Lee</li><li>Bo Ch",
        "<ul><li>Ann Lee</li>",
        "<table><tr><td>Ann Lee</td></tr><tr><td>Chan</td><td>B",
        "<p>Ann Lee<br><b>Bo</b> <b>",
    ],
)
def test_what_came_whole_is_kept(start, error):
    assert read(TOP + start + error) == (["Ann Lee"], [GapKind.UNREACHABLE])


@pytest.mark.parametrize(
    "html",
    [
        "<html><body><ul><li>Ann Lee<li>Bo Chan",
        f"{TOP}<p>Ann Lee<p>Bo Chan</div>",
        f"{TOP}<div><p>Ann Lee</p><p>Bo Chan</p></div></body></html>",
        f"{TOP}<p>Ann Lee<p>Fatal error: a history of debugging</p></div></body></html>",
        f"{TOP}<p>Ann Lee<p>Bo Chan<script>say('<b>Internal Server Error</b>')</script></body></html>",
        "<div><p>Ann Lee</p><p>Bo Chan",
    ],
)
def test_a_page_that_is_only_untidy_is_whole(html):
    lines, gaps = read(html)
    assert (len(lines), gaps) == (2, [])


@given(st.data())
def test_no_cut_gives_half_a_name_or_passes_unnoticed(data):
    items = "".join(f'<li><a href="/{number}">{name}</a></li>' for number, name in enumerate(NAMES))
    lines, gaps = read(f"{TOP}<ul>{items[: data.draw(st.integers(0, len(items)))]}")
    assert (lines, gaps) == (NAMES[: len(lines)], [GapKind.UNREACHABLE])
