from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from kubectl_sched.cli import options
from kubectl_sched.errors import InputError


def rehearse(
    dumps: options.Dumps = None,
    files: Annotated[
        list[Path] | None,
        Option("--filename", "-f", metavar="FILE", help="Manifests to apply: a file, a folder, or -. Repeatable."),
    ] = None,
    namespace: Annotated[
        str | None, Option("--namespace", "-n", metavar="NAME", help="For manifests that name none.")
    ] = None,
    drains: Annotated[
        list[str] | None, Option("--drain", metavar="NODE", help="A node's name, or a label selector. Repeatable.")
    ] = None,
    zone: Annotated[
        str | None, Option("--lose-zone", metavar="ZONE", help="A zone whose nodes become unreachable.")
    ] = None,
    version: options.Version = None,
    profile: options.Profile = None,
    scheduler_config: options.SchedulerConfig = None,
    binaries: options.Binaries = None,
    junit: options.JUnit = None,
    json: options.JsonFile = None,
    html: options.Html = None,
    markdown: options.Markdown = None,
    timeout: Annotated[str, Option("--timeout", metavar="DURATION", help="The limit for each wait.")] = "5m",
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
    as_user: options.AsUser = None,
    as_groups: options.AsGroups = None,
    request_timeout: options.RequestTimeout = None,
) -> None:
    """Try a change on a copy of the cluster, in a sandbox. The cluster itself is only read.

    Exits 1 if something is unplaced, refused, blocked or stranded.
    """
    from kubectl_sched.commands.rehearse import Rehearsal, like_the_source
    from kubectl_sched.rehearsal.manifests import read_manifests
    from kubectl_sched.reports.outputs import Outputs
    from kubectl_sched.state.opening import open_source

    inputs = [*(dumps or []), *(files or [])]
    if inputs.count(Path("-")) > 1:
        raise InputError("only one of --from and -f can be standard input")
    spec = options.sandbox_spec(version, profile, scheduler_config, binaries)
    limit = options.seconds("--timeout", timeout)
    outputs = Outputs(junit, json, html, markdown)
    outputs.check([*inputs, *(Path(each) for each in (kubeconfig, scheduler_config) if each)])
    with outputs.reporting_faults():
        opened = open_source(dumps, options.connection(kubeconfig, context, as_user, as_groups, request_timeout))
        manifests = read_manifests(files or [], namespace or opened.namespace or "default")
        spec = like_the_source(opened.source, spec, version_given=bool(version), profile_given=bool(profile))
        rehearsal = Rehearsal(opened.source, opened.name, spec, manifests, drains or [], zone, limit)
        code = rehearsal.run(outputs)
    raise typer.Exit(code)
