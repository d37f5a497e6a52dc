"""Right and mistaken answers to both labs, as source that needs only a lab's set-up cell."""

RIGHT: dict[str, list[str]] = {}
#: Each mistake comes with a phrase from the message that should name it.
MISTAKES: dict[str, list[tuple[str, str]]] = {}


def _answers(signature, *, right, mistakes, given=""):
    """Record a function's answers. Each follows the `given` lines, and returns its last line."""

    def source(body):
        *steps, result = [*given.splitlines(), *body.splitlines()]
        return "\n    ".join([f"def {signature}:", *steps, f"return {result}"]) + "\n"

    name = signature.partition("(")[0]
    RIGHT[name] = [source(body) for body in right]
    MISTAKES[name] = [(source(body), phrase) for body, phrase in mistakes.items()]


def _choices(name, right, mistakes):
    """Record a set of choices. Each mistake changes one of them."""
    shouted = {label.upper(): f" {option.upper()} " for label, option in reversed(right.items())}
    _answers(
        f"{name}()",
        right=[repr(right), repr(shouted), f"pd.Series({right})", repr(list(right.values()))],
        mistakes={repr(right | {label: option}): phrase for label, option, phrase in mistakes},
    )


# Lab 1

_answers(
    "logit_probability(z)",
    right=[
        "1 / (1 + math.e**-z)",
        "np.array(np.exp(z) / (1 + np.exp(z)))",
        "stats.logistic.cdf(z)",
        "[(1 + math.tanh(z / 2)) / 2]",
    ],
    mistakes={
        "1 / (1 + np.exp(z))": "sign of z is reversed",
        "np.exp(z)": "the odds, not the probability",
        "stats.norm.cdf(z)": "the probit's probability",
        "stats.logistic.pdf(z)": "slope of the logistic curve",
        "1 / 1 + np.exp(-z)": "brackets are missing",
        "1 / (1 - np.exp(-z))": "subtracted from 1",
        "1 / (1 + 10**-z)": "power of 10",
    },
)
_answers(
    "probit_probability(z)",
    right=[
        "(1 + math.erf(z / math.sqrt(2))) / 2",
        "np.array(stats.norm.sf(-z))",
        "from statistics import NormalDist\nNormalDist().cdf(z)",
        "from scipy import integrate\nintegrate.quad(stats.norm.pdf, -np.inf, z)[0]",
    ],
    mistakes={
        "stats.norm.cdf(-z)": "area to the right",
        "stats.norm.pdf(z)": "the density",
        "1 / (1 + np.exp(-z))": "the logit's probability",
        "1 / (1 + np.exp(-1.6 * z))": "only approximates",
        "stats.norm.cdf(z / 1.6)": "divided by 1.6",
        "(1 + math.erf(z)) / 2": "error function",
    },
)
_answers(
    "odds_ratio(beta, units=1)",
    right=["math.exp(beta) ** units", "np.exp([beta * units])", "(math.e ** (units * beta),)"],
    mistakes={
        "beta * units": "change in the log-odds",
        "1 + beta * units": "1 + β",
        "np.exp(-beta * units)": "upside down",
        "units * np.exp(beta)": "Steps compound",
        "np.exp(beta * units) - 1": "proportional change",
        "np.exp(beta)": "`units` is ignored",
        "np.exp(beta + units)": "added to β",
        "1 / (1 + np.exp(-beta * units))": "is a probability",
    },
)
_answers(
    "shifted_probability(p, beta)",
    right=[
        "1 / (1 + math.exp(-math.log(p / (1 - p)) - beta))",
        "np.array(p * np.exp(beta) / (1 - p + p * np.exp(beta)))",
        "stats.logistic.cdf(stats.logistic.ppf(p) + beta)",
    ],
    mistakes={
        "p * np.exp(beta)": "probability was multiplied",
        "p + beta": "added to the probability",
        "p / (1 - p) * np.exp(beta)": "the new odds",
        "p + p * (1 - p) * beta": "the tangent",
        "stats.logistic.cdf(stats.logistic.ppf(p) - beta)": "one unit earlier",
        "stats.logistic.cdf(stats.logistic.ppf(p) + beta) - p": "change in the probability",
        "stats.logistic.cdf(p + beta)": "used as if it were a score",
    },
)
_answers(
    "marginal_effect(p, beta)",
    right=[
        "beta * (p - p**2)",
        "np.array(beta * stats.logistic.pdf(stats.logistic.ppf(p)))",
        "z, curve = math.log(p / (1 - p)), stats.logistic.cdf\n"
        "(curve(z + beta * 1e-5) - curve(z - beta * 1e-5)) / 2e-5",
    ],
    mistakes={
        "beta": "β itself",
        "p * beta": "factor 1 − p is missing",
        "(1 - p) * beta": "factor p is missing",
        "p * (1 - p)": "β is missing",
        "abs(p * (1 - p) * beta)": "sign is lost",
        "beta / 4": "β/4",
        "stats.logistic.cdf(stats.logistic.ppf(p) + beta) - p": "a whole unit",
    },
)
_answers(
    "average_marginal_effect(alpha, beta, x)",
    right=[
        "beta * stats.logistic.pdf(alpha + beta * x).mean()",
        "total = 0\nfor value in x:\n    odds = math.exp(alpha + beta * value)\n"
        "    total += beta * odds / (1 + odds) ** 2\ntotal / len(x)",
        "pd.Series(x).map(lambda v: beta / 4 / math.cosh((alpha + beta * v) / 2) ** 2).mean()",
    ],
    mistakes={
        "beta * stats.logistic.pdf(alpha + beta * x.mean())": "effect at the mean",
        "p = stats.logistic.cdf(alpha + beta * x).mean()\np * (1 - p) * beta": "averaged first",
        "beta * stats.logistic.pdf(alpha + beta * x).sum()": "sum of the effects",
        "beta * stats.logistic.pdf(alpha + beta * x)": "one effect for each",
        "stats.logistic.pdf(alpha + beta * x).mean()": "β is missing",
        "abs(beta) * stats.logistic.pdf(alpha + beta * x).mean()": "sign is lost",
        "beta * stats.logistic.pdf(beta * x).mean()": "α is missing",
        "beta / 4": "β/4",
    },
)
_answers(
    "log_likelihood(y, p)",
    right=[
        "sum(math.log(b if a else 1 - b) for a, b in zip(y, p))",
        "np.array(np.log(np.where(y == 1, p, 1 - p).prod()))",
        "stats.bernoulli.logpmf(y, p).sum()",
        "pd.Series(p).where(y == 1, 1 - p).map(math.log).sum()",
    ],
    mistakes={
        "np.log(p).sum()": "whatever happened",
        "(y * np.log(p)).sum()": "Only the ones",
        "stats.bernoulli.logpmf(1 - y, p).sum()": "are swapped",
        "stats.bernoulli.pmf(y, p).sum()": "without taking logarithms",
        "stats.bernoulli.pmf(y, p).prod()": "the likelihood itself",
        "np.log10(stats.bernoulli.pmf(y, p)).sum()": "base 10",
        "-stats.bernoulli.logpmf(y, p).sum()": "sign is reversed",
        "stats.bernoulli.logpmf(y, p).mean()": "the average",
        "-2 * stats.bernoulli.logpmf(y, p).sum()": "the deviance",
        "stats.bernoulli.logpmf(y, p)": "one term for each",
    },
)
_answers(
    "null_log_likelihood(y)",
    right=[
        "ones, n = int(sum(y)), len(y)\n"
        "ones * math.log(ones / n) + (n - ones) * math.log(1 - ones / n)",
        "-len(y) * stats.entropy(pd.Series(y).value_counts())",
        "sm.Logit(y, np.ones(len(y))).fit().llf",
    ],
    mistakes={
        "len(y) * np.log(0.5)": "coin flip",
        "stats.bernoulli.logpmf(y, y.mean()).mean()": "one observation's share",
        "-stats.bernoulli.logpmf(y, y.mean()).sum()": "sign is reversed",
        "y.sum() * np.log(y.mean())": "Only the ones",
        "len(y) * np.log(y.mean())": "whatever happened",
        "stats.bernoulli.logpmf(y, 1 - y.mean()).sum()": "are swapped",
        "np.log10(stats.bernoulli.pmf(y, y.mean())).sum()": "base 10",
    },
)
_answers(
    "pseudo_r2(ll, ll_null)",
    right=[
        "(ll_null - ll) / ll_null",
        "np.array((ll - ll_null) / abs(ll_null))",
        "pd.Series([ll_null, ll]).pct_change().dropna() * -1",
    ],
    mistakes={
        "ll / ll_null": "that remains",
        "1 - ll_null / ll": "upside down",
        "ll - ll_null": "gain in log-likelihood",
        "ll / ll_null - 1": "sign is reversed",
        "(ll_null - ll) / ll": "divided by the model's",
        "2 * (ll - ll_null)": "likelihood-ratio statistic",
        "(1 - ll) / ll_null": "division comes first",
    },
)
_choices(
    "vocabulary",
    {
        "target": "log-likelihood",
        "curve": "probit",
        "comparison": "pseudo R-squared",
        "factor": "odds ratio",
        "sensitivity": "marginal effect",
    },
    [
        ("target", "pseudo R-squared", "Not `pseudo R-squared`"),
        ("target", "log-odds", "Not `log-odds`"),
        ("curve", "logit", "Not `logit`"),
        ("curve", "log-likelihood", "From a score to a probability"),
        ("comparison", "p-value", "Maximum likelihood"),
        ("factor", "marginal effect", "Reading a coefficient"),
        ("factor", "probit", "Not `probit`"),
        ("sensitivity", "odds ratio", "Not `odds ratio`"),
    ],
)

_LOGIT = "sm.Logit({}, sm.add_constant({})).fit().params".format
_DAYS = "days = pd.DataFrame({{'r': returns}})\ndays['up'] = {}\n".format
_answers(
    "fit_direction(returns)",
    right=[
        _LOGIT("returns[1:] > 0", "returns[:-1]"),
        _DAYS("(days.r > 0).astype(int)") + "days['lag'] = days.r.shift()\n"
        "smf.glm('up ~ lag', days, family=sm.families.Binomial()).fit().params",
        "from scipy import optimize\nsign = np.where(returns[1:] > 0, 1, -1)\n"
        "loss = lambda b: np.logaddexp(0, -sign * (b[0] + b[1] * returns[:-1])).sum()\n"
        "list(optimize.minimize(loss, [0, 0]).x)",
        "X, b = np.c_[np.ones(len(returns) - 1), returns[:-1]], np.zeros(2)\n"
        "for _ in range(20):\n    p = 1 / (1 + np.exp(-X @ b))\n"
        "    b += np.linalg.solve(X.T * (p * (1 - p)) @ X, X.T @ ((returns[1:] > 0) - p))\n"
        "b[0], b[1]",
    ],
    mistakes={
        _DAYS("(days.r > 0).astype(int)") + "smf.logit('up ~ r', days).fit().params": "look-ahead",
        _LOGIT("returns[1:] > 0", "returns[1:]"): "look-ahead",
        _LOGIT("returns[:-1] > 0", "returns[:-1]"): "look-ahead",
        _LOGIT("returns[:-1] > 0", "returns[1:]"): "the wrong way",
        _LOGIT("pd.Series(returns).shift() > 0", "returns"): "the wrong way",
        _LOGIT("pd.Series(returns).shift(-1) > 0", "returns"): "last day is counted as down",
        _LOGIT("returns[1:] >= 0", "returns[:-1]"): "flat day is counted as up",
        _LOGIT("returns > 0", "np.roll(returns, 1)"): "wraps round",
        _LOGIT("returns > 0", "np.r_[0, returns[:-1]]"): "made-up return of 0",
        _LOGIT("returns[1:] > 0", "returns[:-1] / 100"): "already in per cent",
        "sm.Probit(returns[1:] > 0, sm.add_constant(returns[:-1])).fit().params": "a probit's",
        "np.polyfit(returns[:-1], returns[1:] > 0, 1)[::-1]": "straight line",
        "sm.Logit(returns[1:] > 0, returns[:-1]).fit().params": "no intercept",
        "days = pd.DataFrame({'up': returns[1:] > 0, 'lag': returns[:-1]})\n"
        "smf.glm('up ~ lag', days, family=sm.families.Binomial()).fit().params": "Both signs",
    },
)
_answers(
    "accuracy_edge(y, p)",
    right=[
        "sum((b > 0.5) == a for a, b in zip(y, p)) / len(y) - sum(y) / len(y)",
        "np.array((1 - 2 * y[p <= 0.5]).sum() / y.size)",
        "pd.Series(p).round().eq(y).mean() - pd.Series(y).value_counts(normalize=True).max()",
    ],
    mistakes={
        "np.mean((p > 0.5) == y) - 0.5": "edge over a coin",
        "np.mean((p > 0.5) == y)": "accuracy alone",
        "y.mean() - np.mean((p > 0.5) == y)": "wrong way round",
        "np.sum((p > 0.5) == y) - y.sum()": "number of days",
        "np.mean((p > 0.5) == y) - np.mean(y == 0)": "always saying down",
        "np.mean((p > 0.5) == y) - np.mean(p > 0.5)": "how often the model says up",
        "np.mean((p > 0.5) & (y == 1)) - y.mean()": "Only the right calls of up",
        "abs(np.mean((p > 0.5) == y) - y.mean())": "sign is lost",
    },
)
_answers(
    "verdict()",
    right=["'d'", "' D '", "['(d)']", "{'verdict': 'd'}"],
    mistakes={
        "'a'": "a profit",
        "'b'": "the pseudo R-squared against",
        "'c'": "a coin",
        "'e'": "chance that the slope is zero",
    },
)
