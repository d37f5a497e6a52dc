"""Answers as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linklab.study.drills.catalogue import TOPICS
from linklab.study.drills.marking import mark
from linklab.study.drills.question import Problem, Question
from linklab.study.drills.session import Session


def question(answer, *, in_percent=False):
    return Question(Problem("", answer, {"The odds.": 1.2214}, in_percent=in_percent), [], 0)


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        (0.5498, ["0.55", "0,55", ".55", ",55", "55%", "54,98 %", " +0.550 ", "11/20", "5.5e-1"]),
        (0.5498, ["p = 0.55", "≈0.55", "0.55.", "55 per cent", "０．５５", "0·55", "0,550"]),
        (-0.0134, ["−0.013", "–0,0134", "- 0.013", "-1.3%", "-1.34 points", "-1.3 pp"]),
        (1 / 3, ["1/3", "2 / 6", "⅓", "0.33", "33%"]),
        (0.5987, ["0.6", "60%"]),
        (1.4918, ["1.5", "1,492", "1,49"]),
    ],
)
def test_right_however_it_is_typed(answer, spellings):
    assert [text for text in spellings if mark(question(answer), text).verdict != "right"] == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Type your answer"),
        ("0.5", "roughly rounded"),
        ("0.6", "roughly rounded"),
        ("0.54", "roughly rounded"),
        ("1", "roughly rounded"),
        ("55", "Do you mean 55%?"),
        ("2,500", "decimals or thousands"),
        ("1/0", "divides by zero"),
        ("5" * 61, "more than 60"),
        *[
            (text, "one number")
            for text in ("half", "nan", "0.5.5", "1 1/2", "1½", "5²", "0.5, 0.6")
        ],
    ],
)
def test_unclear_input_is_queried_and_not_marked(text, words):
    reply = mark(question(0.5498), text)
    assert reply.verdict == "unclear"
    assert words in reply.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.22", "The odds."),
        ("1,221", "The odds."),
        ("-0.55", "sign"),
        ("0.56", "none of"),
        ("0.55%", "none of"),
    ],
)
def test_wrong_is_wrong(text, words):
    reply = mark(question(0.5498), text)
    assert reply.verdict == "wrong"
    assert words in reply.message


def test_an_answer_in_percent_may_carry_the_sign():
    asked = question(-2.1, in_percent=True)
    assert mark(asked, "-2.1").verdict == mark(asked, "−2,1%").verdict == "right"
    assert "Do you mean −2.1%?" in mark(asked, "-0.021").message


@given(st.text() | st.text("0123456789.,-+/%e =", max_size=12))
def test_any_text_gets_a_reply(text):
    assert mark(question(0.5498), text).message


def test_only_first_tries_count():
    session = Session(seed=1)
    session.practise(TOPICS[0].drills)
    for text in ("what?", "9999", f"{session.question.problem.answer:.4f}"):
        session.answer(text)
    assert (session.right, session.tried) == (0, 1)
    session.next_question()
    assert "probit" in session.question.problem.prompt
    session.give_up()
    session.answer(f"{session.question.problem.answer:.4f}")
    session.next_question()
    session.answer(f"{session.question.problem.answer:.4f}")
    assert (session.right, session.tried) == (1, 2)
