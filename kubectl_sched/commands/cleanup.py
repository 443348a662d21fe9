"""The cleanup command: removes what dead runs have left on a cluster."""

from collections.abc import Iterator

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.kube.client import Client
from kubectl_sched.nodes import marks
from kubectl_sched.nodes.provisioned import is_provisioned
from kubectl_sched.nodes.tenants import pods_on
from kubectl_sched.reports.terminal import say
from kubectl_sched.rules.objects import Json, labels_of, name_of, namespace_of, reference_to
from kubectl_sched.run.liveness import is_alive
from kubectl_sched.run.sweep import Sweep, find_labelled
from kubectl_sched.selection.flags import ConnectionFlags
from kubectl_sched.selection.settings import connection_of, seconds
from kubectl_sched.text import counted


def clean_up(flags: ConnectionFlags, timeout: str, *, force: bool, dry_run: bool) -> None:
    """Removes every dead run's objects, and names each once it has gone."""
    limit, client = seconds("--timeout", timeout), Client(connection_of(flags))
    client.connect()
    say(f"Context {client.target.context}, server {client.target.public_server}")
    found = find_labelled(client)
    if found.copies:
        say(f"Left alone: {counted(len(found.copies), 'object')} that no run made, with copies of a run's labels.")
    remaining = []
    for run_id, objects in found.by_run.items():
        if not force and any(is_alive(each) for each in objects if each["kind"] == "Namespace"):
            say(f"Run {run_id} is still going, so its objects stay. To remove them too, add --force.")
        elif dry_run:
            for each in _removals(client, objects):
                say(f"Would remove {each}, of run {run_id}.")
        else:
            sweep = Sweep(client, run_id, spare_kept=False)
            sweep.run(limit)
            for line in [*(f"Removed {each}, of run {run_id}." for each in sweep.removed), *sweep.foreign_pods]:
                say(line)
            remaining += sweep.remaining
    if remaining:
        raise NoVerdictError("\n".join(["the clean-up did not finish. Remaining:", *remaining]))
    if not found.by_run:
        say("Nothing to remove.")
    else:
        say("Dry run: nothing was removed." if dry_run else "Done.")


def _removals(client: Client, objects: list[Json]) -> Iterator[str]:
    for obj in objects:
        yield reference_to(obj)
        if obj["kind"] == "Node" and not is_provisioned(obj):
            for pod in pods_on(client, name_of(obj)):
                if marks.RUN not in labels_of(pod):
                    yield f"someone else's pod {namespace_of(pod)}/{name_of(pod)}, on {reference_to(obj)}"
