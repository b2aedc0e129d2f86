"""The inputs of the test vectors. They are published, so they never change: new ones need a new version."""

from exactbandits.testing.signatures import Arguments

VERSION = 1

_LEAST = 5e-324
_THIRD = 1 - 2 / 3  # 1 − x is exact for x between 1/2 and 1
_BITS = 20, 30, 40, 52


def _coin(heads: float) -> tuple[float, float]:
    return 1 - heads, heads


def _gap(bits: int) -> float:
    return 1 / (1 << bits)


_PAIRS: dict[str, Arguments] = {
    "ordinary": ((0.125, 0.375, 0.5), (0.25, 0.625, 0.125)),
    "equal": (_coin(0.7), _coin(0.7)),
    "shared zero": ((0.5, 0.0, 0.5), (0.25, 0.0, 0.75)),
    "zero in p": ((1.0, 0.0), _coin(0.8)),
    "zero in q": ((0.5, 0.5), (1.0, 0.0)),
    "disjoint": ((1.0, 0.0), (0.0, 1.0)),
    "0.6 against 0.599999999": ((0.4, 0.6), (0.400000001, 0.599999999)),
    "0.7 against 0.699999999": ((0.3, 0.7), (0.300000001, 0.699999999)),
    **{f"2^-{bits} apart": (_coin(2 / 3), _coin(2 / 3 + _gap(bits))) for bits in _BITS},
    "nearly certain": (_coin(1 - _gap(50)), _coin(1 - _gap(45))),
    "least subnormal beside a zero": ((0.5, 0.5, 0.0), (0.25, 0.75, _LEAST)),
    "ratio past the largest float": ((0.5, 0.5), (1.0, 16 * _LEAST)),
    "ratio below the least float": ((0.25, 0.75, _LEAST), (0.125, 0.125, 0.75)),
}

_POLICIES: dict[str, Arguments] = {
    "Z channel": (((1.0, 0.0), (0.5, 0.5)),),
    "one policy": (((0.25, 0.75),),),
    "disjoint": (((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)),),
    "ordinary": (((0.625, 0.25, 0.125), (0.125, 0.5, 0.375), (0.25, 0.125, 0.625)),),
    "mixture and unplayed arm": (((0.75, 0.25, 0.0), (0.125, 0.875, 0.0), (0.5, 0.5, 0.0)),),
    **{f"2^-{bits} apart": ((_coin(2 / 3), _coin(2 / 3 + _gap(bits))),) for bits in _BITS},
    "subnormal": (((0.5, 0.5, 0.0), (0.25, 0.75, _LEAST)),),
}

_PROGRAMS: dict[str, Arguments] = {
    "ordinary": ((-1.0, -2.0), ((3.0, 1.0), (1.0, 7.0)), (2.0, 5.0), (), ()),
    "no rows": ((1.0, -1.0), (), (), (), ()),
    "degenerate": ((-1.0, -2.0), ((1.0, 1.0), (1.0, 3.0), (2.0, 4.0)), (1.0, 2.0, 3.0), (), ()),
    "repeated equation": ((1.0, 2.0), (), (), ((1.0, -2.0), (2.0, -4.0)), (0.25, 0.5)),
    "two equations off the simplex": ((2.0, 0.0, 2.0), (), (), ((-2.0, 1.0, 2.0), (3.0, -2.0, -1.0)), (2.0, 2.0)),
    **{
        f"infeasible by 2^-{bits}": ((1.0, 2.0), ((1.0, 0.0), (-1.0, 0.0)), (0.5, -0.5 - _gap(bits)), (), ())
        for bits in _BITS
    },
    "feasible by 2^-40": ((1.0, 2.0), ((1.0, 0.0), (-1.0, 0.0)), (0.5, -0.5 + _gap(40)), (), ()),
    "row of 1e-9": ((1.0, 0.0), ((-1e-9, 1e-9),), (0.0,), ((1.0, 1.0),), (1.0,)),
    "row of 1e16": ((1.0, 0.0), ((-1e16, 1e16),), (0.0,), ((1.0, 1.0),), (1.0,)),
    "right side of 1e21": ((-1.0, 0.0), ((1.0, 1.0),), (1e21,), (), ()),
    "cost of -1e-12": ((-1e-12, 0.0), ((0.0, 1.0),), (1.0,), (), ()),
}

_OCTAHEDRON = tuple((x, y, z) for x in (1.0, -1.0) for y in (1.0, -1.0) for z in (1.0, -1.0))
_SQUARE = (1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)
_PLANE = (1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (0.0, 0.0)
_TWO_KINDS = (1.0, 0.0), (0.0, 1.0), (0.0, 1.0), (0.0, 1.0)
_MIXED = (0.25, 0.75), (0.75, 0.25), (0.5, 0.5)

FROZEN: dict[str, dict[str, Arguments]] = {
    **dict.fromkeys(["kl", "jensen_shannon", "jensen_shannon_distance", "hellinger", "total_variation"], _PAIRS),
    "entropy": {
        "ordinary": ((0.125, 0.375, 0.5),),
        "thirds": (_coin(2 / 3),),
        "certain": ((0.0, 1.0),),
        "zero": ((0.5, 0.0, 0.5),),
        **{f"2^-{bits} from certain": (_coin(1 - _gap(bits)),) for bits in _BITS},
        "subnormal": ((0.5, 0.5, _LEAST),),
    },
    "capacity": _POLICIES,
    "policy_indices": _POLICIES,
    "linear_program": _PROGRAMS,
    "lower_prevision": _PROGRAMS,
    "game_value": {
        "ordinary": (((2.0, -1.0), (-1.0, 1.0)),),
        "saddle point": (((1.0, 2.0), (0.0, 3.0)),),
        "fair": (((0.0, 1.0, -2.0), (-1.0, 0.0, 3.0), (2.0, -3.0, 0.0)),),
        "degenerate": (((2.0, 2.0, -3.0), (-1.0, 2.0, -1.0), (1.0, -2.0, 0.0)),),
        "nearly fair": (((1.0 + _gap(40), -1.0), (-1.0, 1.0)),),
        "tiny": (((2e-10, -1e-10), (-1e-10, 1e-10)),),
        "huge": (((2e16, -1e16), (-1e16, 1e16)),),
    },
    "vertices": {
        "triangle": (((-1.0, 0.0), (0.0, -1.0), (3.0, 7.0)), (1.0, 1.0, 1.0)),
        "octahedron": (_OCTAHEDRON, (1.0,) * 8),
        "octahedron with a face moved by 2^-40": (_OCTAHEDRON, (1.0 - _gap(40), *(1.0,) * 7)),
        "square with a touching cut": ((*_SQUARE, (1.0, 1.0)), (1.0, 1.0, 1.0, 1.0, 2.0)),
        "square with a cut of 2^-50": ((*_SQUARE, (1.0, 1.0)), (1.0, 1.0, 1.0, 1.0, 2.0 - _gap(50))),
        "needle": (_SQUARE, (1e-10, 1e-10, 1e10, 1e10)),
    },
    "principal_angles": {
        "lines": (((1.0,), (2.0,), (2.0,)), ((3.0,), (0.0,), (4.0,))),
        "equal": (_PLANE, ((1.0, 1.0), (1.0, -1.0), (0.0, 0.0), (0.0, 0.0))),
        "orthogonal": (_PLANE, _PLANE[::-1]),
        "1e-9 beside large": (_PLANE, ((1.0, 0.0), (0.0, 1.0), (1e-9, 0.0), (0.0, 2.0))),
        "two tiny": (_PLANE, ((1.0, 0.0), (0.0, 1.0), (1e-9, 0.0), (0.0, 1e-12))),
        "tiny beside nearly right": (_PLANE, ((1.0, 0.0), (0.0, 1e-9), (1e-9, 0.0), (0.0, 1.0))),
    },
    "exponential_weights": {
        "ordinary": (((1.0, 0.0, 0.5), (0.25, 0.75, 0.0)), 0.5),
        "rate 0": (((1.0, 0.0, 0.5),), 0.0),
        "all overflow": (((-1000.0, -1001.0),), 1.0),
        "all underflow": (((1000.0, 1001.0),), 1.0),
        "subnormal probability": (((0.0, 740.0),), 1.0),
        "large rate": (((1.0, 1.0 + _gap(40)),), 1e12),
    },
    "exp3_replay": {
        "no rounds": (3, 0.25, ()),
        "ordinary": (3, 0.1, ((0, 1.0, 2), (2, 0.5, 1), (1, 0.0, 1))),
        "overflow": (2, 0.5, ((0, 1.0, 3000),)),
        "overflow and recovery": (2, 0.5, ((0, 1.0, 3000), (1, 1.0, 1001))),
    },
    "exp4_estimate": {
        "ordinary": (_MIXED, (0.125, 0.375, 0.5), 0, 0.75),
        "shared arm": (_TWO_KINDS, (0.25, 0.25, 0.25, 0.25), 1, 0.5),
        "unlikely arm": (_TWO_KINDS[:2], (_gap(52), 1 - _gap(52)), 0, 1.0),
        "nearly equal": ((_coin(2 / 3), _coin(2 / 3 + _gap(40))), (_THIRD, 2 / 3), 0, 1.0),
    },
    "exp4_replay": {
        "ordinary": (_MIXED, 0.5, ((0, 1.0, 2), (1, 0.25, 1))),
        "shared arm": (_TWO_KINDS, 0.25, ((1, 0.5, 1), (0, 0.1, 1))),
        "underflow": (_MIXED, 1.0, ((0, 1.0, 1000),)),
        "underflow and recovery": (_MIXED[:2], 1.0, ((0, 1.0, 500), (1, 1.0, 1500))),
    },
}
