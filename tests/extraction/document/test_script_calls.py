import pytest

from extraction.document.outline import outline_of
from extraction.document.urls import link_url
from extraction.records import Page

URL = "https://example.edu/people/"


@pytest.mark.parametrize(
    ("call", "script", "target"),
    [
        ("show('17')", 'function show(id){window.open("/t/"+id+".htm");}', "https://example.edu/t/17.htm"),
        ("return show(17, 2)", "show = function(a, b) { location.href = `v?id=${a}&m=${b}` }", f"{URL}v?id=17&m=2"),
        ("show(17)", "function show(id){ var u = 't/' + encodeURIComponent(id); open(u, '_blank') }", f"{URL}t/17"),
        ("show(17)", "function show(id){ location.href = root + id }", None),
        ("show(this.id)", "function show(id){ location.href = 't/' + id }", None),
        ("show(17)", "function show(id){ pop(id) } function other(id){ open('t/' + id) }", None),
    ],
)
def test_a_link_is_built_only_where_the_script_shows_all_of_it(call, script, target):
    body = f'<a href="#" onclick="{call}">Nora Whitlock</a><script>{script}</script>'
    assert link_url(outline_of(Page(url=URL, body=body.encode())).root.find(".//a"), URL) == target
