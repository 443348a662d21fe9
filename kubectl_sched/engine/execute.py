"""Runs one scenario from its requirements to its result."""

import contextlib
import dataclasses
import shlex
import time
from collections.abc import Callable, Iterator
from functools import partial

from kubectl_sched.engine.context import ScenarioContext, new_suffix
from kubectl_sched.engine.failure.disturbance import DisturbanceCheck
from kubectl_sched.engine.failure.evidence import evidence_of, explain_failure
from kubectl_sched.engine.isolation.guard import is_guarded
from kubectl_sched.engine.isolation.tenants import warnings_without_guard
from kubectl_sched.engine.judging.objects import expect_object
from kubectl_sched.engine.judging.pods import expect_pods
from kubectl_sched.engine.probing import barriers
from kubectl_sched.engine.probing.admission import acts
from kubectl_sched.engine.probing.scoring import check_scoring
from kubectl_sched.engine.requirements import check_requirements, may_simulate, real_node_set, simulated_node_set
from kubectl_sched.engine.setup import set_up
from kubectl_sched.engine.steps.apply import apply
from kubectl_sched.engine.steps.delete import delete
from kubectl_sched.engine.steps.deschedule import deschedule
from kubectl_sched.engine.steps.drain import drain
from kubectl_sched.engine.steps.evict import evict
from kubectl_sched.engine.steps.node import node
from kubectl_sched.engine.steps.pod import pod
from kubectl_sched.engine.teardown import tear_down
from kubectl_sched.errors import NoVerdictError, UserFacingError
from kubectl_sched.nodes.node_set import NodeSet
from kubectl_sched.outcomes import Disturbed, Failure, Interrupted, NeedsSimulation, Skip, StaleChoice
from kubectl_sched.results import CUT_SHORT, NOT_STARTED, Outcome, Result
from kubectl_sched.run.context import RunContext
from kubectl_sched.sandbox.plane import ControlPlane
from kubectl_sched.scenario.catalogue import data_folder, topic_of
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.scenario.format.step import Step
from kubectl_sched.scenario.hazards import hazards_of
from kubectl_sched.scenario.runs_on import nodes_made_unready
from kubectl_sched.text import one_line, printable

_ON_BY_DEFAULT = ("DefaultTolerationSeconds",)
_MOST_CHOICES = 5


def _expect(context: ScenarioContext, step: Step) -> None:
    assert step.expect
    judge = expect_pods if step.expect.pods else expect_object
    judge(context, step.expect)


STEPS: dict[str, Callable[[ScenarioContext, Step], None]] = {
    "apply": apply,
    "patch": apply,
    "delete": delete,
    "node": node,
    "pod": pod,
    "evict": evict,
    "drain": drain,
    "deschedule": deschedule,
    "expect": _expect,
}


@dataclasses.dataclass
class _Remarks:
    """Said beside the outcome, whatever that is."""

    warnings: list[str] = dataclasses.field(default_factory=list)
    disturbance: str = ""


def run_scenario(run: RunContext, scenario: Scenario) -> Result:
    result = Result(topic_of(scenario.path), scenario.path.stem, scenario.file.claim, "passed")
    # Memory pressure would evict the pods of any scenario beside it.
    presses = scenario.file.requires.disposable_nodes and run.settings.disposable_nodes
    result.path = "" if scenario.path.is_relative_to(data_folder() / "scenarios") else str(scenario.path)
    remarks = _Remarks()
    with run.lock("cluster", alone=presses if run.among_tenants else scenario.file.exclusive):
        began = time.monotonic()
        try:
            run.check_stop()
        except Interrupted:
            result.circumstance = "interrupted"
            return _conclude(result, "skipped", NOT_STARTED)
        try:
            check_requirements(run, scenario)
            with _suitable_run(run, scenario) as suitable:
                _run_undisturbed(suitable, scenario, result, remarks)
        except Skip as skip:
            result.nodes, result.evidence, result.circumstance = "none", {}, skip.circumstance
            _conclude(result, "skipped", str(skip))
        except Disturbed as again:
            result.circumstance = "disturbed"
            _conclude(result, "error", f"no verdict, because the scenario was disturbed a second time: {again}")
        except Interrupted:
            result.circumstance = "interrupted"
            _conclude(result, "error", CUT_SHORT)
        except UserFacingError as error:
            _conclude(result, "error", str(error), f"Claim: {result.claim}\nFile:  {scenario.path}\nError: {error}")
    if remarks.disturbance:
        restart = one_line(f"started again, because {remarks.disturbance}", 1000)
        if result.outcome == "skipped":
            result.summary += f" (It had {restart}.)"
        result.summary = result.summary or restart
        result.detail = f"{result.detail}\nThe scenario was {restart}.".lstrip()
    result.warn([one_line(each, 1000) for each in dict.fromkeys(remarks.warnings)])
    result.seconds = time.monotonic() - began
    return result


def _conclude(result: Result, outcome: Outcome, summary: str, detail: str = "") -> Result:
    result.outcome, result.summary, result.detail = (outcome, one_line(summary, 1000), printable(detail or summary))
    return result


@contextlib.contextmanager
def _suitable_run(run: RunContext, scenario: Scenario) -> Iterator[RunContext]:
    """The run itself, or a second sandbox for a scenario that needs another admission plugin."""
    spec = run.settings.sandbox
    enabled = [*_ON_BY_DEFAULT, *(spec.admission_plugins if spec else [])]
    if not spec or not (missing := [each for each in scenario.file.requires.admission if each not in enabled]):
        yield run
        return
    spec = dataclasses.replace(spec, admission_plugins=spec.admission_plugins + missing)
    with run.lock("second-sandbox", alone=True), ControlPlane(spec, run.check_stop) as plane:
        second = RunContext.create(
            plane.folder, dataclasses.replace(run.settings, connection=plane.connection, sandbox=spec)
        )
        second.stop_folder = run.folder
        yield second


def _run_undisturbed(run: RunContext, scenario: Scenario, result: Result, remarks: _Remarks) -> None:
    """Only evidence of an outside disturbance makes a scenario run again, and only once."""
    try:
        _run_on_best_nodes(run, scenario, result, remarks)
    except Disturbed as disturbance:
        remarks.disturbance = str(disturbance)
        _run_on_best_nodes(run, scenario, result, remarks)


def _run_on_best_nodes(run: RunContext, scenario: Scenario, result: Result, remarks: _Remarks) -> None:
    try:
        _run_on_real_nodes(run, scenario, result, remarks)
    except NeedsSimulation as why:
        suffix = new_suffix()
        node_set = simulated_node_set(run, scenario, suffix, why)
        if run.among_tenants and scenario.nodes and not is_guarded(run):
            remarks.warnings += warnings_without_guard(run)
        check_scoring(run, scenario, partial(_run_probe, run, remarks))
        takes_turns = run.among_tenants and nodes_made_unready(scenario)
        with run.lock("unready", alone=True) if takes_turns else contextlib.nullcontext():
            _run_on(run, scenario, node_set, suffix, result, remarks)


def _run_on_real_nodes(run: RunContext, scenario: Scenario, result: Result, remarks: _Remarks) -> None:
    for choices_made in range(_MOST_CHOICES):
        afresh = bool(choices_made or remarks.disturbance)
        node_set = real_node_set(run, scenario, afresh=afresh, may_wait=not may_simulate(run, scenario))
        try:
            return _run_on(run, scenario, node_set, new_suffix(), result, remarks)
        except StaleChoice as stale:
            last_change = str(stale)
    raise NeedsSimulation(f"its nodes changed each time before it could start: {last_change}", circumstance="disturbed")


def _run_probe(run: RunContext, remarks: _Remarks, probe: Scenario) -> Result:
    result = Result("", "", probe.file.claim, "passed")
    _run_on_best_nodes(run, probe, result, remarks)
    return result


def _run_on(
    run: RunContext, scenario: Scenario, node_set: NodeSet, suffix: str, result: Result, remarks: _Remarks
) -> None:
    result.nodes = "none" if not scenario.nodes else "simulated" if node_set.simulated else "real"
    context = ScenarioContext(run, scenario, node_set, suffix)
    keep = False
    try:
        run.check_stop()
        set_up(context)
        if context.real_nodes or context.provisioned:
            remarks.warnings += hazards_of(scenario)
        _run_steps(context, result)
        keep = result.outcome != "passed" and run.settings.keep_failed and run.among_tenants
    except Failure as failure:
        _conclude(result, "failed", str(failure), f"Claim: {result.claim}\nFile:  {scenario.path}\nIt {failure}")
    finally:
        if context.provisioned and context.provisioned.ever:
            result.nodes = "simulated" if context.are_nodes_simulated else "real"
        remarks.warnings += tear_down(context, keep=keep)
    if keep:
        kubeconfig = run.settings.connection.kubeconfig
        flags = [*(["--kubeconfig", kubeconfig] if kubeconfig else []), "--context", run.client.target.context]
        look = shlex.join(["kubectl", *flags, "-n", context.namespace, "get", "all,pdb,events"])
        result.detail += printable(f"\n\nKept. To inspect it: {look}\nTo remove it: kubectl sched cleanup")


def _run_steps(context: ScenarioContext, result: Result) -> None:
    asserted = False
    disturbance = DisturbanceCheck(context)
    context.check_undisturbed = disturbance.glance
    for index, step in enumerate(context.scenario.file.steps):
        place = context.scenario.place_of(index)
        try:
            for support in context.supports if index == 0 else []:
                support.prepare(context)
            asserted |= _run_step(context, step) and step.asserts
            disturbance.glance()  # A pass that someone else brought about is no evidence.
        except Failure as failure:
            disturbance.examine()
            result.evidence, detail = explain_failure(context, step, failure, place)
            _conclude(result, "failed", context.as_written(str(failure)), detail)
            return
        except NoVerdictError as error:
            with contextlib.suppress(NoVerdictError):
                disturbance.examine()
            _conclude(result, "error", str(error), f"Claim: {result.claim}\nStep:  {place}\nError: {error}")
            return
    if not asserted:
        raise Skip("'when' and 'unless' left out every step that asserts something")
    result.evidence = evidence_of(context)


def _run_step(context: ScenarioContext, step: Step) -> bool:
    """False if the step does not apply to this cluster."""
    context.run.check_stop()
    # An add-on's controller may act after any pause, so its scenarios never fail early.
    patient = any(name != "descheduler" for name in context.scenario.file.requires.add_ons)
    context.waiter.begin_step(
        step.timeout or (context.patience if patient else None), is_limit_fixed=bool(step.timeout)
    )
    if not all(acts(context, plugin) for plugin in step.when) or any(acts(context, plugin) for plugin in step.unless):
        return False
    if not step.node:
        barriers.catch_up(context)
    if not step.expect:
        context.changed_at = time.monotonic()
    STEPS[step.verb](context, step)
    return True
