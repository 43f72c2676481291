"""Which controls of a plain page may hold more people, and which only look so."""

import pytest

from extraction.document.outline import outline_of
from extraction.lists.needs_browser import script_gap
from extraction.pipeline import describe, find_entries
from extraction.records import Empty, Field, Page

NAMES = ["Ann Whitlock", "Omar Castellan", "Priya Okafor", "Tomas Brandt"]
ROWS = "".join(f"<li><a href='/t/{n}'>{name}</a> Professor</li>" for n, name in enumerate(NAMES))
LIST = f"<ul id=list>{ROWS}</ul>"
INTRO = f"<p>{'Our department teaches and studies many things, in the field and at the desk. ' * 4}</p>" * 5
POSTBACK = "<td><a href=\"javascript:__doPostBack('dg$ctl9','')\">{}</a></td>"


def ruled(body):
    html = f"<title>Faculty</title><main><h1>Faculty</h1>{body}</main><script src=/site.js></script>"
    return find_entries(outline_of(Page(url="https://www.example.edu/people/", body=html.encode())))


def menu(attributes, *options):
    """An option is its text, or its attributes and its text."""
    parts = (option if isinstance(option, tuple) else ("", option) for option in options)
    return f"<select {attributes}>{''.join(f'<option {own}>{text}</option>' for own, text in parts)}</select>"


@pytest.mark.parametrize(
    ("body", "sign"),
    [
        (f"{LIST}<table><tr><td>1</td>{POSTBACK.format(2)}{POSTBACK.format(3)}</tr></table>", "pager"),
        (
            f"{LIST}<table><tr>{POSTBACK.format(1)}{POSTBACK.format(2)}<td>3</td>{POSTBACK.format('...')}</table>",
            "pager",
        ),
        (f"<form>{LIST}<input type=image name=ctl$btnNext src=b.gif></form>", "pager"),
        (f"<form>{LIST}<input type=image src=b.gif alt=Next></form>", "pager"),
        (f"<form>{LIST}<input type=submit value=下一页></form>", "pager"),
        (f"{LIST}<a onclick='goPage(2)'><img src=/i/next.gif></a>", "pager"),
        (f"{LIST}<div><button>Next</button></div>", "pager"),
        (f"{LIST}<div><b>1</b> <a href='javascript:go(2)'>2</a></div>", "pager"),
        (LIST + menu("onchange=toPage(value)", 1, 2, 3), "pager"),
        (menu("onchange=load()", "教授", "副教授", "讲师") + LIST, "filter"),
        (menu("id=f", "Optics", "Acoustics") + LIST, "filter"),
        (menu("name=dept", "English", "French", "German") + LIST, "filter"),
        (menu("name=x", "All", ("selected", "A"), "B", "C") + LIST, "filter"),
        (menu("", ("value=?d=1 selected", "Optics"), ("value=?d=2", "Acoustics")) + LIST, "filter"),
        (INTRO + menu("name=department", "Please choose", "Optics", "Acoustics"), "filter"),
        (f"<div style='overflow-y: auto'><div style='height: 9000px'>{LIST}</div></div>", "scrolling"),
        (f"<cdk-virtual-scroll-viewport>{LIST}</cdk-virtual-scroll-viewport>", "scrolling"),
        (f"<div aria-rowcount=60>{LIST}</div>", "scrolling"),
        (f"{LIST}<script>onscroll = () => more().then(rows => list.innerHTML += rows)</script>", "scrolling"),
        (f"{LIST}<people-list src=/more.json></people-list>", "component"),
        (f"{INTRO}<x-app></x-app>", "shell"),
        (f"{INTRO}<div id=all></div><script>fetch('/p').then(p => $('#all').html(p))</script>", "shell"),
    ],
)
def test_a_control_that_may_hold_more_people_is_a_gap(body, sign):
    assert script_gap(ruled(body)).reason.code == f"scripted.{sign}"


@pytest.mark.parametrize(
    "body",
    [
        f"{LIST}<div class=carousel><button>1</button><button>2</button><button>Next</button></div>",
        f"<div><a onclick='turn(1)'><img src=next.png></a></div>{LIST}",
        f"<form>{LIST}<input type=image src=search.gif><input type=submit value=Next disabled></form>",
        f"{LIST}<table><tr>{POSTBACK.format('...')}{POSTBACK.format(4)}{POSTBACK.format(5)}<td>6</td></table>",
        menu("onchange=set()", "English", "中文", "Deutsch") + LIST,
        menu("name=siteLang", "Suomi", "Svenska") + LIST,
        menu("id=filter", "Name A-Z", "Name Z-A", "Newest") + LIST,
        menu("", 10, 25, 50) + LIST,
        menu("", "Quick links", ("value=/library", "Library"), ("value=/maps", "Maps")) + LIST,
        menu("", ("value=https://a.example.org/", "物理系"), ("value=https://b.example.org/", "化学系")) + LIST,
        menu("name=rank", "All ranks", "Professor", "Lecturer") + LIST,
        menu("name=dept", ("value=all", "Department"), "Optics", "Acoustics") + LIST,
        f"{LIST}<form>{menu('name=role', 'Student', 'Professor', 'Staff')}<textarea></textarea></form>",
        f"{LIST}<footer>{menu('', 'Optics', 'Acoustics')}</footer>",
        f"<div style='height: 300px; overflow: auto'>{LIST}</div>",
        f"{LIST}<script>onscroll = () => bar.innerHTML = scrollY</script>",
        f"{LIST}<ion-icon></ion-icon><x-map></x-map>",
        f"<people-list><template shadowrootmode=open>{LIST}</template></people-list>",
    ],
)
def test_what_only_looks_so_is_none(body):
    seen = ruled(body)
    assert ([each.name for each in seen.entries], script_gap(seen)) == (NAMES, None)


@pytest.mark.parametrize(
    "pager",
    [
        "<a href='https://example.edu/people/2'>Next</a>",
        "<a href='//example.edu/people/2'><img src=/i/page_next.gif></a>",
        "<input type=image src=next.gif onclick=\"location='https://example.edu/people/2'\">",
    ],
)
def test_a_next_page_with_a_url_needs_no_browser(pager):
    seen = ruled(LIST + pager)
    assert (seen.outline.next_pages, script_gap(seen)) == (("https://example.edu/people/2",), None)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("<script>write('ann')</script>", Empty.NEEDS_BROWSER),
        ("<span data-user=nna data-server=ude.elpmaxe></span>", Empty.NEEDS_BROWSER),
        ('<script type=application/ld+json>{"@type": "Thing"}</script>', None),
    ],
)
def test_only_the_person_with_a_script_has_that_reason_for_no_email(cell, reason):
    rows = "".join(f"<tr><td>{name}<td>Professor<td>{cell * (name == NAMES[1])}" for name in NAMES)
    seen = ruled(f"<table>{rows}</table>")
    assert [describe(seen, each).empty.get(Field.EMAIL) for each in seen.entries] == [None, reason, None, None]
