import pytest

from kubectl_sched.rules.versions import major_and_minor, minor_number, minor_of


@pytest.mark.parametrize(
    ("stated", "numbers", "number", "minor"),
    [
        ("v1.33.4-eks-1a2b3c", (1, 33), 33, "1.33"),
        ("1.9", (1, 9), 9, "1.9"),
        ("v1.31.5+k3s1", (1, 31), 31, "1.31"),
        ("0.17.8", (0, 17), None, ""),
        ("v11.2.0", (11, 2), None, ""),
        ("unknown", (), None, ""),
        ("", (), None, ""),
        pytest.param("v1." + "9" * 5000, (), None, "", id="endless"),
    ],
)
def test_the_version_that_text_states(stated, numbers, number, minor):
    assert (major_and_minor(stated), minor_number(stated), minor_of(stated)) == (numbers, number, minor)
