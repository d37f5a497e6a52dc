"""What Python's commonest complaints mean to someone who is turning a formula into code."""

import re

# The first match wins, so the particular comes before the general.
_REMEDIES = {
    r"name '_{4,}' is not defined": "Each `____` in a hint is a blank for you to fill in.",
    r"^PatsyError": (
        'Write the formula as `"outcome ~ predictor"`, with the names of your table\'s columns.'
    ),
    r"name '(families|math|np|pd|sm|smf|stats)' is not defined": (
        "Run the set-up cell at the top of the lab. It has to run again after every restart."
    ),
    r"name '(e|exp|ln|log|sqrt)' is not defined|has no attribute 'ln'": (
        "Write `np.exp(a)` for e to the power a, `np.log(a)` for ln a, and `np.sqrt(a)` for √a."
    ),
    r"^NameError": (
        "Check the spelling against the function's arguments and the names that you made. If the "
        "name comes from another cell, run that cell."
    ),
    r"for \^:|bitwise_xor": "Python writes a power as `**`, not `^`: a square is `a ** 2`.",
    r"for [&|]:|bitwise_(and|or)": "Put each condition in brackets: `(a > 0) & (a < 1)`.",
    r"arrays can be converted to Python scalars|cannot convert the series": (
        "The `math` functions take only one number. `np.exp`, `np.log` and `np.sqrt` take an array."
    ),
    r"truth value of an? (array|Series)": (
        "`if`, `and`, `max` and `a < b < c` need single numbers, and this is a whole array. Use "
        "`np.where(condition, a, b)` to choose, and `(…) & (…)` to join two conditions."
    ),
    r"(float|float64|int|ndarray)' object is not callable": (
        "A bracket straight after a number does not multiply. Write the `*`, as in `a * (b + c)`."
    ),
    r"unsupported operand.*'(numpy\.ufunc|builtin_function_or_method|method)'": (
        "A function needs its brackets, as in `np.exp(a)` or `a.mean()`."
    ),
    r"'numpy\.ndarray' object has no attribute '(shift|dropna|iloc|loc|map|groupby)'": (
        "That belongs to pandas, and this is a NumPy array. `pd.Series(a)` turns one into a column."
    ),
    r"^KeyError: -?\d": (
        'pandas looks values up by label. Give the label, as in `fit.params["Intercept"]`, or '
        "ask for a position with `.iloc[0]`."
    ),
    r"^IndexError": "Positions start at 0, so the last of n values is at n − 1.",
    r"must be of the same length|could not be broadcast": (
        "The arrays differ in length. If you cut a value from one, the other must lose one too."
    ),
    r"endog has evaluated": (
        "`endog` is the outcome. Turn its `True` and `False` into 1 and 0 with `.astype(int)`."
    ),
    r"^MissingDataError": "The table has a missing or infinite value, such as `shift` leaves.",
    r"Singular matrix|^PerfectSeparation": (
        "The fit has no single best answer. Does the predictor give the outcome away, as it does "
        "with look-ahead, or appear twice?"
    ),
    r"math domain error|expected a positive input": (
        "Only a positive number has a logarithm. Check the brackets, and what goes inside them."
    ),
    r"^ZeroDivisionError": "Check the brackets: `a / (b - c)` is not `a / b - c`.",
}


def remedy(error: str) -> str:
    """What to do about an error, given as `Name: text`. Empty if it is not a familiar one."""
    return next((words for sign, words in _REMEDIES.items() if re.search(sign, error)), "")
