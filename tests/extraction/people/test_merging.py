import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.people.history import RunRecords, people_after
from extraction.people.merging import merge
from extraction.people.unread_pages import PROFILE_FAILURES
from extraction.records import Affiliation, Empty, Field, Hold, HoldKind, Role, blank_profile
from tests.observed import SOURCE, listed, profile


def summary(observations):
    return [(p.name, p.emails, p.profile_url and p.profile_url[-1]) for p in merge(observations)]


def test_copies_of_one_person_merge():
    copies = [
        listed("Ann Lee", "/a"),
        listed("Lee, Ann", "/b", group="mobile"),
        listed("Ann Lee", email="a@example.edu"),
    ]
    [person] = merge(copies)
    assert (person.emails, len(person.links)) == (("a@example.edu",), 2)


def on_another_list(seen):
    return seen.model_copy(update={"url": "https://cs.example.edu/by-rank"})


def rows(*observations):
    return [(p.name, p.title, p.email, [hold.kind for hold in p.held]) for p in merge(observations)]


def test_one_name_on_two_lists_is_one_person_whatever_the_links():
    assert rows(listed("江砚", "/a"), on_another_list(listed("江砚", "/b", title="教授"))) == [
        ("江砚", "教授", None, [])
    ]


def test_the_pages_of_one_list_are_one_list():
    second = on_another_list(listed("江砚", "/b", title="讲师", listing=SOURCE))
    assert rows(listed("江砚", "/a", title="教授"), second) == [("江砚", "教授", None, []), ("江砚", "讲师", None, [])]


@pytest.mark.parametrize(
    ("first", "second", "titles"),
    [
        ("Yang Li", "Li Yang", (None, None)),
        ("Owen A. Brandt", "Owen B. Brandt", (None, None)),
        ("Owen A. Brandt", "Owen Brandt", (None, None)),
        ("江砚", "江砚", ("教授", "讲师")),
        ("Ann Lee", "Ann Lee", ("Professor", "Assistant Professor")),
    ],
)
def test_rows_of_one_list_that_differ_are_two_and_no_email_crosses(first, second, titles):
    two = [listed(first, title=titles[0], email="a@example.edu"), listed(second, title=titles[1])]
    expected = [(first, titles[0], "a@example.edu", []), (second, titles[1], None, [])]
    assert rows(*two) == expected and len({person.id for person in merge(two)}) == 2
    assert rows(*two, on_another_list(listed(second, title=titles[1]))) == expected


@pytest.mark.parametrize(
    "others",
    [
        [listed("江砚", "/b", title="教授")],
        [on_another_list(listed("江砚", "/b", title="讲师"))],
        [listed("江砚", "/b", title="讲师"), on_another_list(listed("江砚", "/c"))],
    ],
)
def test_what_is_left_is_a_hold_on_the_record_that_adds_the_doubt(others):
    held = [kinds for *_, kinds in rows(listed("江砚", "/a", title="教授"), *others)]
    assert held == [[]] * len(others) + [[HoldKind.IDENTITY]]


def test_a_name_that_is_repeated_thousands_of_times_is_grouped():
    assert len(merge([listed("江砚")] * 3000)) == 1
    assert len(merge([listed("江砚", f"/p{n}x", email=f"u{n}@example.edu") for n in range(3000)])) == 3000


def test_two_links_at_one_path_or_two_emails_are_two_people():
    assert summary([listed("江砚", "/a"), listed("江砚", "/b")]) == [("江砚", (), "a"), ("江砚", (), "b")]
    assert len(merge([listed("江砚", email="a@example.edu"), listed("江砚", email="b@example.edu", group="x")])) == 2


def test_a_shared_personal_address_reunites_them():
    profiles = [profile("江砚", link, email="jy@example.edu") for link in ("/a", "/b")]
    assert summary([listed("江砚", "/a"), listed("江砚", "/b"), *profiles]) == [("江砚", ("jy@example.edu",), "a")]


def test_what_several_names_share_is_nobodys():
    people = merge([listed(name, "/office", email="office@example.edu") for name in ("江砚", "沈澄", "陆岚")])
    assert [(p.emails, p.links, p.held, p.empty[Field.EMAIL]) for p in people] == [((), (), (), Empty.NOT_THEIRS)] * 3


def test_an_address_claimed_by_two_holds_both():
    people = merge([listed(name, email="x@example.edu") for name in ("江砚", "沈澄")])
    assert [(p.email, [hold.kind for hold in p.held]) for p in people] == [(None, [HoldKind.SHARED_ADDRESS])] * 2


def test_serving_and_retired_is_held_but_serving_and_staff_is_not():
    serving = listed("江砚", role=Role.FACULTY)
    assert [hold.kind for hold in merge([serving, listed("江砚", role=Role.EMERITUS)])[0].held] == [HoldKind.CONFLICT]
    assert [(p.role, p.held) for p in merge([listed("江砚", role=Role.STAFF), serving])] == [(Role.FACULTY, ())]
    assert [(p.role, p.held) for p in merge([listed("江砚"), listed("江砚", role=Role.EMERITUS)])] == [
        (Role.EMERITUS, ())
    ]


def test_the_profiles_title_wins_unless_it_is_a_band():
    def title(on_profile):
        [person] = merge([listed("江砚", "/a", title="副教授"), profile("江砚", "/a", title=on_profile)])
        return person.title, person.held

    assert (title("长聘教授（博导）"), title("正高")) == (("教授", ()), ("副教授", ()))


RECORDS = st.builds(
    listed,
    st.sampled_from(["江砚", "沈澄", "Ann Lee", "Lee, Ann"]),
    st.sampled_from([None, "/a", "/b", "/c", "/d", "/e"]),
    email=st.sampled_from([None, None, "a@example.edu", "b@example.edu", "c@example.org"]),
    title=st.sampled_from([None, "教授", "讲师"]),
    role=st.sampled_from([None, *Role]),
    group=st.sampled_from("gh"),
)


@given(st.lists(RECORDS, max_size=9), st.randoms(use_true_random=False))
def test_people_do_not_depend_on_the_order_of_observations(observations, dice):
    def people(seen):
        return sorted(person.model_dump_json() for person in merge(seen))

    assert people(observations) == people(dice.sample(observations, len(observations)))
    assert len(merge(observations)) >= len({each.name.replace("Lee, Ann", "Ann Lee") for each in observations})


def after(*visits):
    return people_after([RunRecords(str(n), seen, Affiliation(), True) for n, seen in enumerate(visits)], "source")


def test_an_id_survives_a_new_link_and_a_new_namesake():
    [first] = after([listed("江砚", "/a")])
    assert [p.id for p in after([listed("江砚", "/a")], [listed("江砚", "/moved")])] == [first.id]
    newcomer, same = after([listed("江砚", "/a")], [listed("江砚", "/b"), listed("江砚", "/a")])
    assert (same.id, same.first_seen, newcomer.first_seen) == (first.id, "0", "1") and newcomer.id != first.id


@pytest.mark.parametrize("reason", sorted(PROFILE_FAILURES))
@pytest.mark.parametrize("link", ["/a", "/moved"])
def test_a_profile_that_is_unread_keeps_what_it_said_with_its_date(reason, link):
    before = [listed("江砚", "/a"), profile("江砚", "/a", email="jy@example.edu")]
    unread = [listed("江砚", link), blank_profile("江砚", f"https://cs.example.edu{link}", reason)]
    [person] = after(before, unread, unread)
    assert (person.email, person.kept, person.last_seen) == ("jy@example.edu", {Field.EMAIL: "0"}, "2")
    [person] = after(before, unread, [listed("江砚", link), profile("江砚", link, title="教授")])
    assert (person.email, person.kept) == (None, {})


def test_a_list_that_a_run_missed_keeps_what_it_said():
    supervisors = listed("江砚", "/a", supervises="doctoral").model_copy(update={"url": "https://example.edu/bd"})
    only_there = listed("沈澄").model_copy(update={"url": "https://example.edu/bd"})
    first = RunRecords("0", [listed("江砚", "/a"), supervisors, only_there], Affiliation(), True)
    people = people_after([first, RunRecords("1", [listed("江砚", "/a")], Affiliation(), False)], "source")
    assert [(p.name, p.supervises, p.last_seen) for p in people] == [("江砚", "doctoral", "1"), ("沈澄", None, "0")]


def test_a_request_not_to_be_contacted_outlives_its_page():
    hold = Hold(kind=HoldKind.NO_CONTACT, field=Field.EMAIL, reason="asked")
    dead = blank_profile("江砚", "https://cs.example.edu/a", Empty.PROFILE_DEAD)
    [person] = after([listed("江砚", "/a"), profile("江砚", "/a", holds=(hold,))], [listed("江砚", "/a"), dead])
    assert person.held == (hold,)
