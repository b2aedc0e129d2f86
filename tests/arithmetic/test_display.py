import sympy

import exactbandits as eb
from exactbandits.imprecise.families import square


def test_results_convert_to_sympy():
    indices = eb.PolicySet([[1, 0], ["1/2", "1/2"]]).to_sympy()
    assert indices == {"S": sympy.S(3) / 2, "S_star": 1, "TV": sympy.S.Half, "D_star": sympy.log(sympy.S(5) / 4)}
    assert square().parameters().to_sympy()["lower_previsions"].shape == (25, 8)
    assert sympy.sqrt(2) * eb.sqrt(8) == 4


def test_results_render_as_latex():
    latex = square().parameters()._repr_latex_()
    assert r"\text{gap} & \frac{1}{4}" in latex
    assert r"25 \times 8" in latex
    assert r"\approx 0.223143551314" in eb.PolicySet([[1, 0], ["1/2", "1/2"]], names=["$", "}"])._repr_latex_()
