from typing import Annotated

from typer import Option

from kubectl_sched.cli import options


def sandbox(
    version: options.Version = None,
    profile: options.Profile = None,
    scheduler_config: options.SchedulerConfig = None,
    binaries: options.Binaries = None,
    nodes: Annotated[
        int, Option("--nodes", min=0, max=1000, metavar="N", help="Simulated nodes, over three zones.")
    ] = 3,
) -> None:
    """Run a sandbox in the foreground, to use with kubectl."""
    from kubectl_sched.commands.sandbox import serve_sandbox

    serve_sandbox(options.sandbox_spec(version, profile, scheduler_config, binaries), nodes)
