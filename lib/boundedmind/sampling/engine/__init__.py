"""Machinery behind the sampler: compiled chains, and fitting a scene model."""
