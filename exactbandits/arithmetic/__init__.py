"""Exact numbers and matrices, proven bounds on reals, errors and limits."""
