import pytest

from extraction.records import Supervises
from extraction.roles.titles import bare_title, find_title, is_band, supervision


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("王芳 长聘副教授（博导）", "长聘副教授"),
        ("职称：教 授", "教授"),
        ("研究员/助理教授", "研究员/助理教授"),
        ("教授委员会委员，讲师", "讲师"),
        ("教授课程：高等数学", None),
        ("博士后流动站", None),
        ("正高", "正高"),
        ("Ann Lee Associate Professor of Applied Physics Email", "Associate Professor of Applied Physics"),
        ("Dean, Senior Lecturer", "Senior Lecturer"),
        ("Professor Emerita", "Professor Emerita"),
        ("Assistant Director", "Assistant Director"),
        ("Maître de conférences", "Maître de conférences"),
        ("PROFESSORE ASSOCIATO", "PROFESSORE ASSOCIATO"),
        ("Profesora Titular de Universidad", "Profesora Titular de Universidad"),
        ("старший преподаватель", "старший преподаватель"),
        ("부교수", "부교수"),
        ("特任准教授", "特任准教授"),
        ("Proofreader of Professorships", None),
    ],
)
def test_a_title_is_found_as_it_is_worded(text, title):
    assert find_title(text) == title


@pytest.mark.parametrize(
    ("title", "bare", "band"),
    [
        ("长聘教授（博导）", "教授", False),
        ("准聘助理教授", "助理教授", False),
        ("特聘研究员（博导）", "特聘研究员", False),
        ("教授、博士生导师", "教授", False),
        ("教授级高级工程师", "教授级高级工程师", False),
        ("教授/研究员", "教授/研究员", True),
        ("副高", "副高", True),
        ("Associate Professor", "Associate Professor", False),
    ],
)
def test_the_bare_rank_and_bands(title, bare, band):
    assert (bare_title(title), is_band(title)) == (bare, band)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("教授、博导", Supervises.DOCTORAL),
        ("硕士生导师，博士生导师", Supervises.DOCTORAL),
        ("博士、硕士生导师", Supervises.MASTER),
        ("博士生、硕士生导师", Supervises.DOCTORAL),
        ("是否博导：是", Supervises.DOCTORAL),
        ("博导：否 硕导：是", Supervises.MASTER),
        ("PhD Supervisor", Supervises.DOCTORAL),
        ("王非 硕导", Supervises.MASTER),
        ("是否博导", None),
        ("非博导", None),
        ("不再担任博士生导师", None),
        ("博士生导师顾清和教授", None),
        ("my PhD supervisor", None),
    ],
)
def test_supervision_never_counts_a_negation_or_someone_else(text, level):
    assert supervision(text) == level
