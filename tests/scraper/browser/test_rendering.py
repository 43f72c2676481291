"""In a real browser. All pages are rendered in one crawl, and each test looks at one of them."""

import json
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from extraction.document.outline import outline_of
from extraction.gaps import GapKind
from scraper.browser import tab
from scraper.browser.executable import why_no_rendering
from scraper.catalogue import words
from scraper.fetching.page_notes import render_gaps
from tests.product import NAMES as MENTORS
from tests.scraper.fetching.fetch_driver import PUBLIC, fetch_all
from tests.site_server import Served, SiteServer, redirect

pytestmark = pytest.mark.skipif(why_no_rendering(None) is not None, reason=str(why_no_rendering(None)))

NAMES = ["Ann Lee", "Bo Chan", "Cy Diaz", "Di Egan", "Ed Fox", "Flo Gray"]
SHOW = """const show = (names, keep) => {
    list.innerHTML = (keep ? list.innerHTML : '') + names.map(name => `<li>${name}</li>`).join('') };
    const load = (n, keep) => fetch('/api?page=' + n).then(r => r.json()).then(names => show(names, keep));
    let n = 1;"""


def page(body, script=""):
    return f"<header>Top</header><main>{body}</main><footer>End</footer><script>{SHOW}{script}</script>"


def api(visit):
    number = int(parse_qs(urlsplit(visit.path).query)["page"][0])
    return Served(json.dumps(NAMES[2 * number - 2 : 2 * number]), headers={"Content-Type": "application/json"})


def postback(visit):
    number = int(parse_qs(visit.body.decode()).get("to", ["1"])[0])
    button = f"<form method=post><input type=hidden name=to value={number + 1}><button>Next</button></form>"
    return page(f"<ul><li>{NAMES[2 * number - 2]}<li>{NAMES[2 * number - 1]}</ul>{button if number < 3 else ''}")


def grid(visit):
    """An ASP.NET grid of one person to a page, whose numbers come in blocks of two."""
    number = int(parse_qs(visit.body.decode()).get("to", ["1"])[0])
    first = number - (number - 1) % 2
    labels = {first - 1: "...", first: first, first + 1: first + 1} | ({first + 2: "...", 6: ">>"} if first < 5 else {})
    cells = (
        f"<td><span>{n}</span>" if n == number else f"<td><a href=\"javascript:post('Page${n}')\">{label}</a>"
        for n, label in labels.items()
        if 1 <= n <= 6
    )
    form = (
        f"<form method=post id=f><input type=hidden name=to><p>{NAMES[number - 1]}<table><tr>{''.join(cells)}</table>"
    )
    return page(f"{form}</form>", "const post = to => { f.to.value = to.slice(5); f.submit() }")


def pictured(visit):
    sent = parse_qs(visit.body.decode())
    number = int(sent.get("at", ["1"])[0]) + ("c$btnNext.x" in sent)
    buttons = "<input type=image name=c$btnPrev src=a.gif>" + "<input type=image name=c$btnNext src=b.gif>" * (
        number < 3
    )
    return page(f"{rows(number)}<form method=post><input type=hidden name=at value={number}>{buttons}</form>")


def filtered(visit):
    """A form that only its button sends."""
    number = int(parse_qs(urlsplit(visit.path).query).get("rank", ["1"])[0])
    return page(f"<form>{menu('name=rank', RANKS, number)}<input type=submit value=Show></form>{rows(number)}")


def rows(number):
    return f"<ul><li>{NAMES[2 * number - 2]}<li>{NAMES[2 * number - 1]}</ul>"


def menu(attributes, labels, chosen=1):
    options = (f"<option value={n} {'selected' * (n == chosen)}>{label}" for n, label in enumerate(labels, start=1))
    return f"<select {attributes}>{''.join(options)}</select>"


MANY = [f"{first} {last.split()[1]}" for first in ("Ann", "Bo", "Cy") for last in NAMES]
VIRTUAL = f"""const draw = top => {{ const first = Math.floor(top / 100); count.innerText = 'From ' + first;
    list.innerHTML = {MANY}.slice(first, first + 9).map((name, i) =>
        `<li style="position: absolute; top: ${{(first + i) * 100}}px"><b>${{name}}</b></li>`).join('') }}; draw(0);"""
TALL = "<ul id=list style='position: relative; height: 1800px; margin: 0'></ul>"
SHADOW = """customElements.define('one-person', class extends HTMLElement { constructor() { super();
        this.attachShadow({mode: 'open'}).innerHTML = '<p><slot name=given></slot> <slot></slot></p>' } });
    const root = host.attachShadow({mode: 'closed'});
    root.innerHTML = '<div></div><button>Next</button>';
    const turn = async () => root.firstChild.innerHTML = (await (await fetch('/api?page=' + n)).json()).map(name =>
        name.replace(/(.*) (.*)/, '<one-person>$2<b slot=given>$1</b></one-person>')).join('');
    root.lastChild.addEventListener('click', () => n < 3 && turn(++n)); turn();"""
RANKS = ["Professors", "Lecturers", "Emeriti"]
BY_RANK = ["Professors", *NAMES[:2], "Lecturers", *NAMES[2:4], "Emeriti", *NAMES[4:]]
LIST = "<ul id=list></ul>"
PAGES = {
    "/robots.txt": "User-agent: *\nDisallow: /closed",
    "/api": api,
    "/shell": page(LIST + "<img src=/photo.jpg>", "setTimeout(() => load(1), 700)"),
    "/moved": redirect("/shell"),
    "/more": page(LIST + "<button onclick='load(++n, true); if (n == 3) this.remove()'>Load more</button>", "load(1)"),
    "/next": page(LIST + "<a href='javascript:;' onclick='load(n = n % 3 + 1)'>下一页</a>", "load(1)"),
    "/numbers": page(LIST + "<p>" + "".join(f"<b onclick='load({n})'>{n}</b>" for n in (1, 2, 3)), "load(1)"),
    "/postback": postback,
    "/scroll": page("<style>li {height: 900px}</style>" + LIST, "load(1); onscroll = () => n < 3 && load(++n, true)"),
    "/tabs": page(
        "<div><a href=# onclick='load(1)'>教授</a><a href=# onclick='load(2)'>副教授</a>"
        f"<a href=# onclick='load(3)'>退休教师</a></div>{LIST}",
        "load(1)",
    ),
    "/panels": page(
        "<div><button onclick='pick(0)'>Professors</button><button onclick='pick(1)'>Lecturers</button></div>"
        "<section><p>Ann Lee<p>Bo Chan</section><section hidden><p>Cy Diaz<p>Di Egan</section>",
        "const pick = i => document.querySelectorAll('section').forEach((panel, j) => panel.hidden = i != j)",
    ),
    "/delegated": page(
        f"<ul id=bar><li data-n=1>教授</li><li data-n=2>兼职教授</li></ul>{LIST}",
        "load(1); document.addEventListener('click', event => load(event.target.dataset.n))",
    ),
    "/grid": grid,
    "/pictured": pictured,
    "/page-menu": page(LIST + menu("onchange='load(this.value)'", "123"), "load(1)"),
    "/virtual-box": page(
        f"<p id=count></p><div id=box style='height: 700px; overflow: auto'>{TALL}</div>",
        f"{VIRTUAL} box.onscroll = () => setTimeout(() => draw(box.scrollTop), 50)",
    ),
    "/virtual-page": page(f"<p id=count></p>{TALL}", f"{VIRTUAL} onscroll = () => draw(Math.max(scrollY - 100, 0))"),
    "/shadow": page("<people-list id=host></people-list>", SHADOW),
    "/filter": page(menu("id=m", RANKS) + LIST, "load(1); m.onchange = () => load(m.value)"),
    "/filter-form": filtered,
    "/filter-with-all": page(
        menu("id=m", ["Optics", "Theory", "All"]) + LIST, f"load(1); m.onchange = () => show({NAMES})"
    ),
    "/two-filters": page(
        menu("id=a", ["Optics", "Theory"]) + menu("id=b", RANKS[:2]) + LIST,
        f"(a.onchange = b.onchange = () => show({MANY}.slice(a.value * 4 + b.value * 2 - 6).slice(0, 2)))()",
    ),
    "/dead-filter": page(menu("id=m", RANKS[::-1]) + LIST, "load(1)"),
    "/folded-menu": page(
        "<ul hidden>" + "".join(f"<li><a onclick='load({n + 1})'>{RANKS[n]}</a>" for n in range(3)) + f"</ul>{LIST}",
        "load(1)",
    ),
    "/feedback": page(
        f"<form method=post action=/sent>{menu('onchange=void(0)', RANKS)}"
        + "<textarea></textarea><button>Go</button></form>"
        + rows(1)
    ),
    "/address": page("<h1>Ann Lee</h1><p>Email: <script>document.write(atob('YW5uQGV4YW1wbGUuZWR1'))</script>"),
    "/leaving": page("", "location.href = '/moved'"),
    "/route": page(LIST, "load(location.hash == '#/staff' ? 2 : 1)"),
    "/gbk": Served(
        "<p>教师名录<p id=p></p><script>p.innerText = '王芳' + document.characterSet</script>".encode("gbk"),
        headers={"Content-Type": "text/html"},
    ),
    "/endless": page(LIST + "<button onclick='show([`A ${++n}`, `B ${n}`], true)'>Show more</button>"),
    "/forbidden-data": page(LIST, "fetch('/closed/people')"),
    "/failing": page(LIST + "<button onclick='fetch(`/broken`)'>Load more</button>", "load(1)"),
    "/broken": Served(status=403),
    "/challenge": Served("<script>fetch('/solved')</script>", 412),
    "/own-cookie": page(LIST, "document.cookie = 'pass=1'; fetch('/with-cookie')"),
}
RENDERED = [path for path in PAGES if path not in ("/robots.txt", "/api", "/broken")]


@pytest.fixture(scope="module")
def crawl():
    with SiteServer(dict(PAGES)) as site, SiteServer({"/": "secret"}) as private:
        inside = private.url("/")
        site.pages["/hop"] = redirect(inside)
        site.pages["/prying"] = page(
            f"<iframe src={inside}></iframe><link rel=prefetch href={inside}><link rel=preconnect href={inside}>"
            f"<script src={inside}></script>{LIST}",
            f"""load(1); fetch('{inside}'); fetch('/hop'); new WebSocket('ws://127.0.0.1:{private.port}/');
            navigator.sendBeacon('{inside}'); open('{inside}'); new EventSource('{inside}');
            new Worker(URL.createObjectURL(new Blob(["fetch('{inside}')"])))""",
        )
        jobs = {path: {"url": site.url(path), "render": True} for path in RENDERED}
        jobs["/route"]["url"] += "#/staff"
        # Public to our resolver, and loopback to a browser that escaped the relay.
        jobs["/prying"] = {"url": site.url("/prying", "public.localhost"), "render": True}
        cancelled = {"cancelled": {"url": site.url("/endless"), "render": True, "cancel_after": 1.5}}
        results = fetch_all(jobs, cancelled, hosts={"public.localhost": PUBLIC}, FACULTY_MAX_PRESSES=12)
        yield results, site, private


def lines(page):
    return [line.text for line in outline_of(page).lines]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/shell", NAMES[:2]),
        ("/moved", NAMES[:2]),
        ("/leaving", NAMES[:2]),
        ("/more", NAMES),
        ("/scroll", NAMES),
        ("/next", [*NAMES, "下一页"]),
        ("/numbers", [*NAMES, "123"]),
        ("/postback", [*NAMES[:2], "Next", *NAMES[2:4], "Next", *NAMES[4:]]),
        ("/tabs", ["教授", *NAMES[:2], "副教授", *NAMES[2:4], "退休教师", *NAMES[4:]]),
        ("/panels", ["Professors", *NAMES[:2], "Lecturers", *NAMES[2:4]]),
        ("/delegated", ["教授", *NAMES[:2], "兼职教授", *NAMES[2:4]]),
        ("/page-menu", NAMES),
        ("/pictured", NAMES),
        ("/virtual-box", ["From 0", *MANY]),
        ("/virtual-page", ["From 0", *MANY]),
        ("/shadow", [*NAMES, "Next"]),
        ("/filter", BY_RANK),
        ("/filter-form", BY_RANK),
        ("/folded-menu", BY_RANK),
        ("/filter-with-all", NAMES),
        ("/two-filters", [line for n in range(4) for line in (RANKS[n % 2], *MANY[2 * n : 2 * n + 2])]),
        ("/dead-filter", NAMES[:2]),
        ("/address", ["Ann Lee", "Email: ann@example.edu"]),
        ("/route", NAMES[2:4]),
    ],
)
def test_everything_is_seen_once(crawl, path, expected):
    page = crawl[0][path]
    assert (lines(page), page.rendered, render_gaps(page)) == (["Top", *expected, "End"], True, [])


def test_the_dots_of_a_pager_are_pressed_before_its_arrow_to_the_end(crawl):
    assert [line for line in lines(crawl[0]["/grid"]) if line in NAMES] == NAMES


def test_a_form_for_messages_is_never_sent(crawl):
    assert ("Ann Lee" in lines(crawl[0]["/feedback"]), "/sent" in crawl[1].paths) == (True, False)


def test_a_page_has_the_address_that_its_links_are_relative_to(crawl):
    results, site, _ = crawl
    assert results["/moved"].url == results["/leaving"].url == site.url("/shell")


def test_a_page_in_undeclared_gbk_stays_gbk_in_the_browser(crawl):
    assert lines(crawl[0]["/gbk"]) == ["教师名录", "王芳gb18030"]


def test_a_cap_leaves_a_gap_and_keeps_what_was_seen(crawl):
    page = crawl[0]["/endless"]
    assert [(gap.kind, words(gap.reason)) for gap in render_gaps(page)] == [
        (GapKind.CAP, "the page had more after 12 presses (FACULTY_MAX_PRESSES)")
    ]
    assert lines(page)[-4:] == ["A 13", "B 13", "Show more", "End"]


def test_data_that_is_forbidden_or_refused_is_a_gap(crawl):
    results, site, _ = crawl
    assert [gap.kind for gap in render_gaps(results["/forbidden-data"])] == [GapKind.ROBOTS]
    assert [gap.kind for gap in render_gaps(results["/failing"])] == [GapKind.BLOCKED]
    assert "/closed/people" not in site.paths


def test_the_browser_passes_no_challenge(crawl):
    results, site, _ = crawl
    assert results["/challenge"].kind == GapKind.BLOCKED
    assert "/solved" not in site.paths
    assert [visit.headers.get("cookie") for visit in site.requests if visit.path == "/with-cookie"] == [None]


def test_the_browser_says_who_we_are_and_loads_no_pictures(crawl):
    site = crawl[1]
    assert {visit.headers["user-agent"].partition("/")[0] for visit in site.requests} == {"faculty-scraper"}
    assert "/photo.jpg" not in site.paths


def test_a_public_page_reaches_nothing_private(crawl):
    results, site, private = crawl
    assert lines(results["/prying"]) == ["Top", *NAMES[:2], "End"]
    assert "/hop" in site.paths
    assert private.requests == []


def test_a_rendering_can_be_cancelled(crawl):
    assert crawl[0]["cancelled"] == "cancelled"


def test_the_browser_works_from_its_own_thread_as_on_windows():
    with SiteServer(dict(PAGES)) as site:
        results = fetch_all({"more": {"url": site.url("/more"), "render": True}}, _PLAYWRIGHT_THREADED_LOOP=True)
    assert lines(results["more"]) == ["Top", *NAMES, "End"]


def test_a_program_that_is_no_browser_is_a_gap():
    with SiteServer(dict(PAGES)) as site:
        gap = fetch_all({"shell": {"url": site.url("/shell"), "render": True}}, FACULTY_BROWSER=sys.executable)["shell"]
    assert (gap.kind, words(gap.reason).endswith("did not start")) == (GapKind.NEEDS_BROWSER, True)


def test_what_hangs_is_waited_for_once(monkeypatch):
    monkeypatch.setattr(tab, "LONGEST_SCRIPT", 2)
    pages = {
        "/hangs/ann": page("", "for (;;);"),
        "/waits": page("<p>Ann Lee<script src=/silent.js></script>"),
        "/silent.js": Served(delay=30),
    }
    with SiteServer(pages) as site:
        paths = ("/hangs/ann", "/waits")
        waves = [{(path, n): {"url": site.url(f"{path}?{n}"), "render": True} for path in paths} for n in range(2)]
        results = fetch_all(*waves, DOWNLOAD_TIMEOUT=1, RETRY_ENABLED=False)
    assert [results["/hangs/ann", n].reason.code for n in range(2)] == ["browser.hung", "browser.hung_before"]
    assert [lines(results["/waits", n]) for n in range(2)] == [["Top", "Ann Lee", "End"]] * 2
    assert site.paths.count("/silent.js") == 1


def test_a_list_is_rendered_for_its_emails_and_without_a_browser_is_no_gap(faculty):
    table = "".join(f"<tr><td>{name}<td>教授<td><script>m('t{n}x')</script>" for n, name in enumerate(MENTORS[:4]))
    script = "<script>const m = user => document.write(user + atob('QGV4YW1wbGUuZWR1'))</script>"
    with SiteServer({"/": f"<title>教师名录</title>{script}<table>{table}</table>"}) as site:
        faculty.crawl(site.url())
        assert [person["email"] for person in faculty.people()] == [None] * 4
        faculty.environment["FACULTY_BROWSER"] = ""
        faculty.crawl(site.url())
    assert [person["email"] for person in faculty.people()] == [f"t{n}x@example.edu" for n in range(4)]
