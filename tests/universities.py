"""Invented universities of several shapes, and a proxy that serves them under their own host names."""

from contextlib import contextmanager

from tests.product import NAMES, list_page, path_of, profile_page
from tests.site_server import Served, SiteServer

HOME = "http://www.example.edu/"


def at(host, path="/"):
    return f"http://{host}.example.edu{path}"


def links(pairs):
    return "<ul>" + "".join(f'<li><a href="{url}">{text}</a></li>' for text, url in pairs.items()) + "</ul>"


def page(title, body="", menu=None):
    return f"<html><head><title>{title}</title></head><body><nav>{links(menu or {})}</nav><main>{body}</main></body>"


def school_site(host, names):
    home = page("首页", menu={"学院简介": "/about.html", "师资队伍": "/people.html"})
    profiles = {at(host, path_of(name)): profile_page(name) for name in names}
    return {at(host): home, at(host, "/people.html"): list_page(names)} | profiles


def chinese_list(**more):
    schools = {"计算机科学与技术学院": at("cs"), "软件学院": at("soft"), "法学院": at("law")} | more
    offices = {"教务处": at("jwc"), "图书馆": at("lib"), "研究生院": at("gs")}
    footer = links({"附属医院": at("hospital"), "海滨学院": at("seaside")})
    return page(
        "院系设置 - 示例大学", f"<h3>学院</h3>{links(schools)}<h3>职能部门</h3>{links(offices)}<div>{footer}</div>"
    )


def chinese():
    """Schools on their own hosts. Two share a mentor, and the site of the third is dead."""
    news = links({"法学院举办学术论坛": at("news", "/1.html"), "软件学院": at("soft")})
    menu = {"学校概况": "/about.html", "院系设置": "/schools.html", "研究机构": "/centres.html", "新闻网": at("news")}
    return {
        HOME: page("示例大学", news, menu),
        f"{HOME}schools.html": chinese_list(),
        f"{HOME}centres.html": page("研究机构", links({"量子研究中心": at("quantum"), "海洋研究院": at("sea")})),
        **school_site("cs", NAMES[:6]),
        **school_site("soft", NAMES[5:11]),
        **school_site("quantum", NAMES[11:16]),
    }


def divisions():
    """The list is two links away, and has divisions that hold schools."""
    science = links({"数学学院": at("math"), "物理系": at("phy"), "高等研究院": at("ias")})
    return {
        HOME: page("示例大学", menu={"机构设置": "/units.html", "招生就业": at("zs")}),
        f"{HOME}units.html": page("机构设置", links({"党政机关": "/offices.html", "教学单位": "/teaching.html"})),
        f"{HOME}teaching.html": page("示例大学", f'<h3><a href="{at("sci")}">理学部</a></h3>{science}'),
    }


def colleges():
    """Academics, then colleges. One holds departments, and one has its own faculty behind a page about it."""
    menu = {"Academics": "/academics", "Admissions": "/admissions", "Library": at("library")}
    cards = f"""<div><a href="{at("arts")}"><h3>College of Arts</h3><p>Ideas since 1901.</p></a></div>
                <div><a href="/colleges/law"><h3>School of Law</h3><p>Justice for all.</p></a></div>"""
    subjects = {"Philosophy": at("phil"), "History": at("hist"), "Physics and Astronomy": at("physics")}
    return {
        HOME: page("Example University", menu=menu),
        f"{HOME}academics": page("Academics", links({"Colleges &amp; Schools": "/colleges", "Majors": "/majors"})),
        f"{HOME}colleges": page("Colleges and Schools", cards, menu),
        f"{HOME}colleges/law": page("School of Law", f'<p><a href="{at("law")}">Visit the website</a></p>', menu),
        at("arts"): page("College of Arts", menu={"Departments": "/departments", "Faculty": "/faculty"}),
        at("arts", "/departments"): page("Departments", links(subjects)),
        at("law"): page("School of Law", menu={"Faculty": "/faculty", "News": "/news"}),
    }


def folders():
    """Departments in folders of the one host, in a table whose links all read "Website"."""
    row = '<tr><td>Department of {0}</td><td><a href="/{1}/">Website</a></td></tr>'
    rows = "".join(row.format(name, name.lower()) for name in ("Biology", "Music"))
    return {
        HOME: page("Example University", menu={"Departments A-Z": "/a-z", "News": "/news"}),
        f"{HOME}a-z": page("Departments A-Z", f"<table>{rows}</table>"),
    }


def grid():
    """Two schools in each row, over two pages. One has its departments beside it, and one has no link."""
    rows = (
        [f'<a href="{at("lit")}">· 文学院</a>', f'<a href="{at("med")}">医学院（筹）</a>'],
        [f'<a href="{at("math")}">数学系</a>', f'<a href="{at("phy")}">物理系</a>'],
        [f'<a href="{at("med", "/care/")}">护理系</a>', "未来学院"],
    )
    table = "".join(f"<tr><td>{left}</td><td>{right}</td></tr>" for left, right in rows)
    return {
        HOME: page("示例大学", menu={"院系导航": "/list1.html"}),
        f"{HOME}list1.html": page("示例大学", f'<table>{table}</table><p><a href="/list2.html">下一页</a></p>'),
        f"{HOME}list2.html": page("示例大学", links({"体育部": at("pe"), "商学院": at("biz"), "新建学院": "/"})),
    }


def nested():
    """Departments under their college's heading, with offices and centres on the same page."""
    science = links({"Chemistry": at("chem"), "Geology": at("geo")})
    others = links({"School of Library Science": at("slis"), "School of Nursing": at("nurse")})
    centres = links({"Center for Ethics": at("ethics"), "Ocean Institute": at("ocean"), "Brain Lab": at("brain")})
    offices = links({"Registrar": at("office1"), "Bursar": at("office2"), "Faculty Affairs": at("office3")})
    body = f"""<h2><a href="{at("sci")}">College of Science</a></h2>{science}<h2>Professional schools</h2>{others}
               <h2>Research centers</h2>{centres}<h2>Administrative offices</h2>{offices}"""
    return {
        HOME: page("Example University", menu={"Schools &amp; Departments": "/units"}),
        f"{HOME}units": page("Schools and Departments", body),
    }


def drop_down():
    """There is no page for the list. The faculties are in the home page's menu."""
    faculties = links({f"Fakultät für {name}": at(name.lower()) for name in ("Chemie", "Physik", "Medizin")})
    menu = f'<nav><ul><li><span>Fakultäten</span>{faculties}</li><li><a href="/news">News</a></li></ul></nav>'
    return {HOME: f"<html><head><title>Universität Beispiel</title></head><body>{menu}</body></html>"}


@contextmanager
def proxied(faculty, pages):
    """Serve the pages as the command's proxy for both schemes. It refuses HTTPS, and forwards nothing."""
    with SiteServer(pages | {f"{host}example.edu:443": Served(status=501) for host in ("www.", "")}) as proxy:
        faculty.environment |= {"http_proxy": proxy.url(""), "https_proxy": proxy.url(""), "no_proxy": "127.0.0.1"}
        yield proxy
