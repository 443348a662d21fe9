"""`verify --from` for promises, which need an API server and a scheduler, and so run on a copy of the dump."""

from dataclasses import replace

from kubectl_sched.commands.copy_version import note_version, versions_text, with_programs
from kubectl_sched.commands.session import Session
from kubectl_sched.plugin.launch import Launch, run_items
from kubectl_sched.rehearsal.copy.for_promises import blueprint_for_promises, copy_for_promises
from kubectl_sched.results import Result
from kubectl_sched.rules import kinds
from kubectl_sched.run.context import RunContext
from kubectl_sched.scenario.format.file import Scenario
from kubectl_sched.selection.choice import Choice
from kubectl_sched.settings import SandboxSpec, Settings
from kubectl_sched.state import shapes
from kubectl_sched.state.dump import Dump
from kubectl_sched.state.source import resource_name

_READ_BY_ADMISSION = (kinds.NAMESPACE, kinds.LIMIT_RANGE, shapes.ADMISSION_POLICY)


def results_on_a_copy(
    session: Session, promises: list[Scenario], dump: Dump, spec: SandboxSpec, settings: Settings, jobs: int
) -> list[Result]:
    blueprint = blueprint_for_promises(dump)
    notes = ["webhooks did not run", *(note for note in blueprint.notes if "policies with parameters" in note)]
    if lacking := [resource_name(kind) for kind in (*_READ_BY_ADMISSION, shapes.NODE_POOL) if not dump.has(kind)]:
        notes.append(f"the dump has no {', '.join(lacking)}")
    spec = with_programs(session, spec)
    with copy_for_promises(blueprint, spec, session.check_stop) as connection:
        (folder := session.folder / "copy").mkdir()
        run = RunContext.create(folder, replace(settings, connection=connection, pull_secret=None))
        run.stop_folder, run.dump = session.folder, dump
        run.connect()
        run.prepare_to_fork()
        caveat = f"In this copy, {'; '.join([*note_version(session, spec, run.version), *notes])}."
        session.terminal.line(f"Promises are judged on a copy, on {versions_text(spec, run.version)}. {caveat}")
        results = run_items(Launch(folder, Choice(promises, []), run), session.terminal, jobs)
    for result in results:
        result.detail = f"{result.detail}\n{caveat}".lstrip()
    return results
