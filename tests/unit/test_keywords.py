import pytest

from kubectl_sched.errors import InputError
from kubectl_sched.selection.keywords import compile_keywords

NAMES = ["gpu/mig", "gpu/taint", "pdb/drain"]


@pytest.mark.parametrize(
    ("expression", "selected"),
    [
        ("GPU", ["gpu/mig", "gpu/taint"]),
        ("gpu and not mig", ["gpu/taint"]),
        ("pdb or gpu and mig", ["gpu/mig", "pdb/drain"]),
        ("(pdb or gpu) and mig", ["gpu/mig"]),
        ("not(mig or taint)", ["pdb/drain"]),
        ("not not pdb/dr", ["pdb/drain"]),
        ("g.u", []),
    ],
)
def test_selects(expression, selected):
    assert list(filter(compile_keywords(expression), NAMES)) == selected


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (" ", "a word is missing"),
        ("gpu and", "a word is missing"),
        ("()", "a word is missing"),
        ("(gpu", "not closed"),
        ("gpu mig", "'mig' is unexpected"),
        pytest.param("(" * 2000, "limit of 200", id="deep"),
    ],
)
def test_refuses(expression, cause):
    with pytest.raises(InputError, match=cause):
        compile_keywords(expression)
