"""`expect`: waits for an outcome of pods, of another object or of an API."""

from kubectl_sched.diagnosis.new_wording import may_have_new_wording, without_messages
from kubectl_sched.documents import Location
from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.engine.judging.objects import expect_object
from kubectl_sched.engine.judging.pods import expect_pods
from kubectl_sched.engine.verb import Rights, Verb
from kubectl_sched.outcomes import Failure
from kubectl_sched.rules import kinds
from kubectl_sched.scenario.format.expectation import Event, Expect
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.references import parse_reference
from kubectl_sched.scenario.format.step import Effects, Step
from kubectl_sched.scenario.lint import Linter


class ExpectVerb(Verb[Expect]):
    """Waits for an outcome."""

    name = "expect"
    arguments = Expect
    changes_cluster = False

    def lint(self, linter: Linter, arguments: Expect, step: Step, at: Location) -> None:
        linter.check_namespace(arguments.namespace, linter.scenario.document, (*at, "namespace"))
        linter.resolve_nodes(arguments.nodes, (*at, "nodes"))
        linter.resolve_nodes(list(arguments.placed), (*at, "placed"))
        if arguments.object and arguments.object.startswith("node/") and "${" not in arguments.object:
            linter.resolve_nodes([arguments.object.removeprefix("node/")], (*at, "object"))
        judged = [(each.pods, each.namespace) for each in linter.scenario.expectations]
        if arguments.states("unchanged") and (arguments.pods, arguments.namespace) not in judged:
            raise linter.error((*at, "unchanged"), f"'unchanged' needs an earlier expect on {arguments.pods}")

    def effects(self, scenario: Scenario, arguments: Expect) -> Effects:
        placement = arguments.nodes or arguments.placed or arguments.spread or arguments.node_match or arguments.pending
        follows_drain = any(each.verb == "drain" for each in scenario.steps)
        return Effects(
            simulation="asserts placement after a drain, which takes a cordon" if placement and follows_drain else "",
            asserts=True,
            seconds=(arguments.not_before or 0) + (arguments.lasting or 0) + arguments.states("unchanged"),
        )

    def rights(self, scenario: Scenario, arguments: Expect, step: Step) -> Rights:
        if arguments.object:
            reference = parse_reference(arguments.object)
            if kind := kinds.BY_WORD.get(reference.kind):
                yield kind, "get" if reference.name else "list"

    def run(self, context: ScenarioContext, arguments: Expect, step: Step) -> None:
        try:
            _judge(context, arguments)
        except Failure as failure:
            if not failure.in_other_words and may_have_new_wording(context.run.version):
                failure.in_other_words = _holds_but_for_wording(context, arguments)
            raise


def _judge(context: ScenarioContext, expect: Expect) -> None:
    if expect.pods:
        expect_pods(context, expect)
    else:
        expect_object(context, expect)


def _holds_but_for_wording(context: ScenarioContext, expect: Expect) -> bool:
    events = [Event(reason=each.reason) for each in expect.event if each.reason]
    match = without_messages(expect.match)
    if (events, match) == (expect.event, expect.match):
        return False
    try:
        _judge(context, expect.model_copy(update={"event": events, "match": match}))
    except Failure as failure:
        return failure.in_other_words
    return True


VERB = ExpectVerb()
