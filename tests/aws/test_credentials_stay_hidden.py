import pytest

from kubectl_sched.aws.location import Location
from kubectl_sched.aws.reader import Reader
from kubectl_sched.errors import NoVerdictError

SECRET = "Kp3correcthorse9"


def refusal(monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pytest.raises(NoVerdictError) as raised:
        Reader(Location("prod", "us-east-1", None)).read("eks:DescribeCluster", {"name": "prod"})
    return str(raised.value)


def test_a_session_token_with_a_newline_is_not_shown(monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", f"{SECRET}\n{SECRET}")

    said = refusal(monkeypatch)

    assert "Invalid header value" in said
    assert SECRET not in said


def test_a_credential_process_that_complains_is_masked(monkeypatch, tmp_path):
    (tmp_path / "config").write_text("[default]\ncredential_process = sh -c 'echo no secret=battery-staple >&2; false'")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")

    assert "no secret=***" in refusal(monkeypatch)
