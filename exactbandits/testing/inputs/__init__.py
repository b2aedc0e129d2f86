"""Families of hard arguments for the tasks, each exactly representable in a given float format."""
