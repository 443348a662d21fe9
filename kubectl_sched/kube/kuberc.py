"""Which credential plugins the user's kuberc lets kubectl run. kubectl-sched runs no other."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from kubectl_sched.documents import Document, read_documents
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.rules.objects import dig
from kubectl_sched.text import one_line
from kubectl_sched.validation import FileModel, KeyedError, validated

_GROUP = "kubectl.config.k8s.io/"
_WITHOUT_POLICY, _NEWEST_KNOWN = f"{_GROUP}v1alpha1", f"{_GROUP}v1beta1"
_POLICY, _ALLOWLIST = "credentialPluginPolicy", "credentialPluginAllowlist"


class _Entry(FileModel):
    model_config = ConfigDict(extra="ignore")

    command: str | None = None
    name: str | None = None  # as kubectl 1.35 spells it

    @property
    def program(self) -> str:
        return self.command or self.name or ""

    @model_validator(mode="after")
    def _names_one_program(self) -> Self:
        if not self.program:
            raise ValueError(f"this entry of {_ALLOWLIST} has no command")
        if self.name and self.name != self.program:
            raise KeyedError("name", "'name' and 'command' differ; keep only 'command'")
        if self.program != _cleaned(self.program):
            raise ValueError(f"write this command as '{one_line(_cleaned(self.program), 200)}', as kubectl requires")
        return self


class _Preference(FileModel):
    model_config = ConfigDict(extra="ignore")

    credential_plugin_policy: Literal["AllowAll", "DenyAll", "Allowlist", ""] | None = None
    credential_plugin_allowlist: list[_Entry] | None = None

    @model_validator(mode="after")
    def _has_list_only_if_needed(self) -> Self:
        if self.credential_plugin_policy == "Allowlist":
            if not self.credential_plugin_allowlist:
                raise KeyedError(_POLICY, f"the policy Allowlist needs at least one command in {_ALLOWLIST}")
        elif self.credential_plugin_allowlist is not None:
            raise KeyedError(_ALLOWLIST, f"{_ALLOWLIST} needs '{_POLICY}: Allowlist'")
        return self


def permitted_program(command: str) -> str:
    """The program to run for a kubeconfig's command. Raises if kubectl would refuse it."""
    command = _cleaned(command)
    # Found on our own PATH, as kubectl finds it, since the kubeconfig may give the plugin another.
    found = _found(command)
    for document in _preferences():
        preference = validated(_Preference, document)
        allowed = [entry.program for entry in preference.credential_plugin_allowlist or []]
        if preference.credential_plugin_policy == "DenyAll":
            raise _refusal(command, document, _POLICY, f"{_POLICY} is DenyAll")
        if allowed and not found:
            raise _refusal(command, document, _ALLOWLIST, f"no such program was found to compare with {_ALLOWLIST}")
        if allowed and found not in map(_found, allowed):
            raise _refusal(command, document, _ALLOWLIST, f"{found} is not in {_ALLOWLIST}")
    return found or command


def _refusal(command: str, document: Document, key: str, cause: str) -> NoVerdictError:
    said = (
        f"the kubeconfig's credential plugin '{command}' was not run, because your kuberc forbids it: {cause} "
        f"({document.path}:{document.line_of([key])}). If you trust the plugin, allow it in that file."
    )
    return NoVerdictError(one_line(said, 2000))


def _cleaned(path: str) -> str:
    return re.sub("^//", "/", os.path.normpath(path))


def _found(command: str) -> str:
    """Empty also for a program that only a relative entry of PATH leads to, which kubectl will not run."""
    path = shutil.which(command) or ""
    return _cleaned(path) if Path(path).is_absolute() else ""


def _preferences() -> Iterator[Document]:
    """kubectl obeys the first whose version it knows. A newer kubectl may know one that comes before ours."""
    documents = read_documents(path) if (path := _location()) else []
    preferences = list(filter(_is_preference, documents))
    if documents and not preferences:
        raise documents[0].error((), f"a kuberc needs 'apiVersion: {_NEWEST_KNOWN}' and 'kind: Preference'")
    for document in preferences:
        if document.data["apiVersion"] == _WITHOUT_POLICY:
            return
        yield document
        if document.data["apiVersion"] == _NEWEST_KNOWN:
            return


def _is_preference(document: Document) -> bool:
    return dig(document.data, "kind") == "Preference" and str(dig(document.data, "apiVersion")).startswith(_GROUP)


def _location() -> Path | None:
    named = os.environ.get("KUBERC")
    if named == "off" or os.environ.get("KUBECTL_KUBERC", "").lower() == "false":
        return None
    if named:
        return Path(named).absolute()
    try:
        usual = Path.home() / ".kube" / "kuberc"
        return usual if usual.exists() else None
    except (RuntimeError, PermissionError):  # A container's user may have no home, or one that it cannot enter.
        return None
