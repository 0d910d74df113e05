"""Functions that turn benchmark results into Markdown, for tables.py."""
