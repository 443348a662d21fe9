"""From the kind/name that a step writes to the object that it means."""

from kubectl_sched.engine.context import Stage
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.nodes.provisioned import NODE_CLAIM
from kubectl_sched.rules import kinds
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.text import suggest


def kind_called(stage: Stage, word: str) -> Kind:
    """A built-in kind, one that the scenario applies, or kind.group as in kubectl."""
    for manifest in stage.scenario.manifests:
        if manifest["kind"].lower() == word:
            found = stage.client.kind_of(manifest)
            return kinds.BY_WORD[word] if found == kinds.BY_WORD.get(word) else found
    if word in kinds.BY_WORD:
        return kinds.BY_WORD[word]
    if stage.provisioned and word in (NODE_CLAIM.name.lower(), NODE_CLAIM.plural):
        return NODE_CLAIM
    name, _, group = word.partition(".")
    api_version = stage.client.preferred_versions().get(group)
    for kind in stage.client.served(api_version) if api_version else []:
        if name in (kind.name.lower(), kind.plural):
            return kind
    hint = suggest(word, kinds.BY_WORD) or "; write a custom one as kind.group"
    raise NoVerdictError(f"the cluster serves no kind '{word}'{hint}")


def object_name(stage: Stage, kind: Kind, written: str) -> str:
    if kind is kinds.NODE and (names := stage.node_names([written])):
        return names[0]
    return stage.renderer.name_for(kind.name, written)
