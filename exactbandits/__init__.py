"""Two bandit papers, computable exactly."""
