import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import limits
from extraction.llm.ledger import Answer, Finish
from extraction.llm.parsing import REPAIRS, reply_of
from extraction.llm.prompt import Candidate, Reply
from extraction.messages import message
from extraction.records import Role
from scraper.catalogue import words

GOOD = '{"candidate_count": 1, "candidates": [{"name": "Ann Lee", "role": "faculty"}]}'
ANN = Candidate(name="Ann Lee", role=Role.FACULTY)


def read(content, finish=Finish.STOP):
    return reply_of(Answer(key="k", content=content, finish=finish))


@pytest.mark.parametrize(
    "content",
    [
        GOOD,
        f"Here it is:\n```json\n{GOOD}\n```\nAnything else {{at all}}?",
        f'<think>Is it {{"candidate_count": 0}}? Or {{"broken</think>{GOOD}',
        f'the opening tag is in the template {{"a" </think>\n{GOOD}',
        f'The shape is {{"candidate_count": 0, "candidates": []}}, so: {GOOD}',
        '{"candidate_count": "1 person", "candidates": {"name": " Ann  Lee", "role": "Faculty", "title": "N/A"}}',
        '{"candidate_count": 0, "candidates": [{"name": "Ann Lee", "role": "faculty", "research": null}]}',
        '[{"name": "Ann Lee", "role": "faculty", "title": 7}]',
        '{"name": "Ann Lee", "role": "faculty"}',
    ],
)
def test_wrapping_and_wrong_types_are_forgiven(content):
    assert read(content) == Reply(count=1, candidates=(ANN,), answer_key="k")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (" \n ", "the answer was blank"),
        (f"<think>perhaps {GOOD}", "the answer was blank"),
        ("I can't help with that.", "the answer had no JSON object with candidates"),
        ("{}", "the answer had no JSON object with candidates"),
        (GOOD[:-2] + ', {"name": "Bo', "the answer was not valid JSON"),
        ('{"candidates": "Ann Lee"}', "candidates was not a list"),
        ('{"candidate_count": 2, "candidates": [{"who": "Ann Lee"}]}', "no candidate had a name"),
        ('{"a":' * 30_000, "the answer was not valid JSON"),
        (GOOD + " " * limits.ANSWER_CHARACTERS, "the answer was over 200,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_answer_is_never_zero_people(content, problem):
    reply = read(content)
    assert reply == Reply(usable=False, answer_key="k", problem=reply.problem)
    assert words(reply.problem) == REPAIRS[reply.problem] == problem


def test_a_count_alone_is_an_answer():
    assert read('{"candidate_count": 99}') == Reply(count=99, answer_key="k")


def test_an_unknown_role_is_left_to_code():
    reply = read('{"candidates": [{"name": "Ann Lee", "role": "Professor", "research": "optics"}]}')
    assert reply.candidates == (Candidate(name="Ann Lee", research=("optics",)),)


def test_a_cut_off_answer_names_nobody_even_if_it_parses():
    assert read(GOOD, Finish.LENGTH) == Reply(
        cut_off=True, reached=1, answer_key="k", problem=message("answer.cut_off")
    )


KEYS = st.sampled_from(["candidate_count", "candidates", "name", "role", "title", "email", "research"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.just("\ud800x"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
)
SCRAPS = st.lists(st.sampled_from(["<think>", "</think>", "```", "{", "}", "[", '"', GOOD]) | st.text()).map("".join)
NAMES = st.lists(st.text('abcXYZ王芳{}[]"\\', min_size=1), max_size=5)


@given(JSON.map(json.dumps) | SCRAPS, st.sampled_from(Finish))
def test_any_content_gives_a_sound_reply_that_can_be_stored(content, finish):
    reply = read(content, finish)
    assert reply.count >= len(reply.candidates)
    assert reply.usable or (reply.problem and not reply.candidates)
    assert Reply.model_validate_json(reply.model_dump_json()) == reply


@given(NAMES, st.text('ab{}"\n '), st.sampled_from([None, 2]))
def test_a_whole_answer_survives_any_thinking(names, thinking, indent):
    content = json.dumps({"candidate_count": len(names), "candidates": [{"name": n} for n in names]}, indent=indent)
    reply = read(f"<think>{thinking}</think>```json\n{content}\n```")
    assert (reply.usable, [candidate.name for candidate in reply.candidates]) == (True, names)


@given(NAMES, st.data())
def test_no_part_of_an_answer_passes_for_the_whole(names, data):
    content = json.dumps({"candidate_count": len(names), "candidates": [{"name": name} for name in names]})
    assert not read(content[: data.draw(st.integers(0, len(content) - 1))]).usable
