"""The paper's three experiments, their analyses, and the accounts of carry-over."""

from boundedmind.released import moved_from

__getattr__ = moved_from(__name__)
