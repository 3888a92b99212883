"""Fitting: domain words, polarity, links and tags."""
