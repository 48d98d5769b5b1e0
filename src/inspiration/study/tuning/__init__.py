"""Searching a learner's settings with Optuna. See docs/tuning.md."""
