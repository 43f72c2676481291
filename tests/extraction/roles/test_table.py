"""The table of posts, and how its words combine in titles and headings."""

from collections import Counter

import pytest

from extraction.records import Role
from extraction.roles.phrases import heading_role, main_post, title_says
from extraction.roles.table import ANYONE, NO_ROLE, UNIT, matches, normal, phrases

TITLES = """
faculty: Professor of Student Affairs | Assistant Teaching Professor | Professeur adjoint | Professora Adjunta
faculty: 教授兼系主任 | 副教授、兼任教務組組長 | Juniorprofessorin | Dr. Öğr. Üyesi | Старший преподаватель
faculty: Egyetemi docens | Lektor Kepala | Giảng viên chính | أستاذ مشارك | ผู้ช่วยศาสตราจารย์ | 准教授 | 조교수
faculty: Adiunkt | Hoogleraar | Postdoc Liaison, Associate Professor | Professor; Adjunct Professor of Law
faculty: Αναπληρωτής Καθηγητής
emeritus: Professor of Law Emeritus | Professor (retired) | Professeure émérite | Ruhestandsprofessor
emeritus: 教授（退休） | Emekli Öğretim Üyesi | 명예교수 | Professor Aposentado | Ομότιμος Καθηγητής
emeritus: Emeritusprofessori
adjunct: Professor (by courtesy) | Professore a contratto | Gastprofessorin | Professor II | 兼任助理教授
adjunct: 客員教授 | Dosen Luar Biasa | Giảng viên thỉnh giảng | 教授（兼职聘任）
adjunct: Adjunct Professor; Professor, Example University
postdoc: Post-Doctoral Researcher | 博士后/助理研究员 | Assegnista di ricerca | Tutkijatohtori | Pós-doutoranda
student: Väitöskirjatutkija | Arş. Gör. | Class of 2027 | BA ’26 | Second-year PhD | M2 | 2023级硕士
student: 博士(2021-) | Promovendus | Stipendiat | Аспирантка | Graduate Research Assistant | Nghiên cứu sinh
student: Doktorandusz
staff: Porter | Cook | Teamassistentin von Professor Meier | Assistant to Professor Lee and Professor Roe
staff: 高级实验师 | Student Services Coordinator | Faculty Support Specialist | 研究生秘书
staff: Técnico Administrativo | Laboran | 技術職員
"""
HEADINGS = """
faculty: Docentes Permanentes | Öğretim Üyeleri | 博士生导师 | Faculty accepting students | 專任教師
faculty: Professoren
emeritus: Retired faculty and staff | 歷任所長 | 离退休教职工 | Ehemalige Professoren | 教授（已退休）
adjunct: Adjunct Professor & Affiliates | 兼任教師 | Lehrbeauftragte | 企业导师
student: 博士 | 已毕业 | Alumni | Master | Class of 2027 | 优秀校友 | Former PhD students
staff: 实验教学队伍 | 实验技术人员 | 其他专业技术 | Administrative and technical staff | Tenaga Kependidikan
postdoc: 研究系列（博士后）人员
staff: 学工办 | 教辅岗位 | 行政辅助
none: 化学工程 | 会计理论 | 示例大学计算学部 | 研究生院 | 学院生活
none: Staff and students | 教職員 | 讲师、专职科研、博士后 | 研究生英语教研室 | 行政法教研室 | Leadership
postdoc: 研究系列（博士后）人员
staff: 学工办 | 教辅岗位 | 行政辅助
none: 化学工程 | 会计理论 | 示例大学计算学部 | 研究生院 | 学院生活
none: Geology
"""


def rows(table):
    lines = (line.split(": ") for line in table.strip().splitlines())
    return [(text, role) for role, texts in lines for text in texts.split(" | ")]


@pytest.mark.parametrize(("title", "role"), rows(TITLES))
def test_a_title(title, role):
    assert main_post(title_says(title)).role == role


@pytest.mark.parametrize(("heading", "role"), rows(HEADINGS))
def test_a_heading(heading, role):
    assert (heading_role(heading) or "none") == role


def test_the_table_has_ranks_and_other_posts_in_25_languages():
    roles = Counter(
        language for language, _ in {(each.language, each.role) for each in phrases() if each.role in set(Role)}
    )
    assert sum(count >= 5 for count in roles.values()) >= 25
    assert {each.role for each in phrases()} == {*Role, ANYONE, UNIT, NO_ROLE}


def test_every_phrase_is_found_with_its_own_role():
    """A phrase that two languages give to different roles would otherwise go to whichever comes first."""
    found = ((each, matches(normal(each.text), True)) for each in phrases() if each.role != NO_ROLE)
    assert [each.text for each, hits in found if [hit.phrase.role for hit in hits] != [each.role]] == []
