"""Clauses, segmentation, phrase rules and domains."""
