from typing import Annotated

from typer import Option

from kubectl_sched.cli import options
from kubectl_sched.settings import Settings


def rbac(
    paths: options.Paths = None,
    suites: options.Suites = None,
    virtual_nodes: options.VirtualNodes = False,
    allow_scale_up: Annotated[bool, Option("--allow-scale-up", help="Include scenarios that launch nodes.")] = False,
    disposable_nodes: options.Disposable = False,
    pull_secret: options.PullSecret = None,
) -> None:
    """Print the least ClusterRole that verify needs with the same arguments; by default, for core and gpu."""
    import yaml

    from kubectl_sched.engine.rights import cluster_role, needed_rights, protective_rights, reading_rights
    from kubectl_sched.reports.terminal import say
    from kubectl_sched.selection.choice import choose

    secret = options.pull_secret(pull_secret)
    settings = Settings(
        virtual_nodes=virtual_nodes,
        allow_scale_up=allow_scale_up,
        disposable_nodes=disposable_nodes,
        pull_secret=secret,
    )
    choice = choose(paths or [], suites or ([] if paths else ["core", "gpu"]))
    rights = needed_rights(choice.scenarios, settings) | protective_rights(choice.scenarios, settings)
    role = cluster_role(rights | reading_rights(choice.checks))
    say(yaml.safe_dump(role, sort_keys=False, default_flow_style=None).rstrip())
