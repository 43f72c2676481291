"""An invented college of 126 mentors and 30 others, with the faults of real ones.

Its list is GBK with no declaration, gives ranks only in headings, and its last page links back to the first.
Two mentors share a name and one has no link. Emails are disguised, and the office's is in every footer.
"""

from itertools import groupby
from typing import NamedTuple

START = "/people/1.html"

_SECTIONS = (("教授", 40), ("副教授", 48), ("讲师", 38), ("博士后", 8), ("行政人员", 9), ("荣休教师", 13))
_SURNAMES = "江jiang 沈shen 陆lu 顾gu 秦qin 孟meng 苏su 叶ye 魏wei 钟zhong 白bai 夏xia 程cheng"
_GIVEN = (
    "知遥zhiyao 望舒wangshu 清和qinghe 砚yan 景行jingxing 若谷ruogu"
    " 澄cheng 予安yuan 南乔nanqiao 既明jiming 星野xingye 岚lan"
)
_TOPICS = "机器学习 计算机视觉 知识图谱 形式化方法 操作系统 密码学 计算机图形学 信息检索 机器人 生物信息学 边缘计算"
_AT_SIGNS = ("@", "#", "(at)", " AT ", "＠", "<b>@</b>", "&#64;")
_INTAKES = {1: "课题组常年招生，欢迎报考。", 2: "本人暂不招生。"}
_PER_PAGE = 54
_NAMESAKES, _UNLINKED = (3, 70), 20


class Member(NamedTuple):
    number: int
    name: str
    section: str
    email: str
    research: list[str]

    @property
    def path(self) -> str:
        return f"/teacher/{self.number + 1000}.html"


def members() -> list[Member]:
    surnames, given, topics = _SURNAMES.split(), _GIVEN.split(), _TOPICS.split()
    people = []
    for number, section in enumerate(section for section, size in _SECTIONS for _ in range(size)):
        like = _NAMESAKES[0] if number in _NAMESAKES else number
        spelled = surnames[like % len(surnames)] + given[like % len(given)]
        name, pinyin = ("".join(c for c in spelled if c.isascii() is latin) for latin in (False, True))
        research = [topics[(number + 4 * step) % len(topics)] for step in range(1 + number % 3)]
        people.append(Member(number, name, section, f"{pinyin}{'' if like == number else 2}@example.edu", research))
    return people


def college_pages() -> dict[str, bytes]:
    people = members()
    batches = [people[first : first + _PER_PAGE] for first in range(0, len(people), _PER_PAGE)]
    lists = {f"/people/{n}.html": _list(batch, n, len(batches), len(people)) for n, batch in enumerate(batches, 1)}
    profiles = {person.path: _profile(person).encode() for person in people if person.number != _UNLINKED}
    return {path: page.encode("gbk") for path, page in lists.items()} | profiles


def _page(title: str, content: str) -> str:
    menu = {
        "首页": "/",
        "学院简介": "/about.html",
        "师资队伍": START,
        "新闻动态": "/news.html",
        "招生就业": "/study.html",
    }
    links = "".join(f'<li><a href="{href}">{text}</a></li>' for text, href in menu.items())
    return (
        f"<html><head><title>{title} - 示例大学信息学院</title></head>\n<body><div><ul>{links}</ul></div>\n"
        f"<div>{content}</div>\n"
        "<div><p>版权所有 示例大学信息学院 办公室：office@example.edu</p></div></body></html>"
    )


def _list(people: list[Member], number: int, pages: int, total: int) -> str:
    sections = (
        f"<h3>{section}</h3>\n<ul>\n{''.join(map(_item, group))}</ul>\n"
        for section, group in groupby(people, key=lambda person: person.section)
    )
    pager = f'<p>共{total}人 第{number}/{pages}页 <a href="{number % pages + 1}.html">下一页</a></p>'
    return _page("师资队伍", "".join(sections) + pager)


def _item(person: Member) -> str:
    name = "\u3000".join(person.name) if len(person.name) == 2 else person.name
    return f"<li>{name}</li>\n" if person.number == _UNLINKED else f'<li><a href="{person.path}">{name}</a></li>\n'


def _profile(person: Member) -> str:
    email = person.email.replace("@", _AT_SIGNS[person.number % len(_AT_SIGNS)])
    topics = "、".join(person.research)
    rank = person.section + {"教授": "，博士生导师", "副教授": "，硕士生导师"}.get(person.section, "")
    if person.number % 4:
        about = f"<p>职称：{rank}</p>\n<p>邮箱：{email}</p>\n<p>研究方向：{topics}</p>"
    else:
        about = f"<p>{person.name}，{rank}。长期从事{topics}的研究。</p>\n<p>联系方式：{email}</p>"
    if person.section in ("教授", "副教授") and person.number % 5 in _INTAKES:
        about += f"\n<p>{_INTAKES[person.number % 5]}</p>"
    papers = "".join(
        f"<li>Notes on an invented problem, part {person.number}.{n}. Proceedings of Examples, {2025 - n}.</li>\n"
        for n in range(1, person.number % 11 + 2)
    )
    return _page(person.name, f"<h2>{person.name}</h2>\n{about}\n<h3>近期论文</h3>\n<ol>\n{papers}</ol>")
