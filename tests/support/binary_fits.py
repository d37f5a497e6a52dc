"""Logits and probits fitted without statsmodels, to check the lessons that use it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import optimize, stats


def log_likelihood(y, p):
    return stats.bernoulli.logpmf(y, p).sum()


def fitted(y, x, curve=stats.logistic):
    """A logit or probit, found as the root of its likelihood equations."""
    y, design = np.asarray(y), np.column_stack([np.ones(len(y)), x])
    sign = 2 * y - 1

    def gradient(b):
        z = sign * (design @ b)
        return design.T @ (sign * np.exp(curve.logpdf(z) - curve.logcdf(z)))

    b = optimize.root(gradient, np.zeros(design.shape[1]), tol=1e-12).x
    errors = np.sqrt(np.diag(np.linalg.inv(-optimize.approx_fprime(b, gradient))))
    p = curve.cdf(design @ b)
    ll, z = log_likelihood(y, p), b[1] / errors[1]
    return SimpleNamespace(
        b=b, alpha=b[0], beta=b[1], error=errors[1], z=z, p_value=2 * stats.norm.sf(abs(z)),
        interval=stats.norm.interval(0.95, b[1], errors[1]),
        ll=ll, r2=1 - ll / log_likelihood(y, y.mean()), right=np.sum((p > 0.5) == y),
        effect=b[1] * curve.pdf(design @ b).mean(),
        effect_at_mean=b[1] * curve.pdf(design.mean(axis=0) @ b),
        at=lambda x: curve.cdf(b[0] + b[1] * x),
    )  # fmt: skip


def market(prices):
    """Whether each day closed up, and the return of the day before."""
    closes = prices.to_numpy()
    up, lag = closes[2:] > closes[1:-1], 100 * (closes[1:-1] / closes[:-2] - 1)
    return pd.DataFrame({"up": up.astype(int), "lag": lag}, prices.index[2:])
