"""Every drill, for any seed: its answer is true, its working adds up, its mistakes are named."""

import math
import re
from random import Random

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from support.notebooks import MODULES as LABS
from support.notebooks import SOURCE, read

from linklab.study.drills.catalogue import MODULES, TOPICS, find_topics
from linklab.study.drills.marking import Reply, mark
from linklab.study.drills.question import ask

every_drill = pytest.mark.parametrize(
    "drill", [drill for topic in TOPICS for drill in topic.drills], ids=lambda drill: drill.__name__
)
seeds = st.integers(min_value=0)
curve, logit, slope = stats.logistic.cdf, stats.logistic.ppf, stats.logistic.pdf


def pinball(y, q, tau):
    return np.maximum(tau * (np.array(y) - q), (tau - 1) * (np.array(y) - q)).mean()


def poisson_slope(_0, old, old_years, _1, new, new_years):
    model = sm.Poisson(
        [old, 0, new, 0],
        np.c_[[1] * 4, [0, 0, 1, 1]],
        exposure=np.repeat([old_years, new_years], 2) / 2,
    )
    return model.fit(disp=False).params[1]


# From the numbers that the learner is shown (the prompt's, then the table's columns) to the answer.
ORACLES = {
    "ask_logit": lambda a, b, x: curve(a + b * x),
    "ask_probit": lambda a, b, x, zs, ps: np.interp(
        a + b * x, np.r_[-zs[::-1], zs], np.r_[1 - ps[::-1], ps]
    ),
    "ask_odds_factor": lambda b, k: math.exp(b) ** k,
    "ask_new_probability": lambda p, b: curve(logit(p) + b),
    "ask_slope": lambda b, p: b * slope(logit(p)),
    "ask_average_slope": lambda a, b, *x: b * slope(a + b * np.array(x)).mean(),
    "ask_likelihood": lambda *n: stats.bernoulli.logpmf(n[3:], n[:3]).sum(),
    "ask_null_likelihood": lambda n, k: -n * stats.entropy([k, n - k]),
    "ask_mcfadden": lambda ll, null: (null - ll) / null,
    "ask_lining_up": lambda _, r: (r[1:][r[:-1] < 0] > 0).mean(),
    "ask_tomorrow": lambda a, b, r: curve(a + b * r),
    "ask_edge": lambda cut, p, y: (1 - 2 * y[p <= cut]).sum() / len(y),
    "ask_unit_step": lambda p, b: curve(logit(p) + b) - p,
    "ask_relative_risk": lambda p, b: 1 / (p + (1 - p) * math.exp(-b)),
    "ask_ranking": lambda *p: stats.mannwhitneyu(p[:3], p[3:]).statistic / 12,
    "ask_calibration": lambda low, high, p, y: y[(low < p) & (p < high)].mean(),
    "ask_cut_off": lambda alarm, miss: optimize.brentq(lambda p: p * miss - (1 - p) * alarm, 0, 1),
    "ask_count": lambda a, b, x, years: math.exp(a + b * x + math.log(years)),
    "ask_rate_slope": poisson_slope,
    "ask_pearson": lambda k, y, mu: np.linalg.norm((y - mu) / np.sqrt(mu)) ** 2 / (len(y) - k),
    "ask_wider_error": lambda se, phi: (phi * se**2) ** 0.5,
    "ask_loss": lambda q, tau, *y: pinball(y, q, tau),
    "ask_best_constant": lambda *n: min(n[:-1], key=lambda q: pinball(n[:-1], q, n[-1])),
    "ask_fitted_quantile": lambda _tau, a, b, x, _percent: a + b * x,
    "ask_breaches": lambda _, q, r: (r < q).mean(),
}


def numbers_in(text):
    return [float(n) for n in re.findall(r"-?[0-9]+(?:\.[0-9]+)?", text.replace("−", "-"))]


def evaluate(arithmetic):
    python = arithmetic.translate(str.maketrans({"−": "-", "×": "*", "²": "**2", "√": "sqrt"}))
    python = re.sub(r"e\^\{(.*?)\}", r"exp(\1)", python)
    return eval(python, {"exp": math.exp, "ln": math.log, "sqrt": math.sqrt, "Φ": stats.norm.cdf})


@every_drill
@settings(max_examples=25)
@given(seeds)
def test_the_answer_follows_from_what_is_shown(drill, seed):
    problem = ask(drill, seed).problem
    shown = [*numbers_in(problem.prompt), *map(np.array, problem.table.values())]
    assert problem.answer == pytest.approx(ORACLES[drill.__name__](*shown), abs=1e-6)


@every_drill
@settings(max_examples=50)
@given(seeds)
def test_the_working_adds_up_and_is_accepted(drill, seed):
    question = ask(drill, seed)
    for line in question.working:
        if step := re.search(r": ([^:]+) = (\S+)$", line):
            assert evaluate(step[1]) == pytest.approx(evaluate(step[2]), rel=0.007, abs=1e-4), line
    last = question.working[-1].split()[-1]
    answer = question.problem.answer
    percent = answer if question.problem.in_percent else 100 * answer
    for typed in (last, f"{answer:.2g}", f"{answer:.6f}".replace(".", ","), f"{percent:.3g} %"):
        assert mark(question, typed).verdict == "right", typed


@every_drill
@settings(max_examples=50)
@given(seeds, st.sampled_from([2, 3]))
@example(seed=1059214, decimals=2)  # A rate of 0.475, which may be rounded either way.
def test_steps_rounded_on_the_way_are_accepted(drill, seed, decimals):
    class Pencil:
        def note(self, sentence):
            pass

        def step(self, label, arithmetic, value):
            return round(value, decimals) if abs(value) >= 0.1 else float(f"{value:.2g}")

        def result(self, label, arithmetic, value):
            return value

    tries = []

    def watched(random, working):
        tries.append(random.getstate())
        return drill(random, working)

    question = ask(watched, seed)
    same_numbers = Random()
    same_numbers.setstate(tries[-1])
    by_hand = drill(same_numbers, Pencil()).answer
    assert mark(question, f"{by_hand:.4g}").verdict == "right"


@every_drill
@settings(max_examples=50)
@given(seeds)
def test_each_mistake_is_rejected_and_named(drill, seed):
    question = ask(drill, seed)
    assert len(question.problem.mistakes) >= 2
    for words, value in question.problem.mistakes.items():
        for typed in (f"{value:.3g}", f"{value:.6f}"):
            assert mark(question, typed) == Reply("wrong", words), typed
    assert mark(question, f"{question.problem.answer * 1.12:.6f}").verdict == "wrong"


@every_drill
def test_the_numbers_are_fresh(drill):
    assert len({repr(ask(drill, seed).problem) for seed in range(30)}) >= 15


@pytest.mark.parametrize("module", LABS)
def test_every_item_that_computes_has_drills(module):
    computing = [
        cell.metadata.nbgrader.grade_id
        for cell in read(SOURCE / module / "lab.ipynb").cells
        if cell.metadata.get("nbgrader", {}).get("grade") and "Function(" in cell.source
    ]
    assert [topic.name for topic in MODULES[module]] == computing


def test_topics_are_found_by_name():
    assert [topic.name for topic in find_topics("Odds ratio")] == ["odds_ratio"]
    assert find_topics(None) == find_topics("01_logit_probit") + find_topics(
        "02_generalised_models"
    )
    with pytest.raises(ValueError, match=r"No drills are called 'odd'.*odds_ratio"):
        find_topics("odd")
