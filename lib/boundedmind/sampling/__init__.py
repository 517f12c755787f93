"""Probability judgment by a few samples, and their reuse from one question to the next."""
