"""The answer box, given the browser's messages in the order in which it sends them."""

import pytest

from linklab.study.drills.catalogue import find_topics
from linklab.study.drills.session import Session
from linklab.study.drills.widget import Panel


@pytest.fixture
def panel():
    return Panel(find_topics("pseudo_r2"), Session(seed=1))


def press_enter(panel):
    panel.entry._handle_custom_msg({"event": "submit"}, [])


def test_leaving_the_box_half_way_costs_nothing(panel):
    answer = f"{panel.session.question.problem.answer:.3f}"
    panel.entry.value = "7"
    assert (panel.session.tried, panel.reply.value) == (0, "")
    press_enter(panel)
    panel.entry.value = answer
    assert (panel.session.right, panel.session.tried) == (1, 1)


def test_an_answer_left_in_the_box_can_still_be_checked(panel):
    panel.entry.value = f"{panel.session.question.problem.answer:.3f}"
    press_enter(panel)
    assert "once more" in panel.reply.value
    panel.check.click()
    assert (panel.session.right, panel.session.tried) == (1, 1)
