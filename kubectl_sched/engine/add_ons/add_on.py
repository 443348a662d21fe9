"""What an add-on's module must declare, and the points at which it may take part in a scenario."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.verb import Rights
from kubectl_sched.kube.client import ApiError
from kubectl_sched.kube.listing import list_if_permitted
from kubectl_sched.outcomes import Failure, NotYet, Skip
from kubectl_sched.rules import kinds
from kubectl_sched.rules.images import images_running
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, dig, name_of, namespace_of
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.versions import in_range


class Installation(TypedDict):
    """A controller outside the cluster, as Auto Mode's is, leaves all three empty."""

    version: str
    namespace: str
    name: str  # of its Deployment


UNSEEN_CONTROLLER = Installation(version="", namespace="", name="")


@dataclass(frozen=True, kw_only=True)
class AddOn(ABC):
    name: str  # under `requires`
    title: str
    image: str  # the name of its controller's image
    api: Kind | None = None  # served wherever it is installed
    confined_kinds: tuple[str, ...] = ()  # those of its kinds that confine() keeps within one scenario
    acts_after_any_pause: bool = True  # so its scenarios never fail early
    searched_kinds: tuple[Kind, ...] = (kinds.DEPLOYMENT,)  # for its controller
    if_absent: str = ""  # what to do

    @abstractmethod
    def rights(self, scenario: Scenario) -> Rights:
        """For rbac, and for the check before a run."""

    @abstractmethod
    def confine(self, context: ScenarioContext, obj: Json) -> None:
        """Changes a rendered object so that it cannot touch anyone else's pods or nodes."""

    def check(self, run: RunContext, scenario: Scenario) -> None:
        """Raises Skip if the scenario may not run here. It only reads."""
        wanted = scenario.file.requires.add_ons[self.name]
        if not (found := self.installation(run)):
            raise Skip(f"needs {self.title}, which is not installed here{self.if_absent}")
        if wanted and found["version"] and not in_range(found["version"], wanted):
            raise Skip(f"needs {self.title} {wanted}, and this cluster has {found['version']}")

    def plan(self, run: RunContext, scenario: Scenario) -> Iterator[str]:
        """Lines for --dry-run."""
        yield from ()

    def probe(self, context: ScenarioContext) -> None:  # noqa: B027
        """Before any node or pod, which a dead controller's webhooks would refuse. Raises Failure if it is dead."""

    def prepare(self, context: ScenarioContext) -> None:  # noqa: B027
        """Before the first step. Raises Failure if the controller is dead."""

    def await_written(self, context: ScenarioContext, obj: Json) -> None:  # noqa: B027
        """After an apply or a patch, with the object as stored."""

    def explain(self, context: ScenarioContext) -> Iterator[str]:
        """Lines for a failure's message, on what the controller itself has said."""
        yield from ()

    def tear_down(self, context: ScenarioContext) -> None:  # noqa: B027
        """Before the scenario's objects are removed, also after an interrupt or under --keep-failed."""

    @property
    def seems_dead(self) -> str:
        return f"{self.title} is installed, but its controller seems dead"

    def installation(self, run: RunContext) -> Installation | None:
        found: Installation | None = run.shared(f"add-on-{self.name}", lambda: self._detect(run))
        return found

    def _detect(self, run: RunContext) -> Installation | None:
        if self.api and self.api.name not in [each.name for each in run.client.served(self.api.api_version)]:
            return None
        for kind in self.searched_kinds:
            if found := list_if_permitted(run.client, kind, keep=lambda each: bool(images_running(each, self.image))):
                tag = images_running(found[0], self.image)[0].partition("@")[0].rpartition("/")[2].partition(":")[2]
                version = re.search(r"\d+\.\d+(\.\d+)?", tag)
                return Installation(
                    version=version[0] if version else "", namespace=namespace_of(found[0]), name=name_of(found[0])
                )
        return UNSEEN_CONTROLLER if self.api else None

    def deployment(self, run: RunContext) -> Json | None:
        found = self.installation(run)
        return run.client.find(kinds.DEPLOYMENT, found["name"], found["namespace"]) if found and found["name"] else None

    def require_status(self, context: ScenarioContext, kind: Kind, spec: Json) -> None:
        """Creates an object that affects nothing, and waits for the controller to write its status."""
        expected, metadata = f"{self.title} to report on a new {kind.name}", {"name": f"sched-probe-{context.suffix}"}
        if kind.namespaced:
            metadata["namespace"] = context.namespace
        try:
            probe = context.create(kind, metadata, spec=spec)
        except ApiError as error:
            # The API server gives no reason or code for this but the words.
            if "failed calling webhook" not in error.message:
                raise
            raise Failure(expected, f"{error.message} ({self.seems_dead})") from None

        def look() -> None:
            if not dig(context.client.find(kind, name_of(probe), namespace_of(probe)), "status"):
                raise NotYet(expected, f"no status ({self.seems_dead})")

        context.waiter.until(look)
        context.client.delete(probe)
