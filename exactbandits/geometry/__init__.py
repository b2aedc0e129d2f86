"""Subspaces, polyhedra, the ball, norms, distances and sines."""
