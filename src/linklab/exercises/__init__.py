"""Describe a lab item, call a student's answer, judge what came back, and word the result."""

from linklab.exercises.item import Case, Choices, Function, Item, Question, seal
from linklab.exercises.kernel import check

__all__ = ["Case", "Choices", "Function", "Item", "Question", "check", "seal"]
