"""Invented lists in many layouts, and the furniture that sites put around them. Each comes from a seed alone."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import TypedDict, TypeVar

SURNAMES = "林沈顾唐贺陆许韩方程苏叶江温白石高金文常向时万佟逄亓乜蔺"
GIVEN = "知远若溪川雨桐望舒砚清和予安思齐书瑶承泽岚珩昶旻翀赟堃学成国新生"
RARE = ["欧阳清和", "司徒望舒", "阿依努尔·买买提", "扎西次仁", "乌云其木格", "上官砚"]
FIRST = "Nora Tomas Priya Owen Hana Imogen Rafael Oluwaseun Sigrún Thandiwe Kaveh Ngozi Zsófia Bartłomiej Anucha Wen"
LAST = "Whitlock Okafor Lindqvist Marchetti Brandt Quillfeldt Adeyinka Þórsdóttir Srisawat Kowalczyk Nkemelu Varga"
LAST += " Ashdown Fenwick Oyelaran Haugland Tremaine Baskaran Young Hall Church O'Rourke Abara-Voss Çelikbaş Zhuo"

# A section's heading, the role that it gives, and the titles of its people.
SECTIONS = {
    "zh": [
        ("教授", "faculty", ["教授", "教授，博士生导师", "特聘教授"]),
        ("副教授", "faculty", ["副教授", "预聘副教授", "副教授、硕士生导师"]),
        ("讲师", "faculty", ["讲师"]),
        ("退休教师", "emeritus", ["教授", "副教授"]),
        ("兼职教授", "adjunct", ["教授"]),
        ("博士后", "postdoc", ["博士后", "助理研究员"]),
        ("行政人员", "staff", ["教务秘书", "办公室主任", "辅导员"]),
    ],
    "en": [
        ("Professors", "faculty", ["Professor", "Professor of Geography", "{other} Professor"]),
        ("Associate Professors", "faculty", ["Associate Professor"]),
        ("Lecturers", "faculty", ["Lecturer", "Senior Lecturer"]),
        ("Emeritus Faculty", "emeritus", ["Professor Emeritus", "Professor"]),
        ("Visiting Faculty", "adjunct", ["Visiting Professor"]),
        ("PhD Students", "student", ["PhD Student", "Doctoral Candidate"]),
        ("Administrative Staff", "staff", ["Office Manager", "IT Support", "Librarian", "Grants Coord."]),
    ],
}
TOPICS = {
    "zh": [
        "程序分析",
        "高分子",
        "金融工程",
        "马克思主义",
        "方言学",
        "石油地质",
        "白话文",
        "水文",
        "林业经济",
        "高电压",
    ],
    "en": ["Quantum Optics", "Urban Ecology", "Medieval Iberia", "Soft Matter", "Victorian Poetry", "Monte Carlo"],
}
PLACES = {
    "zh": ["苏州", "温州", "金华", "常州", "白城", "石家庄", "高安", "文昌", "沈阳", "唐山"],
    "en": ["Santa Clara", "Ann Arbor", "Victoria Falls", "Charles Town", "San Marino", "Port Louis", "Baton Rouge"],
}
MENU = {
    "zh": ["首页", "学院概况", "师资队伍", "科学研究", "人才培养", "招生就业", "联系我们"],
    "en": ["Home", "About", "People", "Research", "Study", "News", "Contact"],
}
# What holds a section's people, and one person's entry.
LAYOUTS = [
    ("<ul>{}</ul>", "<li><a href='{link}'>{name}</a></li>"),
    ("<ul>{}</ul>", "<li>{name}</li>"),
    ("<ul>{}</ul>", "<li><a href='{link}'>{name}</a>{comma}{title}</li>"),
    ("<ul>{}</ul>", "<li><a href='{link}'><img src='/p.jpg'><p>{name}</p></a></li>"),
    ("<ul>{}</ul>", "<li><span>2021-03-09</span><a href='{link}'>{name}</a></li>"),
    ("<ul>{}</ul>", "<li><a href='{link}'><div class=n>{name}</div><div class=t>{title}</div></a></li>"),
    ("<ol>{}</ol>", "<li><b>{name}</b> ({title}) {email}</li>"),
    ("<p>{}</p>", "<a href='{link}'>{name}</a> "),
    ("<p>{}</p>", "{name}{separator}"),
    ("<p>{topic}{}</p>", "{name}{separator}"),
    ("<p>{}</p>", "{name}<br>"),
    ("<div>{}</div>", "<p><strong>{name}</strong><br>{title}<br>{office}<br>{email}</p>"),
    ("<div>{}</div>", "<h4>{name}</h4><p>{title}</p><p>{email}</p>"),
    ("<div>{}</div>", "<p>{name}</p><p>{title}</p><p>{degree}</p>"),
    ("<div>{}</div>", "<div><h4><a href='{link}'>{name}</a></h4><div>{title}</div><div>{topic}</div></div>"),
    ("<div>{}</div>", "<div><p>{title}</p><h5>{name}</h5><a href='mailto:{email}'>{email}</a></div>"),
    ("<div>{}</div>", "<div><img src='/p.jpg'><div><h4>{name}</h4><p>{title}</p><p>{helper}</p></div></div>"),
    ("<div>{}</div>", "<article><a href='{link}'>{name}</a><span>{title}</span><p>{office}</p></article>"),
    ("<div>{}</div>", "<div><div>{name_label}{name}</div><div>{title_label}{title}</div><div>{email}</div></div>"),
    ("<div>{}</div>", "<div><h4>{name}</h4><p>{biography}</p></div>"),
    ("<dl>{}</dl>", "<dt><a href='{link}'>{name}</a></dt><dd>{title}</dd><dd>{topic}</dd>"),
    ("<table>{}</table>", "<tr><td><a href='{link}'>{name}</a></td><td>{title}</td><td>{email}</td></tr>"),
    ("<table>{}</table>", "<tr><td>{name}</td><td>{place}</td><td>{title}</td></tr>"),
    ("<table>{}</table>", "<tr><td><img src='/p.jpg'></td><td>{name}<br>{title}<br>{email}</td></tr>"),
    ("<table>{header}{}</table>", "<tr><td>{name}</td><td>{title}</td><td>{other}</td></tr>"),
    ("<table><tr>{}</tr></table>", "<td><a href='{link}'>{name}</a></td>"),
]
CARDS = [entry for box, entry in LAYOUTS if box.startswith("<div>")]
HEADINGS = ["<h2>{}</h2>", "<h3>{}</h3>", "<p><strong>{}</strong></p>", "<div class=s>{}</div>"]


Text = TypeVar("Text", str, list[str])


class Label(TypedDict):
    name: str
    role: str
    email: str | None


@dataclass
class Maker:
    """It never gives one name twice."""

    dice: Random
    language: str
    used: set[str] = field(default_factory=set)

    def pick(self, zh: Text, en: Text) -> Text:
        return zh if self.language == "zh" else en

    def name(self) -> str:
        pick = self.dice.choice
        while True:
            if self.language == "en":
                name = f"{pick(FIRST.split())} {pick(LAST.split())}"
            elif self.dice.random() < 0.04:
                name = pick(RARE)
            else:
                name = pick(SURNAMES) + "".join(self.dice.sample(GIVEN, pick([1, 2, 2])))
            if name not in self.used:
                self.used.add(name)
                return name

    def some(self, template: Callable[[], str], least: int = 2, most: int = 6) -> str:
        return "".join(template() for _ in range(self.dice.randint(least, most)))

    def link(self, text: str, folder: str = "page") -> str:
        return f"<a href='/{folder}/{self.dice.randrange(10**5)}.htm'>{text}</a>"

    def roles(self) -> list[str]:
        headings = [heading for heading, _, _ in SECTIONS[self.language]]
        return self.dice.sample(headings, self.dice.randint(3, len(headings)))


def navigation(make: Maker) -> str:
    items = "".join(f"<li>{make.link(entry)}</li>" for entry in MENU[make.language])
    return make.dice.choice(["<nav><ul>{}</ul></nav>", "<div><ul>{}</ul></div>"]).format(items)


def side_menu(make: Maker) -> str:
    box, item = make.dice.choice(
        [
            ("<aside><ul>{}</ul></aside>", "<li>{link}</li>"),
            ("<div><ul>{}</ul></div>", "<li>{text}</li>"),
            ("<div>{}</div>", "<h4>{link}</h4>"),
            ("<div>{}</div>", "<p><b>{link}</b></p>"),
            ("<div>{}</div>", "<div>{text}</div>"),
            ("<p>{}</p>", "{link} | "),
            ("<dl>{}</dl>", "<dt>{link}</dt>"),
        ]
    )
    return box.format("".join(item.format(text=role, link=make.link(role)) for role in make.roles()))


def filter_bar(make: Maker) -> str:
    box, item = make.dice.choice(
        [
            ("<form>{}</form>", "<div><input type=radio name=r><label>{}</label></div>"),
            ("<div>{}</div>", "<p><label><input type=checkbox> {}</label></p>"),
            ("<fieldset>{}</fieldset>", "<div><input type=checkbox> {}</div>"),
            ("<div>{}</div>", "<button>{}</button>"),
            ("<select>{}</select>", "<option>{}</option>"),
        ]
    )
    return box.format("".join(map(item.format, [make.pick("全部", "All"), *make.roles()])))


def news_box(make: Maker) -> str:
    zh = ["{}教授应邀来我院作学术报告", "{}：我的科研之路", "祝贺{}同学获奖", "{}荣休仪式举行", "{}博士后出站答辩"]
    en = ["{} wins a teaching prize", "Professor {} retires after 30 years", "{}: my year abroad", "Q&A with {}"]
    heading = make.dice.choice(make.pick(["学院新闻", "通知公告", "学术报告"], ["News", "Events", "Seminars"]))

    def headline() -> str:
        return f"<li>{make.link(make.dice.choice(make.pick(zh, en)).format(make.name()), 'news')} 2024-05-06</li>"

    def talk() -> str:
        return f"<li><p>{make.dice.choice(TOPICS[make.language])}</p><p>{make.name()}</p><p>2024-05-06 14:00</p></li>"

    return f"<div><h3>{heading}</h3><ul>{make.some(make.dice.choice([headline, headline, talk]))}</ul></div>"


def link_box(make: Maker) -> str:
    texts = make.dice.sample(make.dice.choice([TOPICS, PLACES])[make.language], 5)
    heading = make.dice.choice(make.pick(["友情链接", "研究方向", "实习基地"], ["Links", "Research areas", "Campuses"]))
    return f"<div><h3>{heading}</h3><ul>{''.join(f'<li>{make.link(text)}</li>' for text in texts)}</ul></div>"


def footer(make: Maker) -> str:
    lines = make.pick(
        ["院长：{}", "网站管理员：{}", "联系人：{} office@example.edu", "责任编辑：{}", "{}楼 301 室"],
        ["Dean: {}", "Webmaster: {}", "Contact {}, office@example.edu", "Site by {}", "{} Hall, 1200 Elm Street"],
    )
    details = "".join(f"<p>{line.format(make.name())}</p>" for line in make.dice.sample(lines, make.dice.randint(0, 3)))
    links = "".join(f"<li>{make.link(role)}</li>" for role in make.roles()) if make.dice.random() < 0.5 else ""
    box = make.dice.choice(["<footer>{}</footer>", "<div class=footer>{}</div>", "<div>{}</div>"])
    return box.format(f"<ul>{links}</ul>{details}<p>© 2026 {make.pick('示例大学', 'Example University')}</p>")


def _entry(make: Maker, template: str, role: str, titles: list[str], is_hand_made: bool = False) -> tuple[str, Label]:
    name, other, number = make.name(), make.name(), make.dice.randrange(10**5)
    title = make.dice.choice(titles if "}</" in template.partition("{title")[2][:3] else titles[:1]).format(other=other)
    email, link, topic = f"u{number}@example.edu", f"/people/{number}.htm", make.dice.choice(TOPICS[make.language])
    place = make.dice.choice(PLACES[make.language])
    values = {
        "comma": make.pick("，", ", "),
        "separator": make.pick("、", ", "),
        "name_label": make.pick("姓名：", "Name: "),
        "title_label": make.pick("职称：", "Title: "),
        "office": make.pick(f"{other}楼 {number % 900}", f"{other} Hall {number % 900}"),
        "degree": make.pick(f"{place}大学博士", f"Ph.D., {place}"),
        "helper": make.pick(f"助理：{other}", f"Assistant: {other}"),
        "biography": make.pick(
            f"{name}，{title}，师从{other}教授，曾在{place}大学从事博士后研究，主要研究{topic}，已发表论文四十余篇。",
            f"{name} is {title} here. " + f"She was a postdoc with {other} in {place}, and works on {topic}. " * 3,
        ),
    }
    if is_hand_made and make.dice.random() < 0.3:
        odd = make.dice.choice(["<span>{name}</span>", "<font><b>{name}</b></font>"])
        template = template.replace("{name}", odd) if number % 2 else re.sub("</?a(?: href='{link}')?>", "", template)
    html = template.format(
        name=name, title=title, email=email, link=link, topic=topic, place=place, other=other, **values
    )
    return html, Label(name=name, role=role, email=email if "{email}" in template else None)


def _page(make: Maker, title: str, content: str) -> str:
    before = [part(make) for part in (side_menu, news_box, link_box, filter_bar) if make.dice.random() < 0.3]
    after = [part(make) for part in (news_box, link_box, side_menu) if make.dice.random() < 0.3]
    parts = [navigation(make), *before, f"<div><h1>{title}</h1>{content}</div>", *after, footer(make)]
    return f"<meta charset=utf-8><title>{title} | {make.pick('示例大学', 'Example University')}</title>{''.join(parts)}"


def directory(seed: int) -> tuple[str, list[Label]]:
    """Return a page that lists people, and a label for each."""
    dice = Random(seed)
    make = Maker(dice, dice.choice(["zh", "en"]))
    (box, template), heading, size = dice.choice(LAYOUTS), dice.choice(HEADINGS), dice.choice([2, 4, 4, 9])
    header = "<tr><th>{}</th><th>{}</th><th>{}</th></tr>".format(
        *make.pick(["姓名", "职称", "助理"], ["Name", "Title", "Assistant"])
    )
    first, *others = SECTIONS[make.language]
    content, people, is_hand_made = "", [], dice.random() < 0.3
    if dice.random() < 0.2:
        html, label = _entry(make, dice.choice(CARDS), *first[1:])
        content, people = (
            f"<section>{heading.format(make.pick('系主任', 'Head of Department'))}{html}</section>",
            [label],
        )
    for text, role, titles in [first, *dice.sample(others, dice.randint(0, 3))]:
        entries = [
            _entry(make, template, role, titles, is_hand_made) for _ in range(dice.randint(1 if people else 2, size))
        ]
        topic = dice.choice(TOPICS[make.language]) + make.pick("：", ": ")
        content += heading.format(text) + box.format("".join(html for html, _ in entries), header=header, topic=topic)
        people += [label for _, label in entries]
        box, template = dice.choice(LAYOUTS) if is_hand_made else (box, template)
    return _page(make, dice.choice(make.pick(["师资队伍", "示例系"], ["People", "Faculty and Staff"])), content), people


def page_of_mentions(seed: int, listing: bool = True) -> str:
    """Return a page that names people, and lists no faculty. With `listing`, it may list winners or a committee."""
    dice = Random(seed)
    make = Maker(dice, dice.choice(["zh", "en"]))

    def topic() -> str:
        return dice.choice(TOPICS[make.language])

    def course() -> str:
        return f"<tr><td>{topic()}</td><td>{make.name()}</td><td>3</td></tr>"

    courses = make.pick(
        "<th>课程名称</th><th>任课教师</th><th>学分</th>", "<th>Course</th><th>Taught by</th><th>Credits</th>"
    )
    title, content = dice.choice(
        [
            (make.pick("学院新闻", "News"), news_box(make) + news_box(make)),
            (make.pick("示例学院", "Welcome"), news_box(make) + link_box(make)),
            (
                make.pick("本科课程", "Courses"),
                f"<table><tr>{courses}</tr>{make.some(course)}</table>",
            ),
            (
                make.pick("学术论文", "Publications"),
                make.some(lambda: f"<p>{make.name()}, {make.name()}, {make.name()}. {topic()}. 2019, 4(2): 11-20.</p>"),
            ),
            (
                make.pick("获奖名单", "Awards and Prizes"),
                make.some(lambda: f"<p>{make.name()} ({dice.randint(1990, 2020)})</p>"),
            ),
            (
                make.pick("学术委员会", "Curriculum Committee"),
                f"<ul>{make.some(lambda: f'<li>{make.name()}</li>')}</ul>",
            ),
        ][: None if listing else -2]
    )
    return _page(make, title, content)
