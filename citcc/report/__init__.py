"""The HTML page and exports."""
