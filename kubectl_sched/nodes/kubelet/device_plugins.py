"""Makes a simulated node advertise its devices only while its device plugin's pod runs on it."""

from collections import defaultdict

from kubectl_sched.nodes.node_set import NodeSet
from kubectl_sched.nodes.simulated import SimulatedNodes, advertising
from kubectl_sched.rules.objects import Json, controller_of, uid_of
from kubectl_sched.rules.pods import node_of
from kubectl_sched.scenario.format.file import Scenario


class DevicePlugins:
    def __init__(self, scenario: Scenario, node_set: NodeSet, nodes: SimulatedNodes) -> None:
        self._groups = {node_set.names[alias]: node.group for alias, node in scenario.nodes.items()}
        self._nodes = nodes
        self._running: dict[str, set[str]] = defaultdict(set)

    def notice(self, pod: Json, running: bool) -> None:
        node, owner = node_of(pod), controller_of(pod)
        group = self._groups.get(node)
        if group and (owner.get("kind"), owner.get("name")) == ("DaemonSet", group.device_plugin):
            before = self._running[node]
            after = self._running[node] = before | {uid_of(pod)} if running else before - {uid_of(pod)}
            if bool(before) != bool(after):
                self._nodes.patch(node, advertising(group.devices if after else dict.fromkeys(group.devices, "0")))
