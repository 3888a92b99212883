"""Measures and the paper's baselines."""
