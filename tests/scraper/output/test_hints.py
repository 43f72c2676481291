"""The commands that we suggest can be pasted into a shell."""

from tests.product import NAMES, list_page


def test_explain_quotes_a_source_that_has_a_query(faculty, site):
    path = "/list.jsp?urltype=tree&id=7"
    site.pages[path] = list_page(NAMES[:6], after=f"<footer><p>网站管理员：{NAMES[21]}</p><p>版权所有</p></footer>")
    faculty.crawl(site.url(path), "-s", "FACULTY_PROFILES=0")
    assert f'faculty review add "{NAMES[21]}" --source "{site.url(path)}"' in faculty("explain", NAMES[21])
