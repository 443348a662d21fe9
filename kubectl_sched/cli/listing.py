from enum import StrEnum
from typing import Annotated

from typer import Option

from kubectl_sched.cli import options


class Format(StrEnum):
    text = "text"
    json = "json"


def list_catalogue(
    suites: options.Suites = None, output: Annotated[Format, Option("--output", "-o", help="The format.")] = Format.text
) -> None:
    """List the suites and their scenarios, with their claims."""
    from kubectl_sched.commands.listing import listing, listing_as_json, listing_as_text
    from kubectl_sched.reports.terminal import say

    render = listing_as_json if output is Format.json else listing_as_text
    say(render(listing(suites or [])))
