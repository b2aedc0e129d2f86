"""The one reader of input numbers, and their way back to text."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Real as FloatLike
from typing import Any, SupportsFloat, TypeAlias

from flint import fmpz

from exactbandits.arithmetic.errors import BadInput, ExactBanditsError, located, require_within

MAX_EXPONENT = 100_000
MAX_DIGITS = 1_000_000

Number: TypeAlias = int | float | str | Fraction | Decimal | SupportsFloat
Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
VectorLike: TypeAlias = Iterable[Number]
MatrixLike: TypeAlias = Iterable[VectorLike]

_WRITTEN = re.compile(
    r"(?P<sign>[-+−]?)(?=\.?[0-9])(?P<whole>[0-9]*+)(?:\.(?P<places>[0-9]*+))?"
    r"(?:[eE](?P<exponent_sign>[-+−]?)(?P<exponent>[0-9]++))?"
    r"(?:\s*+/\s*+(?P<divisor>[0-9]++))?\s*+(?P<percent>%)?"
)


def rational(value: Number) -> Fraction:
    """Read a number exactly. A float means its shortest decimal.

    >>> [str(rational(x)) for x in (0.1, "1/3", "1e-3", "12.5%", 7)]
    ['1/10', '1/3', '1/1000', '1/8', '7']
    """
    # A Fraction made of numpy integers overflows silently, so it is rebuilt below.
    if type(value) is Fraction and type(value._numerator) is type(value._denominator) is int:  # type: ignore[attr-defined]
        return value
    if type(value) is int:
        return lowest_terms(value, 1)
    if isinstance(value, str):
        return _parse(value)
    if not isinstance(value, bool):
        exact: Any = getattr(value, "rational", value)
        if hasattr(exact, "denominator"):
            return Fraction(int(exact.numerator), int(exact.denominator))
        if isinstance(value, FloatLike | Decimal) or getattr(value, "is_Float", False):
            return _parse(str(value))
    raise BadInput(f"{quoted(value)} is not a rational number")


def is_written_number(text: str) -> bool:
    """Tell whether `text` is spelled as a number, whatever its size."""
    return _WRITTEN.fullmatch(text.strip()) is not None


def _parse(text: str) -> Fraction:
    require_within("the length of a number", len(text), MAX_DIGITS)
    parts = _WRITTEN.fullmatch(text.strip())
    if parts is None:
        raise BadInput(f"{quoted(text)} is not a finite number such as 2, 0.25, 1/3, 1e-9 or 50%")
    sign, whole, places, exponent_sign, exponent, divisor, percent = parts.groups("")
    shift = -len(places) - 2 * len(percent)
    if exponent:
        size = _integer(exponent)
        require_within(f"the exponent of {quoted(text)}", size, MAX_EXPONENT)
        shift += size if exponent_sign in ("", "+") else -size
    numerator = _integer(whole + places) * (1 if sign in ("", "+") else -1)
    denominator = _integer(divisor) if divisor else 1
    if denominator == 0:
        raise BadInput(f"{quoted(text)} divides by zero")
    if shift >= 0:
        return Fraction(numerator * 10**shift, denominator)
    return Fraction(numerator, denominator * 10**-shift)


def _integer(digits: str) -> int:
    # Python's own conversion is quadratic, and refuses long numbers.
    return int(digits) if len(digits) < 600 else int(fmpz(digits))


def lowest_terms(numerator: int, denominator: int) -> Fraction:
    """Make a Fraction of coprime integers, the denominator positive, without paying for their gcd again."""
    result = object.__new__(Fraction)
    result._numerator, result._denominator = numerator, denominator  # type: ignore[attr-defined]
    return result


def rational_text(value: Fraction | int) -> str:
    """Spell a rational as "3/4" or "2", however long it is."""
    numerator = str(fmpz(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{fmpz(value.denominator)}"


class _Quoting(reprlib.Repr):
    def repr_int(self, x: object, level: int) -> str:
        text = rational_text(x) if isinstance(x, Fraction | int) else str(x)
        return text if len(text) <= 60 else f"{text[:20]}...{text[-20:]} ({len(text):,} characters)"

    repr_Fraction = repr_Real = repr_int


def quoted(value: object) -> str:
    """Spell any input for an error message, briefly. Python's own `repr` refuses an integer of over 4,300 digits.

    >>> quoted([Fraction(1, 2), "a"]), quoted(10**5000)
    ("[1/2, 'a']", '10000000000000000000...00000000000000000000 (5,001 characters)')
    """
    return _Quoting().repr(value)


def listed(values: Any, name: str) -> list[Any] | tuple[Any, ...]:
    """Return the items of a list, array, DataFrame, sympy matrix or iterator, refusing text and unordered sets."""
    if isinstance(values, list | tuple):
        return values
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if getattr(values, "is_Matrix", False) or getattr(getattr(values, "dtype", None), "char", "") in ("d", "l"):
        values = values.tolist()
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping | Set):
        raise BadInput(f"{name} must be a list, not {quoted(values)}")
    return list(values)


def vector(values: VectorLike, name: str = "the vector", length: int | None = None) -> Vector:
    """Read a list of numbers. Errors name `name` and the entry."""
    entries = listed(list(values) if getattr(values, "is_Matrix", False) else values, name)
    if length is not None and len(entries) != length:
        raise BadInput(f"{name} has {len(entries)} entries, but {length} are needed")
    read: list[Fraction] = []
    try:
        read.extend(map(rational, entries))
    except ExactBanditsError:
        with located(f"{name}, entry {len(read)}"):
            raise
    return tuple(read)


def matrix(rows: MatrixLike, name: str = "the matrix", columns: int | None = None) -> Matrix:
    """Read a list of equally long rows. There may be none."""
    read = []
    for i, row in enumerate(listed(rows, name)):
        read.append(vector(row, f"{name}, row {i}", columns))
        columns = len(read[0])
    return tuple(read)


def whole_number(value: Number, name: str, minimum: int = 0) -> int:
    """Read an integer of at least `minimum`, in any spelling: "1e12" is one."""
    with located(name):
        number = rational(value)
    if number.denominator != 1 or number < minimum:
        raise BadInput(f"{name} must be a whole number of at least {minimum}, not {quoted(number)}")
    return number.numerator


def index(value: Number, name: str, count: int) -> int:
    """Read a position in a list of `count` things."""
    position = whole_number(value, name)
    if position >= count:
        raise BadInput(f"{name} is {quoted(position)}, but there are only {count}, counted from 0")
    return position
