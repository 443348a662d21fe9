"""The plugin in someone's own project."""

import json
import shutil
import subprocess
import sys

import pytest
from servers import write_kubeconfig

from ci.support.command import environment, read_cases, verify
from ci.support.staging import node, staged
from kubectl_sched.scenario.catalogue import built_in_scenarios

SERVED = "claim: An API is served.\nsteps: [{expect: {api: %s}}]"
# It imports a module that lies beside it, as a Python program may.
CREDENTIAL_PLUGIN = """
import json, beside
status = {"token": beside.TOKEN, "expirationTimestamp": "2000-01-01T00:00:00Z"}
print(json.dumps({"kind": "ExecCredential", "status": status}))
"""


@pytest.fixture(scope="module")
def cluster():
    with staged([node("general")]) as cluster:
        yield cluster


@pytest.fixture
def project(tmp_path):
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["kubectl_sched.plugin.hooks"]')
    (tmp_path / "scenarios").mkdir()
    return tmp_path


def run_pytest(project, *arguments, **variables):
    command = [sys.executable, "-m", "pytest", *map(str, arguments)]
    return subprocess.run(command, cwd=project, env=environment(**variables), capture_output=True, text=True)


def test_a_project_with_no_scenario_contacts_no_cluster(project):
    installed = project / ".venv" / "lib" / "kubectl_sched" / "_data" / "scenarios" / "pdb"
    installed.mkdir(parents=True)
    shutil.copy(built_in_scenarios()["pdb/pdb-blocks-drain"], installed)
    (project / "test_own.py").write_text("def test_own(): pass")

    done = run_pytest(project)  # Any attempt to connect would fail, since the kubeconfig is empty.

    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 passed" in done.stdout


def test_an_error_is_not_a_failure(cluster, project):
    (project / "scenarios" / "wrong.yaml").write_text(SERVED % "example.com/v1")
    (project / "scenarios" / "unjudged.yaml").write_text(
        "claim: A.\nsteps: [{expect: {object: widget/a, absent: true}}]"
    )

    done = run_pytest(project, "--junitxml=out.xml", KUBECONFIG=cluster.kubeconfig)

    outcomes = {name: case.outcome for name, case in read_cases(project / "out.xml").items()}
    assert outcomes == {"wrong": "failed", "unjudged": "error"}, done.stdout


def test_a_python_credential_plugin_works_at_each_renewal(cluster, project):
    token = json.loads(cluster.kubeconfig.read_text())["users"][0]["user"]["token"]
    (project / "beside.py").write_text(f"TOKEN = {token!r}")
    (project / "plugin.py").write_text(CREDENTIAL_PLUGIN)
    (project / "scenarios" / "served.yaml").write_text(SERVED % "apps/v1")
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": sys.executable}
    plugin["args"] = [str(project / "plugin.py")]

    ran = verify(project / "scenarios", KUBECONFIG=write_kubeconfig(project / "config", cluster, {"exec": plugin}))

    assert ran.code == 0, ran.output


def test_for_and_not_before_apply_to_an_api(cluster, project):
    (project / "scenarios" / "stays.yaml").write_text(SERVED % "apps/v1, for: 1s")
    (project / "scenarios" / "too-soon.yaml").write_text(SERVED % "apps/v1, notBefore: 1s")

    ran = verify(project / "scenarios", KUBECONFIG=cluster.kubeconfig)

    assert ran.named("passed") == {"stays"}
    assert ran.cases["stays"].seconds >= 1
    assert "not before 1s" in ran.cases["too-soon"].text


def test_keep_failed_says_that_a_sandbox_keeps_nothing():
    ran = verify("--sandbox", "--keep-failed", "--suite", "smoke", "--dry-run")

    assert ran.code == 0
    assert "--keep-failed keeps nothing with --sandbox" in ran.output
