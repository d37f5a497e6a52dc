"""The labs have the curriculum's items, and their cells are fit to hand out."""

import ast
import inspect
import re

import pytest
from support.notebooks import MODULES, SOURCE, read

from linklab.exercises import seal

CURRICULUM = {
    "01_logit_probit": {
        "probability": {"logit_probability(z)": 10, "probit_probability(z)": 5},
        "odds_ratio": {"odds_ratio(beta, units=1)": 6, "shifted_probability(p, beta)": 4},
        "marginal_effect": {
            "marginal_effect(p, beta)": 10,
            "average_marginal_effect(alpha, beta, x)": 5,
        },
        "log_likelihood": {"log_likelihood(y, p)": 14, "null_log_likelihood(y)": 6},
        "pseudo_r2": {"pseudo_r2(ll, ll_null)": 15},
        "vocabulary": {"vocabulary()": 10},
        "significant_but_useless": {
            "fit_direction(returns)": 5,
            "accuracy_edge(y, p)": 5,
            "verdict()": 5,
        },
    },
    "02_generalised_models": {
        "unit_change": {"exact_change(p, beta)": 6, "risk_ratio(p, beta)": 4},
        "ranking_and_calibration": {"auc(y, p)": 8, "observed_rates(y, p, edges)": 7},
        "threshold": {"best_threshold(cost_false_alarm, cost_miss)": 10},
        "exposure": {
            "expected_count(alpha, beta, x, exposure)": 7,
            "fit_rate(counts, x, exposure)": 8,
        },
        "overdispersion": {"dispersion(y, mu, n_params)": 10, "corrected_se(se, dispersion)": 5},
        "pinball": {"pinball_loss(y, q, tau)": 10},
        "value_at_risk": {"fit_quantile(y, x, tau)": 8, "breach_rate(returns, q)": 7},
        "choose_a_model": {"choose_a_model()": 10},
    },
}


def cells(module):
    return {cell.id: cell for cell in read(SOURCE / module / "lab.ipynb").cells}


def weights(loaded):
    names = loaded.namespace()
    return {f"{p.name}{inspect.signature(names[p.name])}": p.points for p in loaded.item.parts}


def without(region, source):
    return re.sub(f"### BEGIN {region}.*?### END {region}", "", source, flags=re.DOTALL)


@pytest.mark.parametrize("module", MODULES)
def test_items_order_and_weights_are_the_curriculums(items, module):
    found = [(loaded.item.name, weights(loaded)) for loaded in items if loaded.module == module]
    assert found == list(CURRICULUM[module].items())
    assert sum(sum(parts.values()) for _, parts in found) == 100


def test_the_cell_and_the_task_state_the_items_points(loaded):
    item, lab = loaded.item, cells(loaded.module)
    assert lab[item.name].metadata.nbgrader.points == item.points
    assert f"({item.points} points)" in loaded.check.splitlines()[0]
    task = lab[f"{item.name}_task"].source
    assert task.splitlines()[0].endswith(f". {item.title} ({item.points} points)")
    stated = [int(points) for points in re.findall(r"\*\*(\d+) points", task)]
    assert stated == [getattr(part, "questions", [part])[0].points for part in item.parts]
    assert f"]({item.reread})" in task


def test_three_hints_leave_something_to_do(loaded):
    hints = cells(loaded.module)[f"{loaded.item.name}_hints"].source
    assert re.findall("<summary>Hint (.)", hints) == ["1", "2", "3"]
    assert f'linklab.solution("{loaded.item.name}")' in hints
    sketches = re.search("```python\n(.*?)```", hints, re.DOTALL)[1].split("\n\n\n")
    assert len(sketches) == len(loaded.item.parts)
    # Three underscores would not do: IPython keeps an earlier output under that name.
    assert all("____" in sketch for sketch in sketches)


def test_answers_are_documented_functions_with_nothing_outside_their_solutions(loaded):
    stubs = ast.parse(without("SOLUTION", loaded.answer)).body
    assert [stub.name for stub in stubs] == [part.name for part in loaded.item.parts]
    assert all(ast.get_docstring(stub) and len(stub.body) == 1 for stub in stubs)


def test_inputs_are_named_as_the_arguments_are(loaded, function):
    arguments = list(inspect.signature(loaded.namespace()[function.name]).parameters)
    for inputs in [*function.visible, *function.hidden]:
        assert list(inputs) == arguments[: len(inputs)]


def test_a_graded_cell_binds_nothing_of_the_students(loaded):
    *imports, last = ast.parse(loaded.check).body
    bound = {alias.asname or alias.name for statement in imports for alias in statement.names}
    assert {name for name in bound if not name.startswith("_")} == {"linklab"}
    assert ast.unparse(last.value.func) == "linklab.check"


def test_a_graded_cell_shows_no_formula_and_no_hidden_input(loaded):
    nodes = list(ast.walk(ast.parse(without("HIDDEN TESTS", loaded.check))))
    assert {node.id for node in nodes if isinstance(node, ast.Name)} == {"linklab"}
    assert not [node for node in nodes if isinstance(node, ast.Lambda | ast.BinOp)]
    assert not {node.arg for node in nodes if isinstance(node, ast.keyword)} & {"hidden", "key"}


def test_each_question_has_one_right_option_which_its_advice_does_not_name(loaded, choices):
    task = cells(loaded.module)[f"{loaded.item.name}_task"].source
    assert all(f"`{option}`" in task for option in choices.options)
    for question in choices.questions:
        (right,) = [
            each for each in choices.options if seal(question.label, each) == question.sealed
        ]
        assert not re.search(rf"\b{right}\b", question.advice, re.IGNORECASE)
