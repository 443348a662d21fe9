"""Finding the cluster, and every way in which a call can go."""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kubectl_sched.aws.account import Account
from kubectl_sched.aws.location import Location, locate
from kubectl_sched.errors import NothingToCheck, NoVerdictError
from kubectl_sched.kube.kubeconfig import Target
from kubectl_sched.settings import AuditScope

ARN = "arn:aws:eks:us-east-1:123456789012:cluster/prod"
HOST = "AB12.gr7.eu-west-1.eks.amazonaws.com"
TOKEN = {"command": "aws", "args": ["--region", "us-west-2", "eks", "get-token", "--cluster-name=blue"]}
KOPS = {"command": "aws-iam-authenticator", "args": ["token", "-i", "green"]}
CLUSTER = (200, {"cluster": {"name": "prod", "arn": ARN, "endpoint": f"https://{HOST}"}})


def target(name="mine", plugin=None, **cluster):
    return Target("context", name, {"server": "https://127.0.0.1"} | cluster, {"exec": plugin or {}})


@pytest.mark.parametrize(
    ("given", "flags", "expected"),
    [
        (target(ARN), (), ("prod", "us-east-1", None)),
        (target("prod.us-east-2.eksctl.io"), (), ("prod", "us-east-2", None)),
        (target(plugin=TOKEN | {"env": [{"name": "AWS_PROFILE", "value": "ops"}]}), (), ("blue", "us-west-2", "ops")),
        (target(plugin=KOPS, server=HOST), (), ("green", "eu-west-1", None, "ab12")),
        (target(**{"tls-server-name": HOST}), (), (None, "eu-west-1", None, "ab12")),
        (target(ARN, TOKEN, server=HOST), ("a", "b", "c"), ("a", "b", "c")),
        (target(), ("a", None, None), ("a", None, None)),
    ],
)
def test_location(given, flags, expected):
    scope = AuditScope(**dict(zip(("eks_cluster", "aws_region", "aws_profile"), flags, strict=False)))
    assert locate(given, scope) == Location(*expected)


def test_an_authenticator_or_a_region_is_no_sign_of_eks():
    with pytest.raises(NothingToCheck):
        locate(target(plugin=KOPS), AuditScope(aws_region="us-east-1"))


def test_off_eks_every_check_skips_without_importing_boto3():
    script = """
import sys
from kubectl_sched.aws.account import AuditScope, Target, find_account
from kubectl_sched.checks.audit import Cluster, run_check
from kubectl_sched.selection.choice import choose
target = Target("kind", "kind", {"server": "https://127.0.0.1"}, {})
cluster = Cluster(None, AuditScope(), lambda: find_account(target, AuditScope()))
outcomes = [run_check(each, cluster, [], fail_on_warning=True).outcome for each in choose([], ["eks"]).checks]
assert outcomes == ["skipped"] * 14 and "botocore" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture
def replies(monkeypatch):
    """What a server on loopback will answer, in order. Stubber would bypass botocore's retries."""
    queue = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = queue.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
        yield queue
        server.shutdown()


def account(profile=None, endpoint_id=None):
    return Account(Location("prod", "us-east-1", profile, endpoint_id))


def refusal(code, status=403):
    return status, {"__type": code, "message": "no"}


def test_pages_are_joined_throttling_is_retried_and_a_deleted_group_is_left_out(replies):
    replies += [CLUSTER, (200, {"nodegroups": ["a"], "nextToken": "more"}), refusal("ThrottlingException", 429)]
    replies += [(200, {"nodegroups": ["b"]}), refusal("ResourceNotFoundException", 404)]
    replies += [(200, {"nodegroup": {"nodegroupName": "b"}})]
    assert account(endpoint_id="ab12").node_groups == [{"nodegroupName": "b"}]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([refusal("ExpiredTokenException")] * 5, "credentials have expired"),
        ([refusal("UnrecognizedClientException")], "rejects the credentials"),
        ([CLUSTER, refusal("AccessDeniedException")], "denies eks:ListNodegroups"),
        ([refusal("ResourceNotFoundException", 404)], "not found in us-east-1"),
        ([refusal("ThrottlingException", 429)] * 5, "throttled every attempt"),
    ],
)
def test_a_refusal_is_explained_and_not_asked_for_twice(replies, answers, message):
    replies += answers
    refused = account()
    for _ in range(2):
        with pytest.raises(NoVerdictError, match=message):
            _ = refused.node_groups
        replies[:] = [CLUSTER]


def test_a_namesake_in_another_account_is_refused(replies):
    replies.append(CLUSTER)
    with pytest.raises(NoVerdictError, match="not the kubeconfig's server"):
        account(endpoint_id="cd34").zone_ids()


def test_missing_credentials_and_profile(replies, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    with pytest.raises(NoVerdictError, match="no AWS credentials"):
        account().zone_ids()
    with pytest.raises(NoVerdictError, match=r"profile \(absent\)"):
        account("absent").zone_ids()


def test_unreachable_endpoint(replies, monkeypatch):
    with socket.socket() as deaf, pytest.raises(NoVerdictError, match="cannot be reached"):
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        account().zone_ids()
