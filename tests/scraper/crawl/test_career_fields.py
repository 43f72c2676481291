"""The career fields of a crawled profile reach the sheet, each with its quote."""

from tests.product import NAMES, path_of, profile_page

ORCID = "https://orcid.org/0000-0000-0000-001X"
CAREER = f"""<p>2016年获示例大学博士学位。</p><p>学术休假中</p><p>招生专业：070101基础数学、070104应用数学</p>
<p><a href="{ORCID}">ORCID</a></p>"""


def test_the_sheet_has_the_career_fields_and_explain_quotes_them(faculty, site):
    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0], after=CAREER)
    faculty.crawl(site.url("/people.html"))
    columns = ("phd_year", "on_leave", "programmes", "orcid", "scholar")
    assert [[row[column] for column in columns] for row in faculty.sheet()[:2]] == [
        ["2016", "yes", "070101基础数学；070104应用数学", ORCID, ""],
        [""] * 5,
    ]
    explained = faculty("explain", NAMES[0])
    assert "“2016年获示例大学博士学位”" in explained and "“学术休假中”" in explained
