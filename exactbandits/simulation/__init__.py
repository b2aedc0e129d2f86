"""Seeded, exact runs of the papers' algorithms."""
