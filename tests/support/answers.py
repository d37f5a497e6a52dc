"""Right and mistaken answers to both labs, as source that needs only a lab's set-up cell."""

RIGHT: dict[str, list[str]] = {}
#: Each mistake comes with a phrase from the message that should name it.
MISTAKES: dict[str, list[tuple[str, str]]] = {}


def _answers(signature, *, right, mistakes):
    """Record a function's answers. Each is a body, whose last line is the value to return."""

    def source(body):
        *steps, result = body.splitlines()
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
        "10 ** (beta * units)": "power of 10",
        "np.log(beta * units)": "go the other way",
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
        "beta * stats.logistic.pdf(alpha - beta * x).mean()": "reaches only α",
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
        "np.sum(y * np.log(p) + 1 - y * np.log(1 - p))": "brackets round 1 − y",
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
        "sm.GLM(returns > 0, sm.add_constant(returns), sm.families.Binomial()).fit().params": (
            "look-ahead"
        ),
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

# Lab 2

_NEW_P = "new = stats.logistic.cdf(stats.logistic.ppf(p) + beta)\n"
_answers(
    "exact_change(p, beta)",
    right=[
        _NEW_P + "new - p",
        "p * (1 - p) * math.expm1(beta) / (1 + p * math.expm1(beta))",
        "np.diff(1 / (1 + (1 - p) / p * np.exp([0, -beta])))",
    ],
    mistakes={
        "beta / 4": "β/4",
        "p * (1 - p) * beta": "the tangent",
        _NEW_P + "new": "the new probability itself",
        "np.exp(beta)": "the odds ratio, a factor",
        "p * np.exp(beta) - p": "probability was multiplied",
        _NEW_P + "p - new": "wrong way round",
        _NEW_P + "abs(new - p)": "sign is lost",
        _NEW_P + "new / p - 1": "proportional change",
    },
)
_answers(
    "risk_ratio(p, beta)",
    right=[
        _NEW_P + "new / p",
        "math.exp(beta) / (1 - p + p * math.exp(beta))",
        "np.array(1 / (p + (1 - p) * np.exp(-beta)))",
    ],
    mistakes={
        "np.exp(beta)": "the odds ratio",
        _NEW_P + "new": "the new probability itself",
        _NEW_P + "new - p": "the difference",
        _NEW_P + "p / new": "upside down",
        _NEW_P + "new / p - 1": "proportional change",
        "1 + (1 - p) * beta": "the tangent",
    },
)
_answers(
    "auc(y, p)",
    right=[
        "pairs = [(a, b) for a in p[y == 1] for b in p[y == 0]]\n"
        "sum(1 if a > b else 0.5 if a == b else 0 for a, b in pairs) / len(pairs)",
        "stats.mannwhitneyu(p[y == 1], p[y == 0]).statistic / y.sum() / (1 - y).sum()",
        "(pd.Series(p).rank()[y == 1].mean() - (y.sum() + 1) / 2) / (y == 0).sum()",
        "cuts = [np.inf, *np.unique(p)[::-1]]\n"
        "np.trapezoid(*([np.mean(p[y == k] >= cut) for cut in cuts] for k in (1, 0)))",
    ],
    mistakes={
        "(np.mean(p[y == 1] > 0.5) + np.mean(p[y == 0] <= 0.5)) / 2": "0/1 predictions",
        "(1 - np.sign(p[y == 1, None] - p[y == 0]).mean()) / 2": "1 − AUC",
        "np.mean(p[y == 1, None] > p[y == 0])": "Ties are counted as losses",
        "np.mean(p[y == 1, None] >= p[y == 0])": "Ties are counted as wins",
        "ranks = stats.rankdata(p, method='ordinal')\n"
        "np.mean(ranks[y == 1, None] > ranks[y == 0])": "order of the rows",
        "gaps = p[y == 1, None] - p[y == 0]\nnp.mean(gaps[gaps != 0] > 0)": "left out",
        "stats.mannwhitneyu(p[y == 1], p[y == 0]).statistic": "number of pairs won",
        "np.mean((p > 0.5) == y)": "the accuracy",
    },
)
_BINS = "bins = [(low < p) & (p < high) for low, high in zip(edges, edges[1:])]\n"
_answers(
    "observed_rates(y, p, edges)",
    right=[
        _BINS + "tuple(sum(y[inside]) / sum(inside) for inside in bins)",
        "pd.Series(y).groupby(pd.cut(p, edges)).mean()",
        "stats.binned_statistic(p, y, bins=edges).statistic",
        "np.histogram(p, edges, weights=y)[0] / np.histogram(p, edges)[0]",
    ],
    mistakes={
        _BINS + "[p[inside].mean() for inside in bins]": "means of p",
        _BINS + "[y[inside].sum() for inside in bins]": "counts of ones",
        _BINS + "[y[inside].sum() / len(y) for inside in bins]": "size of the whole sample",
        _BINS + "[y[inside].sum() / y.sum() for inside in bins]": "share of all the ones",
        _BINS + "[inside.mean() for inside in bins]": "how full each bin is",
        _BINS + "[1 - y[inside].mean() for inside in bins]": "shares of zeros",
        _BINS + "[y[inside].mean() for inside in bins[:-1]]": "last bin is missing",
        "[y[p < high].mean() for high in edges[1:]]": "lower edge",
    },
)
_answers(
    "best_threshold(cost_false_alarm, cost_miss)",
    right=[
        "1 / (1 + cost_miss / cost_false_alarm)",
        "stats.logistic.cdf(math.log(cost_false_alarm) - math.log(cost_miss))",
        "from scipy import optimize\n"
        "optimize.brentq(lambda p: p * cost_miss - (1 - p) * cost_false_alarm, 0, 1)",
    ],
    mistakes={
        "0.5": "cost the same",
        "cost_miss / (cost_false_alarm + cost_miss)": "costs are swapped",
        "cost_false_alarm / cost_miss": "break-even odds",
        "cost_miss / cost_false_alarm": "how many false alarms",
        "cost_false_alarm / cost_false_alarm + cost_miss": "brackets are missing",
    },
)
_answers(
    "expected_count(alpha, beta, x, exposure)",
    right=[
        "math.exp(alpha + beta * x + math.log(exposure))",
        "np.array(exposure * np.exp(alpha) * np.exp(beta) ** x)",
        "stats.poisson(math.e ** np.dot([alpha, beta], [1, x])).mean() * exposure",
    ],
    mistakes={
        "np.exp(alpha + beta * x)": "exposure is missing",
        "np.exp(alpha + beta * x + exposure)": "not logged",
        "np.exp(alpha + beta * x) * np.log(exposure)": "logged twice",
        "np.exp(alpha + beta * x) / exposure": "divided by the exposure",
        "np.exp((alpha + beta * x) * exposure)": "multiplies the score",
        "(alpha + beta * x) * exposure": "exponential is missing",
        "alpha + beta * x + np.log(exposure)": "logarithm of the expected count",
    },
)
_POISSON = "sm.GLM({}, sm.add_constant(x), sm.families.Poisson(), {}).fit().params".format
_answers(
    "fit_rate(counts, x, exposure)",
    right=[
        _POISSON("counts", "offset=np.log(exposure)"),
        _POISSON("counts / exposure", "var_weights=exposure"),
        "smf.poisson('n ~ x', pd.DataFrame({'n': counts, 'x': x}), exposure=exposure).fit().params",
        "from scipy import optimize\n"
        "loss = lambda b: -stats.poisson.logpmf(counts, exposure * np.exp(b[0] + b[1] * x)).sum()\n"
        "tuple(optimize.minimize(loss, [0, 0], method='Nelder-Mead').x)",
    ],
    mistakes={
        _POISSON("counts", ""): "exposure is missing",
        _POISSON("counts", "offset=exposure"): "not logged",
        _POISSON("counts", "exposure=np.log(exposure)"): "logged twice",
        _POISSON("counts", "exposure=exposure, offset=np.log(exposure)"): "counted twice",
        _POISSON("counts / exposure", ""): "equal weight",
        "X = sm.add_constant(np.c_[x, np.log(exposure)])\n"
        "sm.Poisson(counts, X).fit().params[:2]": "coefficient of its own",
        "sm.GLM(counts, sm.add_constant(x), offset=np.log(exposure)).fit().params": "straight line",
        "sm.Poisson(counts, x, exposure=exposure).fit().params": "no intercept",
        "np.exp(" + _POISSON("counts", "exposure=exposure") + ")": "rate and the rate ratio",
    },
)
_CHI2 = "chi2 = ((y - mu) ** 2 / mu).sum()\n"
_answers(
    "dispersion(y, mu, n_params)",
    right=[
        "math.fsum((a - b) ** 2 / b for a, b in zip(y, mu)) / (len(y) - n_params)",
        "residuals = (y - mu) / np.sqrt(mu)\nnp.array(residuals @ residuals / (y.size - n_params))",
        "stats.chisquare(y, mu, sum_check=False).statistic / (len(y) - n_params)",
    ],
    mistakes={
        "y.var() / y.mean()": "variance of the counts over their mean",
        "y.var(ddof=1) / y.mean()": "variance of the counts over their mean",
        _CHI2 + "chi2 / len(y)": "χ²/n",
        _CHI2 + "chi2": "χ² itself",
        _CHI2 + "chi2 / (len(y) - n_params - 1)": "includes the intercept",
        _CHI2 + "chi2 / (len(y) - 1)": "n − 1",
        _CHI2 + "chi2 / len(y) - n_params": "brackets are missing",
        _CHI2 + "np.sqrt(chi2 / (len(y) - n_params))": "square root of the dispersion",
        "((y - mu) ** 2).sum() / (len(y) - n_params)": "not scaled",
        "(((y - mu) / mu) ** 2).sum() / (len(y) - n_params)": "square of its mean",
        "sm.families.Poisson().deviance(y, mu) / (len(y) - n_params)": "the deviance",
    },
)
_answers(
    "corrected_se(se, dispersion)",
    right=["se * dispersion**0.5", "np.sqrt([dispersion * se**2])", "(se / dispersion**-0.5,)"],
    mistakes={
        "se * dispersion": "no square root",
        "se / np.sqrt(dispersion)": "was divided",
        "np.sqrt(se * dispersion)": "covers the standard error too",
        "se**2 * dispersion": "corrected variance",
        "np.sqrt(dispersion)": "the factor alone",
        "se": "unchanged",
    },
)
_answers(
    "pinball_loss(y, q, tau)",
    right=[
        "sum(tau * (a - b) if a > b else (1 - tau) * (b - a) for a, b in zip(y, q)) / len(y)",
        "np.array(np.maximum(tau * (y - q), (tau - 1) * (y - q)).mean())",
        "misses = pd.Series(y - q)\n(misses.abs() / 2 + (tau - 0.5) * misses).mean()",
    ],
    mistakes={
        "np.mean((y - q) * (1 - tau - (y < q)))": "τ is reversed",
        "np.mean(abs(y - q))": "unweighted",
        "np.mean(abs(y - q)) / 2": "the median's",
        "np.sum((y - q) * (tau - (y < q)))": "the sum",
        "(y - q) * (tau - (y < q))": "one loss for each",
        "np.mean((y - q) * abs(tau - (y < q)))": "negative losses",
        "np.mean((y - q) ** 2 * abs(tau - (y < q)))": "are squared",
        "np.mean(tau * np.maximum(y - q, 0))": "Only the outcomes above",
        "np.mean((1 - tau) * np.maximum(q - y, 0))": "Only the outcomes below",
    },
)
_QUANTILE = "sm.QuantReg({}, sm.add_constant({})).fit({}).params".format
_MINIMISE = (
    "from scipy import optimize\n"
    "loss = lambda b: np.mean((miss := y - b[0] - b[1] * x) * (tau - (miss < 0)))\n"
    "optimize.minimize(loss, {}).x"
).format
_answers(
    "fit_quantile(y, x, tau)",
    right=[
        _QUANTILE("y", "x", "tau"),
        "from scipy import optimize\nn = len(y)\n"
        "costs = np.r_[0, 0, np.full(n, tau), np.full(n, 1 - tau)]\n"
        "rows = np.c_[np.ones(n), x, np.eye(n), -np.eye(n)]\n"
        "bounds = [(None, None)] * 2 + [(0, None)] * 2 * n\n"
        "list(optimize.linprog(costs, A_eq=rows, b_eq=y, bounds=bounds).x[:2])",
        _MINIMISE("[0, 0], method='Nelder-Mead'"),
        _MINIMISE("np.polyfit(x, y, 1)[::-1], method='Nelder-Mead'"),
    ],
    mistakes={
        _QUANTILE("y", "x", "tau=tau"): "the median",
        _QUANTILE("y", "x", "1 - tau"): "the wrong tail",
        "-" + _QUANTILE("y", "x", "tau"): "Both signs",
        _QUANTILE("-y", "x", "tau"): "turned into losses",
        _QUANTILE("x", "y", "tau"): "are swapped",
        "np.polyfit(x, y, 1)[::-1]": "least squares",
        "sm.QuantReg(y, x).fit(tau).params": "no intercept",
    },
)
_answers(
    "breach_rate(returns, q)",
    right=[
        "len([1 for a, b in zip(returns, q) if a < b]) / len(returns)",
        "np.array(np.count_nonzero(q - returns > 0) / q.size)",
        "pd.Series(returns).lt(q).mean()",
    ],
    mistakes={
        "np.mean(returns > q)": "days above",
        "np.mean(returns < -q)": "sign of q is reversed",
        "np.mean(returns > -q)": "the wrong tail",
        "np.mean(abs(returns) > abs(q))": "Both tails",
        "np.sum(returns < q)": "a count",
        "np.mean(returns < q.mean())": "average forecast",
        "np.mean(returns < 0)": "every losing day",
    },
)
_choices(
    "choose_a_model",
    {
        "margin": "quantile",
        "cards": "logit",
        "settlement": "negative binomial",
        "fund": "linear",
        "fleet": "Poisson with offset",
    },
    [
        ("margin", "linear", "Not `linear`"),
        ("margin", "logit", "Not `logit`"),
        ("cards", "Poisson with offset", "Not `Poisson with offset`"),
        ("settlement", "Poisson", "For `settlement`"),
        ("fund", "quantile", "Not `quantile`"),
        ("fleet", "Poisson", "For `fleet`"),
        ("fleet", "negative binomial", "Not `negative binomial`"),
    ],
)
