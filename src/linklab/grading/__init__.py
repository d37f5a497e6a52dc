"""Grade submissions for nbgrader: rebuild each, run it confined, judge it outside."""
