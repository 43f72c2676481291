"""Changes to a page that leave its list of people as it was. Each comes from a seed alone."""

from random import Random
from zlib import crc32

from lxml import html as markup

import faculty_scraper as fs
from extraction.document.decode import decode
from extraction.roles.phrases import heading_role
from extraction.text.normalising import has_cjk
from tools import made_up

_OTHER_TAGS = {"section": "div", "article": "div", "b": "strong", "strong": "b", "i": "em", "ul": "ol", "font": "span"}


def sheet_of(html, url):
    """Return the rows of a default export, and whether there is a warning."""
    page = fs.extract_list(html, url, settings={"FACULTY_MODEL": None})
    mentors = (each for each in page.people if each.role == "faculty" or (each.role == "adjunct" and each.supervises))
    rows = sorted((each.name, each.email or "", each.title or "") for each in mentors if not each.held)
    return rows, bool(page.gaps or page.flags)


def _furnished(part, at_start):
    def alter(body, make):
        made = markup.fragment_fromstring(part(make))
        content = next(body.iter("main"), body)
        content.insert(0, made) if at_start else body.append(made)

    return alter


def _restyled(body, make):
    salt = make.dice.randrange(1000)
    for element in body.iter("*"):
        element.tag = _OTHER_TAGS.get(element.tag, element.tag)
        if classes := element.get("class"):
            element.set("class", " ".join(f"c{crc32(name.encode(), salt):x}" for name in classes.split()))


def _reordered(body, make):
    """Shuffle the sections that headings such as "Lecturers" open, where they stand side by side."""
    for parent in list(body.iter("*")):
        tags = [child.tag for child in parent if child.tag in ("h2", "h3", "h4")]
        starts = [n for n, child in enumerate(parent) if child.tag == min(tags, default=None)]
        if len(starts) > 1 and all(heading_role(parent[n].text_content().strip()) for n in starts):
            sections = [parent[start:stop] for start, stop in zip(starts, [*starts[1:], len(parent)], strict=True)]
            make.dice.shuffle(sections)
            parent.extend(child for section in sections for child in section)


ALTERATIONS = {
    "side menu": _furnished(made_up.side_menu, at_start=True),
    "filter": _furnished(made_up.filter_bar, at_start=True),
    "news before": _furnished(made_up.news_box, at_start=True),
    "news after": _furnished(made_up.news_box, at_start=False),
    "footer": _furnished(made_up.footer, at_start=False),
    "tags and classes": _restyled,
    "order": _reordered,
}


def altered(body, url, alteration=None, seed=0):
    """Return the page as text, changed in one way. With no `alteration`, it is only parsed and written again."""
    text = decode(body)
    root = markup.document_fromstring(text.encode(), markup.HTMLParser(encoding="utf-8"))
    for meta in root.xpath("//meta[@charset or @http-equiv]"):
        meta.drop_tree()
    if alteration:
        make = made_up.Maker(Random(seed), "zh" if has_cjk(root.findtext(".//title") or text[:2000]) else "en")
        ALTERATIONS[alteration](root.body, make)
    return markup.tostring(root, encoding="unicode")
