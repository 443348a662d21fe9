"""From the kind/name that a step writes to the object that it means."""

from kubectl_sched.engine.context import ScenarioContext
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes.provisioned import NODE_CLAIM
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.text import suggest


def kind_called(context: ScenarioContext, word: str) -> Kind:
    """A built-in kind, one that the scenario applies, or kind.group as in kubectl."""
    for manifest in context.scenario.manifests:
        if manifest["kind"].lower() == word:
            found = context.client.kind_of(manifest)
            return kinds.BY_WORD[word] if found == kinds.BY_WORD.get(word) else found
    if word in kinds.BY_WORD:
        return kinds.BY_WORD[word]
    if context.provisioned and word in (NODE_CLAIM.name.lower(), NODE_CLAIM.plural):
        return NODE_CLAIM
    name, _, group = word.partition(".")
    if api_version := context.client.preferred_versions().get(group):
        for kind in context.client.served(api_version):
            if name in (kind.name.lower(), kind.plural):
                return kind
    hint = suggest(word, kinds.BY_WORD) or "; write a custom one as kind.group"
    raise NoVerdictError(f"the cluster serves no kind '{word}'{hint}")


def object_name(context: ScenarioContext, kind: Kind, written: str) -> str:
    if kind is kinds.NODE and (names := context.node_names([written])):
        return names[0]
    return context.renderer.name_for(kind.name, written)
