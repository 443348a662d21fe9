"""Credentials from a kubeconfig's exec plugin, such as `aws eks get-token`.

The Python client's own runner has no time-out and goes on anonymously when a plugin fails.
"""

import base64
import contextlib
import json
import math
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.kuberc import permitted_program
from kubectl_sched.masking import credentials_in, hide, warily_masked
from kubectl_sched.rules.objects import Json, entries, mapping
from kubectl_sched.text import one_line

_RENEW_AHEAD = 30.0
_HARMLESS_VARIABLE = re.compile(r"PROFILE$|REGION$")


@dataclass(frozen=True)
class Credential:
    token: str = field(repr=False)
    certificate_and_key: str = field(repr=False)
    renew_at: float


def run_exec_plugin(plugin: Json, cluster: Json, timeout: float) -> Credential:
    command = [str(plugin.get("command")), *map(str, plugin.get("args") or [])]
    name = f"the kubeconfig's credential plugin '{command[0]}'"
    variables = {str(each.get("name")): str(each.get("value")) for each in entries(plugin, "env")}
    environment = os.environ | variables
    environment["KUBERNETES_EXEC_INFO"] = json.dumps(_exec_info(plugin, cluster))
    program = permitted_program(command[0])
    try:
        process = subprocess.Popen(
            [program, *command[1:]],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise NoVerdictError(f"{name} cannot be run: {error.strerror}. {plugin.get('installHint') or ''}") from None
    except ValueError:
        raise NoVerdictError(f"{name} cannot be run: a character in the plugin's args or env is not allowed") from None
    with process:
        try:
            output, complaints = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise NoVerdictError(
                f"{name} gave no answer within {timeout:g}s; if the plugin asks you to log in, do that first"
            ) from None
    if process.returncode:
        given = [value for variable, value in variables.items() if not _HARMLESS_VARIABLE.search(variable)]
        words = [part for word in command for part in word.split("=", 1)]
        given += credentials_in({flag: value for flag, value in pairwise(words) if flag.startswith("-")})
        printed = re.findall(r'"token"\s*:\s*"([^"]+)', output.decode(errors="replace"))
        said = one_line(warily_masked(complaints[:100_000].decode(errors="replace"), given + printed), 500)
        raise NoVerdictError(f"{name} failed with exit code {process.returncode}: {said}")
    try:
        return _credential(mapping(json.loads(output), "status"))
    except (ValueError, TypeError):
        # The output is not repeated: it may hold a secret.
        raise NoVerdictError(f"{name} did not print an ExecCredential with a token or a certificate") from None


def _exec_info(plugin: Json, cluster: Json) -> Json:
    spec: Json = {"interactive": False}
    if plugin.get("provideClusterInfo"):
        shared = ("server", "tls-server-name", "insecure-skip-tls-verify", "certificate-authority-data", "proxy-url")
        spec["cluster"] = {key: cluster[key] for key in shared if key in cluster}
        if authority := cluster.get("certificate-authority"):
            spec["cluster"]["certificate-authority-data"] = base64.b64encode(Path(authority).read_bytes()).decode()
        for extension in entries(cluster, "extensions"):
            if extension.get("name") == "client.authentication.k8s.io/exec":
                spec["cluster"]["config"] = extension.get("extension")
    return {"apiVersion": plugin.get("apiVersion"), "kind": "ExecCredential", "spec": spec}


def _credential(status: Json) -> Credential:
    hide(status.get("token"), status.get("clientKeyData"))
    pair = "\n".join(filter(None, [status.get("clientCertificateData"), status.get("clientKeyData")]))
    if not status.get("token") and not pair:
        raise ValueError
    renew_at = math.inf
    if expiry := status.get("expirationTimestamp"):
        expires = datetime.fromisoformat(expiry).timestamp()
        renew_at = expires - min(_RENEW_AHEAD, max(0.0, expires - time.time()) / 2)
    return Credential(str(status.get("token") or ""), pair, renew_at)
