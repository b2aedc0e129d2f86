"""Exact linear programs, with their proofs."""
