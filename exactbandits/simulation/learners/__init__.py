"""The papers' algorithms, a file each."""
