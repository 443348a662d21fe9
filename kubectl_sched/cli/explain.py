from typing import Annotated

from typer import Argument, Option

from kubectl_sched.cli import options


def explain(
    subject: Annotated[str, Argument(metavar="KIND/NAME", help="A pod, a workload or a node.")],
    namespace: Annotated[str | None, Option("--namespace", "-n", metavar="NAME", help="As in kubectl.")] = None,
    dumps: options.Dumps = None,
    kubeconfig: options.Kubeconfig = None,
    context: options.Context = None,
    as_user: options.AsUser = None,
    as_groups: options.AsGroups = None,
    request_timeout: options.RequestTimeout = None,
) -> None:
    """Say why a pod is Pending, a workload lacks pods, or a node will not drain. It only reads."""
    from kubectl_sched.commands import explain as diagnosis
    from kubectl_sched.reports.terminal import say
    from kubectl_sched.state.opening import open_source

    kind, name = diagnosis.parse_subject(subject)
    opened = open_source(dumps, options.connection(kubeconfig, context, as_user, as_groups, request_timeout), namespace)
    found = diagnosis.find_subject(opened.source, kind, name, namespace or opened.namespace)
    say("\n".join(diagnosis.explain(found, opened.source, opened.refusal_of)))
