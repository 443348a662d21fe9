from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from kubectl_sched.cli import options
from kubectl_sched.errors import InputError
from kubectl_sched.reports.terminal import say
from kubectl_sched.settings import AuditScope, Settings


class Severity(StrEnum):
    failure = "failure"
    warning = "warning"


def verify(
    paths: options.Paths = None,
    suites: options.Suites = None,
    keywords: Annotated[
        str | None, Option("-k", metavar="EXPR", help="Only names that match, like 'gpu and not mig'.")
    ] = None,
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
    as_user: options.AsUser = None,
    as_groups: options.AsGroups = None,
    request_timeout: options.RequestTimeout = None,
    virtual_nodes: options.VirtualNodes = False,
    allow_scale_up: Annotated[
        bool, Option("--allow-scale-up", help="Let an autoscaler buy nodes for the run.")
    ] = False,
    disposable_nodes: options.Disposable = False,
    image: Annotated[
        str | None, Option("--image", metavar="REF", help="The image for containers that name none.")
    ] = None,
    pull_secret: options.PullSecret = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what would run, where, and write nothing.")] = False,
    sandbox: Annotated[bool, Option("--sandbox", help="Use a private control plane of real binaries.")] = False,
    version: options.Version = None,
    profile: options.Profile = None,
    scheduler_config: options.SchedulerConfig = None,
    binaries: options.Binaries = None,
    descheduler: Annotated[
        Path | None, Option("--descheduler", metavar="FILE", help="The descheduler program, for the sandbox.")
    ] = None,
    node_class: Annotated[
        str | None, Option("--node-class", metavar="KIND/NAME", help="The node class for scenarios' NodePools.")
    ] = None,
    dumps: options.Dumps = None,
    namespace: Annotated[
        str | None, Option("--namespace", "-n", metavar="NAME", help="Checks: only this namespace.")
    ] = None,
    selector: Annotated[
        str | None, Option("--selector", "-l", metavar="SELECTOR", help="Checks: only these workloads.")
    ] = None,
    critical: Annotated[
        str | None, Option("--critical", metavar="SELECTOR", help="Checks: which workloads are critical.")
    ] = None,
    waivers: Annotated[
        Path | None, Option("--waivers", metavar="FILE", help="Checks: findings that are accepted.")
    ] = None,
    fail_on: Annotated[Severity | None, Option("--fail-on", help="Checks: the least finding that fails.")] = None,
    eks_cluster: Annotated[
        str | None, Option("--eks-cluster", "--cluster-name", metavar="NAME", help="The EKS cluster's name.")
    ] = None,
    aws_region: Annotated[
        str | None, Option("--region", "--aws-region", metavar="NAME", help="Its AWS region.")
    ] = None,
    aws_profile: Annotated[
        str | None, Option("--aws-profile", metavar="NAME", help="The AWS profile to read it with.")
    ] = None,
    junit: options.JUnit = None,
    json: options.JsonFile = None,
    html: options.Html = None,
    markdown: options.Markdown = None,
    baseline: Annotated[
        Path | None, Option("--baseline", metavar="JSON", help="Fail if what passed there no longer does.")
    ] = None,
    rerun: Annotated[Path | None, Option("--rerun-failed", metavar="JSON", help="Run only what failed there.")] = None,
    config: Annotated[
        Path | None, Option("--config", metavar="FILE", help="Defaults; ./kubectl-sched.yaml if it exists.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit 1 if anything is skipped.")] = False,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, max=64, metavar="N", help="Scenarios at once.")] = None,
    timeout: Annotated[
        str | None, Option("--timeout", metavar="DURATION", help="The limit for each wait; 60s by default.")
    ] = None,
    keep_failed: Annotated[bool, Option("--keep-failed", help="Keep a failed scenario's namespace.")] = False,
) -> None:
    """Run scenarios and read-only checks on the current context's cluster, or in a sandbox.

    Exits 0 if something was verified and nothing failed, 1 if the cluster did not behave as claimed,
    2 for bad input, and 3 if there is no verdict.
    """
    from kubectl_sched.commands.verify import Verification
    from kubectl_sched.project import find_project_file, read_project
    from kubectl_sched.reports.outputs import Outputs
    from kubectl_sched.reports.stored import read_report
    from kubectl_sched.scenario.catalogue import suite_names
    from kubectl_sched.selection.choice import choose
    from kubectl_sched.selection.rerun import failed_in
    from kubectl_sched.state.dump import Dump

    config = config or find_project_file()
    project = read_project(config, suite_names())
    waivers = waivers or (Path(project.waivers) if project.waivers else None)
    settings = Settings(
        connection=options.connection(kubeconfig, context, as_user, as_groups, request_timeout),
        virtual_nodes=virtual_nodes,
        allow_scale_up=allow_scale_up,
        disposable_nodes=disposable_nodes,
        image=image or project.image,
        pull_secret=options.pull_secret(pull_secret) or project.image_pull_secret,
        timeout=options.seconds("--timeout", timeout) if timeout is not None else project.timeout or Settings.timeout,
        keep_failed=keep_failed,
        node_class=node_class or project.node_class,
        descheduler=options.program("--descheduler", descheduler),
        audit=AuditScope(
            namespace=namespace,
            selector=options.selector("--selector", selector),
            critical=options.selector("--critical", critical) or project.critical,
            waivers=str(waivers) if waivers else None,
            fail_on_warning=(fail_on or project.fail_on) == Severity.warning,
            eks_cluster=eks_cluster,
            aws_region=aws_region,
            aws_profile=aws_profile,
        ),
    )
    if request_timeout is None and project.request_timeout:
        settings.connection.request_timeout = project.request_timeout
    if not settings.timeout:
        raise InputError("--timeout must be above zero")
    if sandbox:
        of_clusters = {"--kubeconfig": kubeconfig, "--context": context, "--as": as_user, "--as-group": as_groups}
        options.refuse_given(dict(of_clusters), "cannot be used with --sandbox, which has its own cluster")
        if keep_failed:
            say("warning: --keep-failed keeps nothing with --sandbox, whose cluster ends with the run", to_stderr=True)
        settings.sandbox = options.sandbox_spec(version, profile, scheduler_config, binaries)
    else:
        of_sandbox = {"--kubernetes-version": version, "--profile": profile, "--scheduler-config": scheduler_config}
        options.refuse_given(
            {**of_sandbox, "--binaries": binaries, "--descheduler": descheduler}, "can be used only with --sandbox"
        )
    if dumps:
        needing_cluster = {"--sandbox": sandbox, "--virtual-nodes": virtual_nodes, "--dry-run": dry_run}
        options.refuse_given(dict(needing_cluster), "cannot be used with --from, which needs no cluster")
    named = bool(paths or suites or keywords)
    if not paths and not suites:
        paths, suites = ([], ["readiness"]) if dumps else (list(map(Path, project.paths)), project.suites)
    earlier = read_report(baseline) if baseline else None
    if rerun:
        choice = failed_in(read_report(rerun), rerun, choose(paths or [], suites or [], keywords) if named else None)
    else:
        choice = choose(paths or [], suites or [], keywords)
    if not choice.checks:
        of_checks = {"--from": dumps, "--namespace": namespace, "--selector": selector, "--critical": critical}
        options.refuse_given(dict(of_checks), "applies only to read-only checks, such as those of --suite readiness")
    outputs = Outputs(junit, json, html, markdown)
    inputs = [*(each.path for each in choice.scenarios), *(dumps or []), kubeconfig, scheduler_config, waivers, config]
    outputs.check([Path(each) for each in [*inputs, rerun] if each], [baseline] if baseline else [])
    verification = Verification(
        choice, settings, outputs, jobs or project.jobs, strict, Dump(dumps) if dumps else None, earlier
    )
    if dry_run:
        verification.preview()
    else:
        with outputs.reporting_faults():
            code = verification.run()
        raise typer.Exit(code)
