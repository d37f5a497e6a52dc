"""A slip in the Python, rather than in the statistics, also gets words that say what to do."""

import pytest

from linklab.exercises.kernel import mark_item

DAYS = "pd.DataFrame({'x': returns[:-1], 'up': returns[1:] > 0})"
FIT = f"smf.logit('up ~ x', {DAYS}.astype({{'up': int}})).fit()"
SLIPS = {
    "logit_probability(z)": {
        "____ / (1 + np.exp(-z))": "blank for you to fill in",
        "1 / (1 + e**-z)": "`np.exp(a)`",
        "1 / (1 + math.e ^ -z)": "`**`, not `^`",
        "1 / (1 + np.exp - z)": "needs its brackets",
        "1 / (1 + np.exp(-score))": "Check the spelling",
        "math.log(-z)": "Only a positive number",
        "print(z)": "printing a value",
        "stats.norm.cdf": "never called",
        "'71%'": "one number and nothing else",
        "z + 1": "by hand",
    },
    "marginal_effect(p, beta)": {
        "p(1 - p) * beta": "Write the `*`",
        "beta / (p / 1 - p)": "Check the brackets",
    },
    "log_likelihood(y, p)": {
        "math.log(p)": "take only one number",
        "np.ln(p)": "`np.log(a)`",
        "p if y == 1 else 1 - p": "`np.where",
    },
    "dispersion(y, mu, n_params)": {"(y - mu) ^ 2": "`**`, not `^`"},
    "observed_rates(y, p, edges)": {
        "y[p > edges[0] & p < edges[1]]": "each condition in brackets",
        "edges[len(edges)]": "Positions start at 0",
    },
    "fit_direction(returns)": {
        "returns.shift(1)": "`pd.Series(a)`",
        "pd.DataFrame({'x': returns, 'up': returns[1:]})": "differ in length",
        f"smf.logit('up ~ x', {DAYS})": "`.astype(int)`",
        f"smf.logit('up ~ lag', {DAYS})": "your table's columns",
        FIT: "the whole fit",
        f"{FIT}.params[0]": "by label",
        f"{FIT}.params['x']": "2 numbers, not 1",
        "sm.Logit(returns > 0, pd.Series(returns).shift())": "missing or infinite",
        "sm.Logit(returns > 0, np.c_[returns, returns]).fit()": "look-ahead",
        "sm.Logit(returns > 0, returns).fit().params": "look-ahead",
        "sm.Probit(returns >= 0, sm.add_constant(returns)).fit().params": "look-ahead",
        "smf.logit('up ~ x', pd.DataFrame({'x': pd.Series(returns)[:-1], "
        "'up': 1 * (pd.Series(returns)[1:] > 0)})).fit().params": "look-ahead",
    },
    "verdict()": {"d": "quotation marks", "print('d')": "printing a value"},
}


@pytest.mark.parametrize(
    ("signature", "slip", "words"),
    [(signature, *pair) for signature, slips in SLIPS.items() for pair in slips.items()],
)
def test_a_slip_is_explained(functions, signature, slip, words):
    loaded, _ = functions[signature.partition("(")[0]]
    assert words in loaded.mark(f"def {signature}:\n    return {slip}").text()


def test_a_restarted_kernel_is_sent_back_to_the_set_up_cell(functions):
    loaded, _ = functions["logit_probability"]
    names = {}
    exec(loaded.answer, names)
    assert mark_item(loaded.item, names).text().count("Run the set-up cell") == 2
