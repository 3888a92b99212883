"""Constrained information-theoretic co-clustering."""
