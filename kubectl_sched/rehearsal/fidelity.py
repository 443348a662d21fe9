"""Before any verdict: are the copy's placements the dump's?"""

from collections import defaultdict

from kubectl_sched.errors import NoVerdictError
from kubectl_sched.rehearsal.aftermath import Aftermath
from kubectl_sched.rehearsal.copy.blueprint import Blueprint
from kubectl_sched.rehearsal.copy.cluster_copy import ClusterCopy
from kubectl_sched.results import Result
from kubectl_sched.rules import kinds
from kubectl_sched.rules.objects import Json, controller_of, dig, name_of, namespace_of, uid_of
from kubectl_sched.rules.owners import owner_key
from kubectl_sched.rules.pods import is_active, node_of
from kubectl_sched.rules.taints import due_for_eviction
from kubectl_sched.text import counted, some


def check_placements(copy: ClusterCopy, blueprint: Blueprint) -> Result:
    """A pod that is missing from the copy is room that the real cluster does not have."""
    now = {(namespace_of(pod), name_of(pod)): pod for pod in copy.pod_history.pods() if is_active(pod)}
    dumped = list(filter(is_active, blueprint.objects[kinds.POD]))
    moved, warnings = [], []
    revisions = defaultdict(set)
    for pod in dumped:
        revisions[owner_key(pod)].add(controller_of(pod).get("name"))
    for pod in dumped:
        title, there = f"{namespace_of(pod)}/{name_of(pod)}", node_of(now.get((namespace_of(pod), name_of(pod)), {}))
        if not node_of(pod) and there:
            warnings.append(f"{title} is Pending in the dump, but the copy places it on {there}")
        elif node_of(pod) != there and _was_leaving(pod, copy):
            warnings.append(f"{title} is on {node_of(pod)} in the dump, from which a taint evicts it")
        elif node_of(pod) != there and len(revisions[owner_key(pod)]) > 1:
            warnings.append(f"{title} is on {node_of(pod)} in the dump, and a rollout that was under way removes it")
        elif node_of(pod) != there:
            moved.append(f"{title} on {node_of(pod)}")
    if moved:
        raise NoVerdictError(f"the copy's controllers removed {some(moved)}, so it differs from the dump; take another")
    if extra := [name_of(pod) for pod in now.values() if uid_of(pod) not in copy.originals and node_of(pod)]:
        warnings.append(f"the copy's controllers added {some(extra)}, which the dump lacks")
    placed = sum(map(bool, map(node_of, dumped)))
    claim, summary = "The copy's placements equal the dump's.", f"{counted(placed, 'placed pod')} copied"
    return Aftermath(copy).result(
        "copy", "placements", claim, failed=False, summary=summary, lines=[], warnings=warnings[:20], pods=[]
    )


def _was_leaving(pod: Json, copy: ClusterCopy) -> bool:
    node = copy.nodes.get(node_of(pod))
    return bool(node and dig(node, "spec", "taints") and due_for_eviction(pod, node))
