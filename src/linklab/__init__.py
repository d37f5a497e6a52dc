"""linklab: logit, probit, Poisson and quantile regression, taught in Jupyter."""

import lazy_loader

# The names are listed in `__init__.pyi`. Each loads on first use, so that a check
# does not wait for pandas, nor the grader for matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
