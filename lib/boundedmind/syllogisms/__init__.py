"""Syllogistic reasoning: the task, the Probability Heuristics Model, and its fits."""

from boundedmind.released import moved_from

__getattr__ = moved_from(__name__)
