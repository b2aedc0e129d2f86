"""Kosoy's imprecise bandits: their parameters, regret bounds and named families."""
