"""Attributes that are computed when first read."""

from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251 (type checkers know it to be a property)
else:

    class cached_property:
        """As `functools.cached_property`, without its lock.

        Python 3.11's holds one lock for all instances. Two threads can take that and the lock of `working_precision`
        in opposite orders, and wait for ever. Here both may compute the value, and both get the one stored first.
        """

        def __init__(self, function):
            self._function = function
            self.__doc__ = function.__doc__

        def __set_name__(self, owner, name):
            self._name = name

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._name, self._function(instance))
