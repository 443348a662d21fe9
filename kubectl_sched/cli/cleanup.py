from typing import Annotated

from typer import Option

from kubectl_sched.cli import options


def cleanup(
    force: Annotated[bool, Option("--force", help="Also remove what runs that are still going have made.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what would be removed, and remove nothing.")] = False,
    timeout: Annotated[
        str, Option("--timeout", metavar="DURATION", help="How long to wait for objects to go.")
    ] = "120s",
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
    as_user: options.AsUser = None,
    as_groups: options.AsGroups = None,
    request_timeout: options.RequestTimeout = None,
) -> None:
    """Remove what dead runs left on the cluster."""
    from kubectl_sched.commands.cleanup import clean_up
    from kubectl_sched.kube.client import Client
    from kubectl_sched.reports.terminal import say

    limit = options.seconds("--timeout", timeout)
    client = Client(options.connection(kubeconfig, context, as_user, as_groups, request_timeout))
    for line in clean_up(client, limit, force=force, dry_run=dry_run):
        say(line)
