"""The course's datasets, and the reader for a learner's own prices."""

from linklab.data.datasets import firms, index_prices, loans, ships, stock_prices

__all__ = ["firms", "index_prices", "loans", "ships", "stock_prices"]
