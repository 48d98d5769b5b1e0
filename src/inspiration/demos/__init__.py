"""Demonstrations: the file format and recording."""
