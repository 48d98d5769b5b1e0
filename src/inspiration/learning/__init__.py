"""Rollouts, returns, networks, learners and the classifier's rewards."""
