"""The ways in which a function can fail a task. The pytest plugin loads this, so it imports nothing."""

# Gravest first. A tolerance can excuse only the last three.
KINDS = ("crash", "hang", "malformed", "status", "nan", "infinite", "sign", "zero", "inaccurate")


class Nonconforming(AssertionError):
    """A function failed a task, in each of the ways listed in `kinds`."""

    def __init__(self, message: str, kinds: tuple[str, ...]) -> None:
        super().__init__(message, kinds)
        self.kinds = kinds

    def __str__(self) -> str:
        return str(self.args[0])
