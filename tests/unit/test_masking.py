import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kubectl_sched import masking
from kubectl_sched.masking import hide, masked, warily_masked


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch):
    monkeypatch.setattr(masking, "_whole", set())
    monkeypatch.setattr(masking, "_pieces", set())


@given(st.text(string.ascii_letters + string.digits + "+/=._-", min_size=40), st.integers(0, 20), st.integers(16, 99))
def test_any_long_part_of_a_credential_is_masked_and_nothing_around_it(token, start, length):
    hide(token)

    assert masked(f"sent ({token[start : start + length]}), twice") == "sent (***), twice"


def test_a_password_that_is_a_common_word_does_not_garble_other_text():
    hide("pod", "admin:pod")

    assert masked("the pod was refused for admin:pod") == "the pod was refused for ***"


@pytest.mark.parametrize(
    "said",
    [
        "Error loading SSO Token: Token for ops does not exist",
        "User: arn:aws:sts::123456789012:assumed-role/nightly/ci is not authorized to perform: sts:AssumeRole",
        "An error occurred (ExpiredTokenException) when calling the AssumeRoleWithWebIdentity operation",
    ],
)
def test_a_plugins_usual_complaints_stay_whole(said):
    assert warily_masked(said) == said
