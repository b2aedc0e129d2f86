"""Spreading jobs over executors, and showing their progress."""
