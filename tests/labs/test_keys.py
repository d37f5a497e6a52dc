"""The keys, which mark the hidden inputs, against the model solutions and the visible values."""

import itertools

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.answers import RIGHT

from linklab.exercises.outcome import as_arguments, as_numbers, call

LENGTH = 8
signed, positive, probability = st.floats(-3, 3), st.floats(0.1, 20), st.floats(0.01, 0.99)


def column(values):
    return st.lists(values, min_size=LENGTH, max_size=LENGTH)


outcomes = column(st.integers(0, 1)).filter(lambda y: 0 < sum(y) < LENGTH)
# Few distinct values, so that ties are common.
forecasts = column(st.sampled_from([0.05, 0.2, 0.35, 0.45, 0.55, 0.7, 0.9]))
edges = st.sampled_from([[0, 1], [0, 0.4, 1], [0, 0.3, 0.6, 1]])

ARGUMENTS = {
    "logit_probability": [signed],
    "probit_probability": [signed],
    "odds_ratio": [signed, signed],
    "shifted_probability": [probability, signed],
    "marginal_effect": [probability, signed],
    "average_marginal_effect": [signed, signed, column(signed)],
    "log_likelihood": [outcomes, column(probability)],
    "null_log_likelihood": [outcomes],
    "pseudo_r2": [st.floats(-50, -1), st.floats(-500, -50)],
    "accuracy_edge": [outcomes, forecasts],
    "exact_change": [probability, signed],
    "risk_ratio": [probability, signed],
    "auc": [outcomes, forecasts],
    "observed_rates": [outcomes, forecasts, edges],
    "best_threshold": [positive, positive],
    "expected_count": [signed, signed, signed, positive],
    "dispersion": [column(st.integers(0, 30)), column(positive), st.integers(1, 4)],
    "corrected_se": [positive, positive],
    "pinball_loss": [column(signed), column(signed), probability],
    "breach_rate": [column(signed), column(signed)],
}


def every_input(function):
    return [*function.visible, *function.hidden]


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_key_agrees_with_the_model_solution_on_random_inputs(functions, name):
    loaded, function = functions[name]
    solution = loaded.namespace()[name]

    @settings(max_examples=30)
    @given(st.tuples(*ARGUMENTS[name]))
    def agree(values):
        inputs = dict(enumerate(values))
        if name == "observed_rates":
            assume(np.histogram(values[1], values[2])[0].all())
        expected = as_numbers(solution(*as_arguments(inputs)))
        assert function.right_value(inputs) == pytest.approx(expected, rel=1e-9, abs=1e-9)

    agree()


def test_only_fits_and_choices_are_spared_random_inputs(functions):
    keyed = {name for name, (_, part) in functions.items() if part.hidden}
    assert keyed - ARGUMENTS.keys() == {"fit_direction", "fit_rate", "fit_quantile"}


def test_the_key_gives_the_visible_values(loaded, function):
    for case in function.cases:
        assert function.right_value(case.inputs) == pytest.approx(
            as_numbers(case.expected), abs=1e-6
        )


def test_right_answers_agree_with_half_the_tolerance_to_spare(loaded, function):
    for source, inputs in itertools.product(RIGHT[function.name], every_input(function)):
        got = call(loaded.namespace(source), function.name, inputs).numbers
        margin = function.tolerance / 2
        assert got == pytest.approx(function.right_value(inputs), rel=margin, abs=margin), source


def test_each_quantile_fit_has_one_solution(functions):
    """The best line passes through two of the points, so trying every pair finds it."""
    _, function = functions["fit_quantile"]
    for inputs in every_input(function):
        y, x, tau = as_arguments(inputs)
        losses = {}
        for pair in map(list, itertools.combinations(range(len(y)), 2)):
            if np.ptp(x[pair]):
                beta, alpha = np.polyfit(x[pair], y[pair], 1)
                misses = y - alpha - beta * x
                losses[round(alpha, 8), round(beta, 8)] = np.sum(misses * (tau - (misses < 0)))
        best, second = sorted(losses, key=losses.get)[:2]
        assert losses[second] - losses[best] > 1e-3
        assert function.right_value(inputs) == pytest.approx(best, abs=1e-4)


def features(inputs):
    """What about a call could trip an answer that is otherwise right."""
    found = {f"{len(inputs)} arguments"}
    for name, value in inputs.items():
        values = np.array(value)
        tests = {"negative": values < 0, "zero": values == 0, "fractional": values % 1 != 0}
        found |= {f"{name} is {kind}" for kind, holds in tests.items() if holds.any()}
    if {"y", "p"} <= inputs.keys():
        y, p = np.array(inputs["y"]), np.array(inputs["p"])
        found |= {"a tie"} if np.intersect1d(p[y == 1], p[y == 0]).size else set()
    return found


def test_hidden_inputs_spring_no_surprise(loaded, function):
    visible = [case.inputs for case in function.cases]
    assert set().union(*map(features, function.hidden)) <= set().union(*map(features, visible))
    for name in (name for name, value in visible[0].items() if isinstance(value, list)):
        assert len({len(inputs[name]) for inputs in visible}) > 1


def test_inputs_keep_clear_of_edges_and_thresholds(functions):
    for inputs in every_input(functions["accuracy_edge"][1]):
        assert 0.5 not in inputs["p"] and np.mean(inputs["y"]) > 0.5
    for inputs in every_input(functions["observed_rates"][1]):
        assert not set(inputs["p"]) & set(inputs["edges"])
        assert np.histogram(inputs["p"], inputs["edges"])[0].all()
    for inputs in every_input(functions["breach_rate"][1]):
        assert np.not_equal(inputs["returns"], inputs["q"]).all()
