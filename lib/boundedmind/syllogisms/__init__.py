"""Syllogistic reasoning: the task, the Probability Heuristics Model, and its fits."""
