"""Bytes in any format to one review record."""
