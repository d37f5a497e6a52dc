"""The questions: each function draws its numbers, works them through, and lists the slips."""
