"""Hypothesis strategies for valid instances, degenerate ones included."""
