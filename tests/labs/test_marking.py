"""Right answers earn everything, and each mistake costs its own part and is named."""

import itertools

import pytest
from support.answers import MISTAKES, RIGHT

from linklab.exercises import Function, seal
from linklab.exercises.judge import HIDDEN_SLACK, agrees, judge
from linklab.exercises.outcome import as_numbers, call


def lost(result):
    return [mark for mark in result.marks if mark.verdict != "right"]


def test_every_right_answer_earns_full_points(loaded, part):
    assert len(set(RIGHT[part.name])) >= 3
    for source in RIGHT[part.name]:
        assert not lost(loaded.mark(source)), source


def test_a_mistake_costs_its_own_part_and_is_named(loaded, part):
    owners = [part] if isinstance(part, Function) else part.questions
    assert MISTAKES[part.name]
    for source, phrase in MISTAKES[part.name]:
        result = loaded.mark(source)
        (mark,) = lost(result)
        assert mark.name in [getattr(owner, "label", part.name) for owner in owners]
        assert phrase in mark.mistake, source
        assert result.earned == result.points - owners[0].points


@pytest.mark.parametrize("total", ["np.mean", "np.sum"])
@pytest.mark.parametrize("start", ["[0, 0]", "[1, 1]", "np.polyfit(x, y, 1)[::-1]"])
def test_a_search_that_stalls_is_caught_before_it_is_handed_in(functions, total, start):
    """Where BFGS stops on a loss with corners varies with the processor. A mark must not."""
    loaded, _ = functions["fit_quantile"]
    source = (
        "from scipy.optimize import minimize\n"
        "def fit_quantile(y, x, tau):\n"
        f"    loss = lambda b: {total}((miss := y - b[0] - b[1] * x) * (tau - (miss < 0)))\n"
        f"    return minimize(loss, {start}).x"
    )
    (mark,) = lost(loaded.mark(source))
    assert "method='Nelder-Mead'" in mark.message
    assert not lost(loaded.mark(source.replace(").x", ", method='Nelder-Mead').x")))


def test_a_part_left_blank_costs_only_itself(loaded, part):
    result = loaded.mark(f"def {part.name}(*arguments):\n    raise NotImplementedError()")
    assert [(mark.name, mark.verdict) for mark in lost(result)] == [(part.name, "not attempted")]
    assert result.earned == result.points - part.points


def test_every_message_is_reached_by_a_mistake(loaded, function):
    written = {message for case in function.cases for message in case.mistakes.values()}
    reached = {lost(loaded.mark(source))[0].mistake for source, _ in MISTAKES[function.name]}
    assert reached == written


def test_every_explanation_of_a_choice_is_reached_by_a_mistake(loaded, choices):
    said = " ".join(lost(loaded.mark(source))[0].mistake for source, _ in MISTAKES[choices.name])
    for question in choices.questions:
        assert question.advice in said
    for option, explanation in choices.options.items():
        never_wrong = all(seal(each.label, option) == each.sealed for each in choices.questions)
        # Such an option has an explanation too, or the gap would give it away.
        assert explanation and (never_wrong or explanation in said)


def test_a_table_of_the_visible_answers_earns_nothing(loaded, function):
    table = {
        tuple(as_numbers(list(case.inputs.values()))): case.expected for case in function.cases
    }
    # A hidden input gets each visible answer in turn, in case one is near enough.
    for guess in table.values():
        names = {function.name: lambda *given, guess=guess: table.get((*as_numbers(given),), guess)}
        visible = [call(names, function.name, inputs) for inputs in function.visible]
        hidden = [call(names, function.name, inputs) for inputs in function.hidden]
        assert judge(function, visible, None)[0].earned == function.points
        assert judge(function, visible, hidden)[0].earned == 0


def test_hidden_values_are_far_from_the_visible_ones(loaded, function):
    fewest = (2, 3) if function.name.startswith("fit_") else (3, 4)
    assert len(function.cases) >= fewest[0] and len(function.hidden) >= fewest[1]
    for case, value in itertools.product(function.cases, function.hidden_values):
        assert not agrees(as_numbers(case.expected), value, 5 * HIDDEN_SLACK * function.tolerance)


def test_mistaken_values_cannot_be_confused(loaded, function):
    for case in function.cases:
        named = [(case.expected, "right"), *case.mistakes.items()]
        for (one, message), (other, other_message) in itertools.combinations(named, 2):
            if message != other_message:
                assert not agrees(as_numbers(one), as_numbers(other), 4 * function.tolerance)


def test_the_answers_cover_the_labs_exactly(items):
    names = {part.name for loaded in items for part in loaded.item.parts}
    assert RIGHT.keys() == MISTAKES.keys() == names


def test_r_squared_may_be_spelt_as_the_lessons_spell_it():
    spellings = ["pseudo R-squared", "Pseudo R²", "pseudo-R^2", "pseudo_r2"]
    assert len({seal("comparison", spelling) for spelling in spellings}) == 1
