"""Table schemas, the manifest and the run folder."""
