"""Merging into a roundabout among aggressive and courteous drivers. See docs/tasks.md."""
