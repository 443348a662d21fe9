from typing import Annotated

from typer import Argument


def new(name: Annotated[str, Argument(help="The scenario's name, which may start with a folder.")]) -> None:
    """Write a starter scenario that passes."""
    from kubectl_sched.commands.new import write_starter
    from kubectl_sched.reports.terminal import say

    for line in write_starter(name):
        say(line)
