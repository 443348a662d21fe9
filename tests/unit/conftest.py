import json

import pytest
from hypothesis import HealthCheck, settings

from kubectl_sched.engine.loader import load_scenario

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    max_examples=50,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("repeatable")


@pytest.fixture
def load(tmp_path):
    """Loads a scenario from its text, or from its data."""

    def load(content):
        path = tmp_path / "case.yaml"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return load_scenario(path)

    return load


@pytest.fixture
def scenario(load):
    """Loads a scenario of these steps, written in YAML's flow style, and a closing expect."""

    def scenario(*steps, nodes="{general: {}}", top=""):
        listed = "".join(f"  - {step}\n" for step in (*steps, "expect: {pods: app=web, running: 1}"))
        return load(f"claim: It holds.\nnodes: {nodes}\nsteps:\n{listed}{top}\n")

    return scenario
