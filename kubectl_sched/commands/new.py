"""The scenario that `new` writes."""

import re
import shlex
from pathlib import Path

from kubectl_sched.errors import InputError
from kubectl_sched.reports.terminal import say
from kubectl_sched.scenario.catalogue import data_folder
from kubectl_sched.text import shorten

_SCHEMA = "scenario.schema.json"
_STARTER = f"""\
# yaml-language-server: $schema=./{_SCHEMA}
claim: A pod that selects a label no node has stays Pending, and runs once the selector is dropped.
nodes:
  general: {{count: 1}} # add zones, labels, taints or devices as the claim needs
steps:
  - apply:
      deployment: web
      replicas: 2
      strategy: {{type: Recreate}}
      nodeSelector: {{example.com/disk: ssd}}
  - expect: {{pods: deployment/web, running: 0, pending: 2, because: node-affinity}}

  # The control: lift the cause, and see the pods run.
  - patch: {{deployment: web, nodeSelector: null}}
  - expect: {{pods: deployment/web, running: 2, nodes: general}}
"""


def write_starter(name: str) -> None:
    """The schema goes beside it, so that an editor finds it on any machine."""
    path = Path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
    if not re.fullmatch(r"\w[\w.-]{0,99}", path.stem) or name.endswith("/"):
        raise InputError(f"'{shorten(name, 100)}' is not a name; use up to 100 letters, digits and dashes")
    if path.name == "kubectl-sched.yaml":
        raise InputError("kubectl-sched.yaml is the name of the project file; choose another")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(_STARTER)
        if not (schema := path.with_name(_SCHEMA)).exists():
            schema.write_bytes((data_folder() / "docs" / "schemas" / _SCHEMA).read_bytes())
            say(f"Wrote {schema}, for your editor.")
    except OSError as error:
        exists = isinstance(error, FileExistsError) and error.filename == str(path)
        cause = "the file exists already; choose another name" if exists else f"cannot be written: {error.strerror}"
        raise InputError.at(path, None, cause) from None
    say(f"Wrote {path}. Run it with: kubectl sched verify --sandbox {shlex.quote(str(path))}")
