"""The ways in which a function can fail a task. The pytest plugin loads this, so it imports nothing."""

# Gravest first. A tolerance can excuse only the last three.
KINDS = ("crash", "hang", "malformed", "status", "nan", "infinite", "sign", "zero", "inaccurate")


class Nonconforming(AssertionError):
    """A function failed a task, in each of the ways listed in `kinds`. `test` is the source of a test for one."""

    def __init__(self, message: str, kinds: tuple[str, ...], test: str = "") -> None:
        super().__init__(message, kinds)
        self.kinds, self.test = kinds, test

    def __str__(self) -> str:
        return f"{self.args[0]}\n\n{self.test}".rstrip()
