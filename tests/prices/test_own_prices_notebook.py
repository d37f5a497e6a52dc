import copy
import math

import numpy as np
from scipy import optimize, special, stats
from support.notebooks import SOURCE, execute, outputs, printed, read, run
from support.prose import assert_figures

from linklab import data

NOTEBOOK = SOURCE / "02_generalised_models" / "06_your_own_prices.ipynb"


def pairs(prices):
    returns = 100 * (prices / prices.shift() - 1).dropna()
    return np.column_stack([np.ones(len(returns) - 1), returns.iloc[:-1]]), returns.iloc[1:] > 0


def logit(x, up):
    return optimize.root(lambda b: x.T @ (up.to_numpy() - special.expit(x @ b)), [0, 0]).x


def coin_p(wins, tosses):
    return 2 * stats.binom.sf(wins - 1, tosses, 0.5)


def later_figures(year):
    x, up = pairs(data.index_prices().loc["2005":])
    early = up.index.year <= year
    right = (x[~early] @ logit(x[early], up[early]) > 0) == up[~early]
    return (
        right.mean(),
        up[~early].mean(),
        coin_p((right > up[~early]).sum(), (right != up[~early]).sum()),
    )


def early_p_value():
    x, up = pairs(data.index_prices().loc[:"2004"])
    coefficients = logit(x, up)
    p = special.expit(x @ coefficients)
    error = np.linalg.inv(x.T * (p * (1 - p)) @ x)[1, 1] ** 0.5
    return 2 * stats.norm.sf(abs(coefficients[1]) / error)


def test_it_runs_on_the_index_and_its_figures_hold():
    notebook = run(NOTEBOOK)
    assert "error" not in {output.output_type for output in outputs(notebook)}
    for verdict in ("An edge within noise", "The 5% line passes", "The 1% line fails"):
        assert verdict in printed(notebook)
    assert_figures(
        notebook,
        computed={
            "1.98%": math.log(1.02),
            "75%": 1 - 1 / 4,
            "0.50": coin_p(12, 20),
            "0.006": coin_p(120, 200),
            "64%": 1 - 0.95**20,
            "0.28": early_p_value(),
            **dict(zip(("55.8%", "54.4%", "0.013"), later_figures(2016), strict=True)),
            **dict(zip(("53.9%", "53.2%", "0.076"), later_figures(2014), strict=True)),
            "2.5": 250 * 0.01,
            "11%": stats.binom.sf(4, 250, 0.01),
        },
        given=[
            "500",
            "100",
            "102",
            "2%",
            "0.05",
            "0.01",
            "20",
            "120",
            "200",
            "21",
            "5%",
            "1%",
            "250",
            *("5,403", "-0.054", "0.019", "31", "26"),  # The published SPY study.
        ],
    )


def test_a_mistyped_name_gets_a_message_and_none_of_the_last_runs_results(tmp_path):
    (tmp_path / "mine.csv").touch()
    notebook = read(NOTEBOOK)
    again = copy.deepcopy([cell for cell in notebook.cells if cell.cell_type == "code"][1:])
    for cell in again:
        cell.id += "-again"
        cell.source = cell.source.replace("FILE = None", 'FILE = "mien.csv"')
    notebook.cells += again
    execute(notebook, tmp_path)
    # One line each: a message, with no traceback.
    [first], *rest = (output.traceback for cell in again for output in cell.outputs)
    assert first.startswith("The study stops here. There is no file 'mien.csv'.")
    assert first.endswith("mine.csv.")
    assert ["An earlier step did not finish" in line for [line] in rest] == [True] * 5
