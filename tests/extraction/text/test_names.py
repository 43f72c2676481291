import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import clean_name, could_be_name, find_name, name_key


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
        ("Ao. Univ.-Prof. Dipl.-Ing. Dr. techn. Gernot Pichlmayr", "Gernot Pichlmayr"),
        ("Univ.-Prof.in Mag.a Dr.in Ilse Rabensteiner", "Ilse Rabensteiner"),
        ("O. Univ.-Prof. DI Dr. Dr. h.c. Lorenz Aigenbauer, MBA", "Lorenz Aigenbauer"),
        ("Prof. Dr. rer. nat. et med. habil. Katrin Moosleitner", "Katrin Moosleitner"),
        ("Rabenau, Wilhelm von", "Wilhelm von Rabenau"),
        ("prof. dr hab. inż. Bartłomiej Wrzosek, prof. uczelni", "Bartłomiej Wrzosek"),
        ("dr hab. n. med. Zofia Wrzosek-Nowak", "Zofia Wrzosek-Nowak"),
        ("doc. MUDr. Ing. Věra Šafránková, Ph.D.", "Věra Šafránková"),
        ("prof. dr. ir. J.A. (Jan) van 't Molen", "J.A. van 't Molen"),
        ("д.ф.-м.н., профессор Ветлугин Игорь Петрович", "Ветлугин Игорь Петрович"),
        ("Ветлугина А.П., к.т.н., доцент", "Ветлугина А.П."),
        ("Prof.ª Dr.ª Iara Meireles da Fonseca", "Iara Meireles da Fonseca"),
        ("Otávio Lacerda Júnior", "Otávio Lacerda Júnior"),
        ("Dña. Inés Brualla de la Sala", "Inés Brualla de la Sala"),
        ("Mtro. Rafael Brualla Salas", "Rafael Brualla Salas"),
        ("Dr. Öğr. Üyesi Ayşe Nur GÖKDERE", "Ayşe Nur GÖKDERE"),
        ("Öğr. Gör. Dr. Barış Ilgazlı", "Barış Ilgazlı"),
        ("Op. Dr. Barış Ilgazlı", "Barış Ilgazlı"),
        ("Els op de Beeck", "Els op de Beeck"),
        ("Beeck, Els op de", "Els op de Beeck"),
        ("Piet uit den Bogaard", "Piet uit den Bogaard"),
        ("Jan v.d. Molen", "Jan v.d. Molen"),
        ("Dr Dafydd ap Gwilym", "Dafydd ap Gwilym"),
        ("Máire ní Bhriain", "Máire ní Bhriain"),
        ("Ngũgĩ wa Mbeki, Professor", "Ngũgĩ wa Mbeki"),
        ("Aigul kyzy Nurlanova", "Aigul kyzy Nurlanova"),
        ("Ns. Rina Marlina, S.Kep.", "Rina Marlina"),
        ("Bd. Rina Marlina", "Rina Marlina"),
        ("Ibu Rina Marlina", "Rina Marlina"),
        ("V.D. Raghunath, Pune", "V.D. Raghunath"),
        ("N.S. Raghunath", "N.S. Raghunath"),
        ("Wardoyo, S.Kom., M.Kom.", "Wardoyo"),
        ("Sutarno, S.T., M.T.", "Sutarno"),
        ("Dr. Ir. Sutarno, M.T.", "Sutarno"),
        ("Whitlock, S.T.", "S.T. Whitlock"),
        ("Dr. Hj. Ratna Wardani S.Pd., M.Pd.I", "Ratna Wardani"),
        ("Ratna Wardani, SE, MM", "Ratna Wardani"),
        ("Prof. Madya Ts. Dr. Azlina binti Kamarul", "Azlina binti Kamarul"),
        ("Dr. Ravi a/l Baskaran", "Ravi a/l Baskaran"),
        ("Dr. (Mrs.) Priya Baskaran", "Priya Baskaran"),
        ("PGS.TS. Nguyễn Thế Quyền", "Nguyễn Thế Quyền"),
        ("ThS.Lương Văn Thế", "Lương Văn Thế"),
        ("ผศ.ดร.อนุชา ศรีสวัสดิ์", "อนุชา ศรีสวัสดิ์"),
        ("รองศาสตราจารย์ ดร.อนุชา ศรีสวัสดิ์", "อนุชา ศรีสวัสดิ์"),
        ("Ș.l. dr. ing. Ana Brâncoveanu", "Ana Brâncoveanu"),
        ("أ.د. سامر الحلواني", "سامر الحلواني"),
        ("الدكتور سامر الحلواني", "سامر الحلواني"),
        ("डॉ. प्रिया भास्करन", "प्रिया भास्करन"),
        ("Nora Whitlock DDS", "Nora Whitlock"),
        ("Hana Brandt PharmD, BCPS", "Hana Brandt"),
        ("Whitlock, LCSW, RN, Nora", "Nora Whitlock"),
        ("Xiao Lan MA", "Xiao Lan MA"),
        ("MA, Xiaolan", "Xiaolan MA"),
        ("Ms. Ma Xiaolan", "Ma Xiaolan"),
        ("Tomas Herr", "Tomas Herr"),
        ("Doctor, Ravi", "Ravi Doctor"),
        ("Herr Tomas Brandt", "Tomas Brandt"),
        ("Major Hana Brandt", "Hana Brandt"),
        ("Major Brandt", "Major Brandt"),
        ("Owen O‘Rourke", "Owen O‘Rourke"),
        ("DE LA ROCHE, Imogen", "Imogen DE LA ROCHE"),
        ("林远创始院长/讲席教授", "林远"),
        ("顾明川首席研究员", "顾明川"),
        ("大河内 利明", "大河内利明"),
        ("松藤 明美 助教", "松藤明美"),
        ("王山 李澈", "王山"),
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
