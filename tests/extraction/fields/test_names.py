import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.fields.name_shapes import Shape, shape_of
from extraction.fields.names import clean_name, could_be_name, find_name, name_key


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("▪ 林知远（兼职）", "林知远"),
        ("李\u3000澈 副教授", "李澈"),
        ("沈若溪副教授、博导", "沈若溪"),
        ("博士生导师顾明川教授", "顾明川"),
        ("3. 艾力江•买合木提", "艾力江·买合木提"),
        ("山本 悠真", "山本悠真"),
        ("Univ.-Prof. Dr.-Ing. habil. Jörg Wendlandt", "Jörg Wendlandt"),
        ("Whitlock, M. Sc. Ann", "Ann Whitlock"),
        ("van der Molen, Pieter J.", "Pieter J. van der Molen"),
        ("Ann Whitlock, Ph.D., Professor", "Ann Whitlock"),
        ("Ann Whitlock, bio", "Ann Whitlock"),
        ("Ruoxi (Rose) Shen", "Ruoxi Shen"),
        ("Dr.K.Sravanthi", "K. Sravanthi"),
        ("JUN PENG", "JUN PENG"),
        ("Tom Eskildsen Jr.*", "Tom Eskildsen Jr."),
        ("Tom Eskildsen, II, Professor", "Tom Eskildsen II"),
        ("Eskildsen, Jr., Tom", "Tom Eskildsen Jr."),
        ("Eskildsen, Tom Jr.", "Tom Eskildsen Jr."),
        ("Tom Eskildsen, Lecturer II", "Tom Eskildsen"),
    ],
)
def test_the_name_alone(text, name):
    assert clean_name(text) == name


def test_spellings_share_a_key_and_different_people_do_not():
    assert {name_key(each) for each in ["Inés Brualla", "BRUALLA, Ines", "Prof. Inés M. Brualla"]} == {"brualla ines"}
    assert name_key("李 澈（兼职）") == "李澈"
    assert name_key("A. Whitlock") != name_key("B. Whitlock")


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("李澈", "教授：李\u3000澈", True),
        ("李澈", "李知澈", False),
        ("Ann Whitlock", "Whitlock, Dr. Ann M.", True),
        ("Ann Whitlock", "Joanna Whitlock", False),
        ("Ann Whitlock", "Ann Castellan teaches three courses each year with Tom Whitlock", False),
        ("", "Ann Whitlock", False),
    ],
)
def test_finding_a_name(name, text, found):
    assert find_name(name, text) is found


def test_headings_are_no_names_but_rare_names_are():
    texts = [
        "副教授",
        "师资队伍",
        "Associate Professor",
        "Faculty Members",
        "禤蔚然",
        "扎西顿珠",
        "Yashodhara",
        "Mary Hall",
    ]
    assert list(filter(could_be_name, texts)) == ["禤蔚然", "扎西顿珠", "Yashodhara", "Mary Hall"]


def test_shapes_by_how_much_of_the_name_is_known():
    names = ["林知远", "Ann Whitlock", "Siosaia Taufa", "方向", "Machine Learning"]
    assert [shape_of(name) for name in names] == [Shape.STRONG, Shape.STRONG, Shape.FAIR, Shape.WEAK, Shape.NONE]


@given(st.text(alphabet="林知远教授 ·（）(),.-*Prof Dr ANN lee de 1@", max_size=40))
def test_a_name_is_made_of_the_letters_of_its_text(text):
    assert set(filter(str.isalpha, clean_name(text))) <= set(text)
