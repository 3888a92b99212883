"""Constrained information-theoretic co-clustering: counts and links in, labels out."""

from citcc.solver.estimator import CITCC
from citcc.solver.links import Apart, CannotLink, Link, LinkConflict, MustLink, Together

__all__ = ["CITCC", "Apart", "CannotLink", "Link", "LinkConflict", "MustLink", "Together"]
