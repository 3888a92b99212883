"""Applying: the saved model, and tags for phrases and reviews."""
