import pytest

from extraction.discovery.affiliation import affiliation_of
from extraction.discovery.employer import common_university
from extraction.document.outline import outline_of
from extraction.records import Page


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<title>教师名录-示例大学计算机学院</title>", ("示例大学", "计算机学院", None)),
        ("<title>欢迎访问示例大学物理系</title>", ("示例大学", None, "物理系")),
        ("<title>示例理工学院外国语学院英语系</title>", ("示例理工学院", "外国语学院", "英语系")),
        (
            "<title>教授</title><p>地址：示例路1号某某大学 版权所有©示例大学 化学学院 School of Chem",
            ("示例大学", "化学学院", None),
        ),
        ("<title>联系我们_按研究所_教研系列_学院概况_教师信息系统</title>", (None, None, None)),
        ("<title>教員紹介｜例示大学 工学部 機械工学科</title>", ("例示大学", "工学部", "機械工学科")),
        (
            "<title>People | Department of Physics, University of Example</title>",
            ("University of Example", None, "Department of Physics"),
        ),
        (
            "<title>School of Art, Design and Media - Example University</title>",
            ("Example University", "School of Art, Design and Media", None),
        ),
        ("<title>Department of School Psychology</title>", (None, None, "Department of School Psychology")),
        (
            "<title>Faculty</title><p>© 2026 Example Institute of Technology. All rights reserved.",
            ("Example Institute of Technology", None, None),
        ),
        (
            "<p>Copyright 2026 The Regents of the University of Example, Northtown",
            ("University of Example, Northtown", None, None),
        ),
        ("<img src=logo.png alt='Universidade de Exemplo logo'>", ("Universidade de Exemplo", None, None)),
        ("<meta property=og:site_name content='Facultad de Ciencias'>", (None, "Facultad de Ciencias", None)),
        ("<title>University | Faculty</title><img alt='Other University'><p>PhD, Other University", (None, None, None)),
    ],
)
def test_only_what_the_page_says_of_itself(html, expected):
    stated = affiliation_of(outline_of(Page(url="https://cs.example.edu/", body=html.encode())))
    assert (stated.university, stated.school, stated.department) == expected


@pytest.mark.parametrize(
    ("biographies", "university"),
    [
        (["2010年毕业于样本大学，现任示例大学物理系副主任。", "2015年加入示例大学任副教授。"], "示例大学"),
        (["目前就职于示例大学。", "现任职于示例大学。"], "示例大学"),
        (["2015年起任示例大学教授。", "2016年9月示例大学副教授。"], "示例大学"),
        (["2015年晋升为示例大学教授。", "2015年调入示例大学任教授。"], "示例大学"),
        (["自2010年起在示例大学任教授。", "受聘于示例大学任教授。"], "示例大学"),
        (["示例青年大学教授。"] * 2, "示例青年大学"),
        (["现任示例职业大学教授。", "2015年入职示例职业大学任讲师。"], "示例职业大学"),
        (["She is a Professor at Example University in the Logic group."] * 2, "Example University"),
        (["现任示例大学教授。"], None),
        (["现任示例大学教授。", "现任样本大学教授。"] * 2, None),
        (["曾任样本大学教授。", "样本大学客座教授。", "2010年毕业于样本大学。"] * 2, None),
        (["现任样本大学教授。"] * 2 + ["长期从事乡村治理研究。"] * 50, None),
        (["She is University Professor."] * 2, None),
    ],
)
def test_the_university_at_which_the_profiles_say_that_they_work(biographies, university):
    assert common_university(biographies) == university
