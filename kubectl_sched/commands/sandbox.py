"""A sandbox that stays until it is interrupted."""

import contextlib
import shlex
import sys
import time

from kubectl_sched.kube.client import Client
from kubectl_sched.observe.playground import Playground
from kubectl_sched.outcomes import Interrupted
from kubectl_sched.reports.streams import check_output
from kubectl_sched.reports.terminal import say
from kubectl_sched.run.context import stop_signal
from kubectl_sched.run.lifecycle import private_folder
from kubectl_sched.run.signals import stopping_on_signals
from kubectl_sched.sandbox.plane import ControlPlane
from kubectl_sched.selection.flags import SandboxFlags
from kubectl_sched.selection.settings import sandbox_of
from kubectl_sched.text import counted


def serve_sandbox(flags: SandboxFlags, nodes: int) -> None:
    spec = sandbox_of(flags)
    with private_folder() as folder:
        with contextlib.suppress(Interrupted), stopping_on_signals(folder, at_once=True), ControlPlane(spec) as plane:
            client = Client(plane.connection)
            version = client.connect()
            with contextlib.closing(Playground(client)) as playground:
                playground.add_nodes(nodes)
                say(f"# Kubernetes {version} with {counted(nodes, 'simulated node')}. Ctrl-C removes it.")
                say(f"export KUBECONFIG={shlex.quote(str(plane.connection.kubeconfig))}")
                check_output()
                while True:
                    plane.keeper.check()
                    time.sleep(0.5)
        sys.exit(128 + (stop_signal(folder) or 0))
