import asyncio
import json

import pytest

from extraction.records import Page
from extraction.saved_page import extract

NAMES = ["林知远", "沈若溪", "顾明川", "唐雨桐"]
IDS = ["1320", "1323", "1327", "2463"]
URLS = [f"https://example.edu/info/{number}.htm" for number in IDS]
HIDDEN = "".join(f'<a id="u_u5_{n}_a" href="../info/{n}.htm"></a>' for n in IDS)


def people(script, before=""):
    html = f"<title>硕士生导师</title>{before}<script>{script}</script>"
    return asyncio.run(extract(Page(url="https://example.edu/szdw/ds.htm", body=html.encode()), None)).people


@pytest.mark.parametrize(
    "script",
    [
        f"var u_u5_title = {NAMES}; var u_u5_id = {IDS}; var u_u5_picurl = {[f'/{n}.jpg' for n in IDS]};",
        f"var a = new Array({json.dumps(NAMES)[1:-1]}), b = {json.dumps(URLS)};",
        "".join(f"t[{n}] = '{name}'; u.push('{URLS[n]}');" for n, name in enumerate(NAMES)),
        "".join(f'box.addimg("/{n}.jpg", "{URLS[n]}", "{name}", "{IDS[n]}");' for n, name in enumerate(NAMES)),
    ],
    ids=["ids of empty links", "urls", "one by one", "calls"],
)
def test_names_and_links_in_a_script(script):
    assert [(person.name, person.profile_url) for person in people(script, HIDDEN)] == list(
        zip(NAMES, URLS, strict=True)
    )


def test_a_summary_that_is_cut_short_is_left_out():
    summaries = ["教授", "副教授", "讲师 gumc@example.ed...", "教授"]
    found = people(f"var title = {NAMES}; var summary = {summaries};")
    assert [(person.title, person.email) for person in found][1:3] == [("副教授", None), (None, None)]


@pytest.mark.parametrize(
    "script", [f"var hints = {NAMES};", f"var t = {['我院召开会议', '讲座通知'] * 2}; var u = {URLS};"]
)
def test_other_arrays_are_nobody(script):
    assert people(script) == []
