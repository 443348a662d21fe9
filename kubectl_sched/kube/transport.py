"""One authenticated HTTP exchange with the API server, set up as kubectl would set it up."""

import ipaddress
import os
import ssl
import tempfile
import threading
import time
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import urllib3

from kubectl_sched import __version__
from kubectl_sched.errors import InputError, NoVerdictError
from kubectl_sched.faults import machine_fault
from kubectl_sched.kube.credentials import authorization, check_url, hide_user
from kubectl_sched.kube.exec_plugin import Credential, run_exec_plugin
from kubectl_sched.kube.kubeconfig import Target
from kubectl_sched.rules.objects import mapping
from kubectl_sched.settings import Connection

_CONNECT_TIMEOUT = 4.0
_LOOPBACK = ("localhost", "127.0.0.0/8", "::1")


class Transport:
    def __init__(self, target: Target, connection: Connection) -> None:
        self.target = target
        self._timeout = connection.request_timeout
        self._headers = _impersonation(target, connection)
        self._headers["User-Agent"] = f"kubectl-sched/{__version__}"
        self._renewing = threading.Lock()
        self._credential: Credential | None = None
        hide_user(target.user)
        try:
            self._open()
        except Exception as error:  # The client raises anything from OSError to binascii.Error.
            unusable = f"the kubeconfig's context '{target.context}' cannot be used: {_without_pastes(error, target)}"
            raise NoVerdictError(machine_fault(error) or unusable) from None

    def _open(self) -> None:
        from kubernetes.client.configuration import Configuration
        from kubernetes.client.rest import RESTClientObject
        from kubernetes.config.kube_config import KubeConfigLoader

        target = self.target
        check_url(target.server, "the cluster's server")
        user = {key: value for key, value in target.user.items() if key != "exec"}
        config = {
            "current-context": "only",
            "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
            "clusters": [{"name": "only", "cluster": target.cluster | {"server": target.server}}],
            "users": [{"name": "only", "user": user}],
        }
        settings = Configuration()
        # The loader writes keys to files. They exist only until the TLS context has read them.
        with tempfile.TemporaryDirectory() as folder:
            KubeConfigLoader(config, temp_file_path=folder).load_and_set(settings)
            self._tls = ssl.create_default_context(cafile=settings.ssl_ca_cert)
            if settings.cert_file:
                self._tls.load_cert_chain(settings.cert_file, settings.key_file)
        # Newer Pythons refuse authorities that kubectl accepts, such as those of older EKS clusters.
        self._tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self._tls.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        if not settings.verify_ssl:
            self._tls.check_hostname = False
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        # The one entry's key differs between versions of the client.
        scheme, _, token = next(iter(settings.api_key.values()), "").partition(" ")
        self._static_authorization = (
            authorization(scheme, token.lstrip("\ufeff"), "the kubeconfig's user") if scheme else None
        )
        settings.ssl_ca_cert = settings.cert_file = settings.key_file = settings.no_proxy = None
        settings.proxy = proxy_for(target)
        check_url(settings.proxy or "", "the proxy")
        if settings.proxy and (proxy := urlsplit(settings.proxy)).username and proxy.scheme.startswith("http"):
            login = f"{unquote(proxy.username or '')}:{unquote(proxy.password or '')}"
            settings.proxy_headers = urllib3.make_headers(proxy_basic_auth=login)
        settings.connection_pool_maxsize = 64
        self._pool: Any = RESTClientObject(settings).pool_manager
        if target.server.startswith("https"):
            self._pool.connection_pool_kw["ssl_context"] = self._tls

    def send(
        self, method: str, path: str, body: bytes | None, content_type: str, *, timeout: float | None, stream: bool
    ) -> urllib3.BaseHTTPResponse:
        limit = timeout or self._timeout
        headers = self._headers.copy()
        headers.update({"Accept": "application/json", "Content-Type": content_type})
        if header := self._authorization():
            headers["Authorization"] = header
        response: urllib3.BaseHTTPResponse = self._pool.urlopen(
            method,
            self.target.server + path,
            body=body,
            headers=headers,
            timeout=urllib3.Timeout(connect=min(limit, _CONNECT_TIMEOUT), read=limit),
            retries=False,
            redirect=False,
            preload_content=not stream,
        )
        return response

    def close_connections(self) -> None:
        self._pool.clear()

    def forget_credential(self) -> bool:
        """Makes the next request ask the exec plugin again. False if there is none."""
        self._credential = None
        return "exec" in self.target.user

    def _authorization(self) -> str | None:
        user, server = self.target.user, urlsplit(self.target.server)
        if server.scheme != "https" and not any(_exempts(rule, server.hostname or "") for rule in _LOOPBACK):
            return None  # Credentials never cross a network in the clear.
        if "tokenFile" in user:
            try:
                # Read each time, since the kubelet rotates a service account's token.
                token = Path(user["tokenFile"]).read_text("utf-8-sig", "replace")
            except OSError:
                return self._static_authorization
            return authorization("Bearer", token, "the kubeconfig's tokenFile")
        if self._static_authorization or "exec" not in user:
            return self._static_authorization
        with self._renewing:
            credential = self._credential
            if credential is None or time.time() >= credential.renew_at:
                credential = run_exec_plugin(mapping(user, "exec"), self.target.cluster, self._timeout)
                if credential.certificate_and_key:
                    self._present_certificate(credential.certificate_and_key)
                self._credential = credential
        return authorization("Bearer", credential.token, "the credential plugin") if credential.token else None

    def _present_certificate(self, pem: str) -> None:
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(pem)
            file.flush()
            try:
                self._tls.load_cert_chain(file.name)
            except ssl.SSLError as error:
                raise NoVerdictError(f"the credential plugin's certificate cannot be used: {error}") from None
        self.close_connections()


def _without_pastes(error: Exception, target: Target) -> str:
    """A token or a key that was pasted where its file's name belongs comes back as a file that is missing."""
    for field in ("tokenFile", "client-key"):
        if field in target.user and not os.path.isfile(target.user[field]):  # noqa: PTH113, which raises on a long name
            return f"the user's {field} names no file; give the path of a file there, not the file's content"
    return str(error)


def _impersonation(target: Target, connection: Connection) -> urllib3.HTTPHeaderDict:
    user = connection.as_user or target.user.get("as")
    groups = connection.as_groups or target.user.get("as-groups") or []
    if groups and not user:
        raise InputError("--as-group needs --as: groups cannot be impersonated without a user")
    headers = urllib3.HTTPHeaderDict()
    pairs = [("User", user), ("Uid", target.user.get("as-uid")), *(("Group", group) for group in groups)]
    for key, values in mapping(target.user, "as-user-extra").items():
        pairs += [(f"Extra-{quote(key, safe='')}", value) for value in values]
    for name, value in pairs:
        if value:
            if not str(value).isprintable():
                raise InputError(f"the name to impersonate, {str(value)[:60]!r}, holds a control character")
            headers.add(f"Impersonate-{name}", str(value).encode().decode("latin-1"))
    return headers


def proxy_for(target: Target) -> str | None:
    """proxy-url, or else the environment's proxy by Go's rules: never for loopback, and NO_PROXY takes ranges."""
    if "proxy-url" in target.cluster:
        return str(target.cluster["proxy-url"])
    server = urlsplit(target.server)
    proxies = urllib.request.getproxies_environment()
    host = (server.hostname or "").lower()
    port = server.port or (443 if server.scheme == "https" else 80)
    for rule in [*_LOOPBACK, *proxies.get("no", "").lower().replace(" ", "").split(",")]:
        if rule and _exempts(rule.removesuffix(f":{port}"), host):
            return None
    proxy = proxies.get(server.scheme)
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _exempts(rule: str, host: str) -> bool:
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(rule.strip("[]"), strict=False)
    except ValueError:
        domain = rule.removeprefix("*")
        return rule == "*" or host == domain or host.endswith(domain if domain.startswith(".") else f".{domain}")
