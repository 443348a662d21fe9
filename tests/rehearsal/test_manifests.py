"""Reading what -f is given."""

import pytest

from kubectl_sched.errors import InputError
from kubectl_sched.rehearsal.manifests import read_manifests
from kubectl_sched.rules.objects import name_of

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: app, image: one}]}\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "chart.yaml").write_bytes(text.encode())
        return read_manifests([tmp_path / "chart.yaml"], "shop")

    return read


def test_a_rendered_chart_saved_on_windows_reads_like_a_clean_one(read):
    rendered = f"\ufeff---\n# Source: chart/templates/off.yaml\n---\n{POD}---\n".replace("\n", "\r\n")

    assert read(rendered) == read(POD)


def test_of_two_alike_the_later_counts(read):
    [pod] = read(f"{POD}---\n{POD.replace('one', 'two')}").workloads

    assert (pod["metadata"]["namespace"], pod["spec"]["containers"][0]["image"]) == ("shop", "two")


def test_two_with_one_generated_name_are_both_kept(read):
    generated = POD.replace("name: web", "generateName: web-")

    assert len(set(map(name_of, read(f"{generated}---\n{generated}").workloads))) == 2


def test_no_volume_can_make_the_sandbox_delete_a_folder(read):
    spec = "{hostPath: {path: /tmp/data}, persistentVolumeReclaimPolicy: Delete}"

    [volume] = read(f"apiVersion: v1\nkind: PersistentVolume\nmetadata: {{name: data}}\nspec: {spec}").support

    assert volume["spec"]["persistentVolumeReclaimPolicy"] == "Retain"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("kind: Pod", "kind: POD", "chart.yaml:2: the kind 'POD' is not spelled"),
        ("kind: Pod", "kind: Pod.", "chart.yaml:2: the kind 'Pod.' is not spelled"),
        ("v1", "../version", "chart.yaml:1: '../version' is not an apiVersion"),
        ("name: web", "labels: {}", "chart.yaml:1: this Pod needs metadata.name"),
        (POD, "# nothing was rendered\n", "there is no workload here"),
    ],
)
def test_what_would_be_passed_over_is_refused(read, old, new, words):
    with pytest.raises(InputError, match=words):
        read(POD.replace(old, new))
