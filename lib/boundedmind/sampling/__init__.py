"""Probability judgment by a few samples, and their reuse from one question to the next."""

from boundedmind.released import moved_from

__getattr__ = moved_from(__name__)
