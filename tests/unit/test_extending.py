"""A new verb or add-on is one module, which must declare what keeps it safe."""

import sys

import pytest

from kubectl_sched.engine import loader, steps
from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.rights import Right, needed_rights
from kubectl_sched.errors import InputError
from kubectl_sched.scenario.runs_on import runs_on
from kubectl_sched.settings import Settings

DECLARATIONS = {
    "lint": """
    def lint(self, linter, arguments, step, at):
        linter.resolve_nodes([arguments], at)
""",
    "effects": """
    def effects(self, scenario, arguments):
        return Effects(simulation="reboots a node")
""",
    "rights": """
    def rights(self, scenario, arguments, step):
        return [(kinds.NODE, "update")]
""",
}
MODULE = """
from kubectl_sched.engine.verb import Verb
from kubectl_sched.rules import kinds
from kubectl_sched.scenario.format.step import Effects

class Reboot(Verb):
    name, arguments = "reboot", str

    def run(self, context, arguments, step):
        raise NotImplementedError
{declarations}
VERB = Reboot()
"""


@pytest.fixture
def add_verb(tmp_path, monkeypatch):
    def forget():
        sys.modules.pop(f"{steps.__name__}.reboot", None)
        for cached in (loader.all_verbs, loader.step_model, loader.file_model):
            cached.cache_clear()

    def add_verb(declarations):
        (tmp_path / "reboot.py").write_text(MODULE.format(declarations="".join(declarations)))
        monkeypatch.setattr(steps, "__path__", [*steps.__path__, str(tmp_path)])
        forget()

    yield add_verb
    forget()


def test_one_module_gives_a_verb_its_key_its_lint_its_nodes_and_its_rights(add_verb, scenario):
    add_verb(DECLARATIONS.values())

    loaded = scenario("reboot: general-0")

    assert runs_on(loaded).simulation == "reboots a node"
    assert Right("", "nodes", "update") in needed_rights([loaded], Settings(virtual_nodes=True))
    with pytest.raises(InputError, match=r"case\.yaml:4: the node or group 'genral' is not defined"):
        scenario("reboot: genral")


@pytest.mark.parametrize("left_out", DECLARATIONS)
def test_a_verb_that_leaves_out_a_declaration_is_refused(add_verb, left_out):
    add_verb(text for name, text in DECLARATIONS.items() if name != left_out)

    with pytest.raises(TypeError, match=left_out):
        loader.all_verbs()


def test_an_add_on_that_does_not_say_how_it_is_confined_is_refused():
    class Careless(AddOn):
        def rights(self, scenario):
            return []

    with pytest.raises(TypeError, match="confine"):
        Careless(name="careless", title="Careless", image="careless")
