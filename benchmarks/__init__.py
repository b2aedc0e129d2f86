"""Benchmarks against peers, run side by side on the same seeded inputs."""
