"""One row for each person, however many ways the page spells them."""

import pytest

import faculty_scraper as fs

URL = "https://example.edu/people"


def people_in(content):
    return fs.extract_list(f"<meta charset=utf-8><title>Faculty</title><h1>Faculty</h1>{content}", URL).people


def linked(*rows):
    return "<ul>" + "".join(f"<li><a href='/p/{page}'>{name}</a>, Professor</li>" for name, page in rows) + "</ul>"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Nora Whitlock", "Nora Whitlok"),
        ("Chris Ashdown", "Christopher J. Ashdown"),
        ("Inés Brualla", "Inés Brualla Salas"),
        ("林知远", "Zhiyuan Lin"),
        ("林知远", "林志远"),
        ("Игорь Ветлугин", "Igor Vetlugin"),
    ],
)
def test_two_spellings_with_one_link_are_one_person_who_keeps_it(first, second):
    people = people_in(linked((first, 1), ("Tomas Okafor", 2), ("Hana Brandt", 3), (second, 1)))
    assert [person.profile_url for person in people] == [f"https://example.edu/p/{n}" for n in (1, 2, 3)]
    assert people[0].name in (first, second)


@pytest.mark.parametrize(
    ("first", "second"), [("Nora Whitlock", "Tom Whitlock"), ("林知远", "林知秋"), ("林知远", "Owen Marchetti")]
)
def test_two_people_with_one_link_stay_two_and_neither_has_it(first, second):
    people = people_in(linked((first, 1), ("Tomas Okafor", 2), ("Hana Brandt", 3), (second, 1)))
    assert [person.name for person in people if not person.profile_url] == [first, second]


def test_a_transcription_below_each_name_is_no_second_person():
    pairs = [("山本 悠真", "Yuma Yamamoto"), ("中村 誠", "Makoto Nakamura"), ("谷口 靖人", "Yasuto Taniguchi")]
    people = people_in("".join(f"<h4>{name}</h4><h4>{latin}</h4><p>教授</p>" for name, latin in pairs))
    assert [(person.name, person.title) for person in people] == [(name.replace(" ", ""), "教授") for name, _ in pairs]


@pytest.mark.parametrize(
    ("names", "romanised"),
    [
        (["林知远", "沈若溪", "顾明川"], ["Gu Mingchuan", "Zhiyuan Lin", "Ruoxi Shen"]),
        (["Игорь Ветлугин", "Ольга Заболотных", "Юрий Кравец"], ["Igor Vetlugin", "Olga Zabolotnykh", "Yuri Kravets"]),
    ],
)
def test_a_list_repeated_in_latin_letters_adds_only_those_who_are_new(names, romanised):
    people = people_in(linked(*((name, n) for n, name in enumerate([*names, *romanised, "Nora Whitlock"]))))
    assert [person.name for person in people] == [*names, "Nora Whitlock"]


def test_two_names_with_no_separator_between_them_are_two_people():
    people = people_in("<p>教授：林知远、沈若溪顾明川、唐叙白、贺清和</p>")
    assert [person.name for person in people] == ["林知远", "沈若溪", "顾明川", "唐叙白", "贺清和"]
