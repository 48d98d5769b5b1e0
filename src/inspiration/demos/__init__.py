"""Demonstrations: our format, other formats, recording, and matching them to an environment."""
