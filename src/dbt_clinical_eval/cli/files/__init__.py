"""Reads files, as people save them, into DuckDB tables."""
