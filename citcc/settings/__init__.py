"""Validated run settings, one module for each table of the settings file."""
