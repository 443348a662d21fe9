"""The parts of the bundle's build that need no network. ci.bundle_check tries a whole bundle."""

import hashlib
import re
import tarfile

import pytest
import yaml

from ci.bundle.archive import pack
from ci.bundle.errors import BundleError
from ci.bundle.interpreter import libraries_loaded_by
from ci.bundle.licenses import copy_wheel_licenses
from ci.bundle.manifest import write_manifest
from ci.bundle.platforms import PLATFORMS
from ci.bundle.wheels import AWS_SERVICES
from ci.generate import ROOT
from kubectl_sched import __version__
from kubectl_sched.settings import SUPPORTED_KUBERNETES


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_the_archive_has_no_links_and_anyone_can_read_it(tmp_path):
    folder = write(tmp_path / "bundle", {"bin/program": "code", "data": "text"})
    (folder / "bin/program").chmod(0o700)
    (folder / "data").chmod(0o600)
    (folder / "soft").symlink_to("data")
    (folder / "hard").hardlink_to(folder / "data")

    pack(folder, tmp_path / "a.tar.gz", [])

    with tarfile.open(tmp_path / "a.tar.gz") as tar:
        members = {each.name: (each.type, each.mode, each.size) for each in tar}
    expected = dict.fromkeys(("data", "hard", "soft"), (tarfile.REGTYPE, 0o644, 4))
    assert members == expected | {"bin": (tarfile.DIRTYPE, 0o755, 0), "bin/program": (tarfile.REGTYPE, 0o755, 4)}


def test_a_path_of_the_builders_machine_stops_the_build(tmp_path):
    folder = write(tmp_path / "bundle", {"lib/a.pyc": "\0/tmp/scratch-7/lib/a.py\0"})

    with pytest.raises(BundleError, match=r"lib/a\.pyc names scratch-7"):
        pack(folder, tmp_path / "a.tar.gz", ["scratch-7"])

    assert list(tmp_path.iterdir()) == [folder]


def test_a_library_is_copied_once_and_only_if_something_loads_it(tmp_path):
    files = {"_ssl.so": "libssl.so.3\0libc.so.6\0", "lib/libssl.so.3.6": "libssl.so.3\0@rpath/libcrypto.3.dylib\0"}
    write(tmp_path, files | {"lib/libcrypto.3.dylib": "", "lib/libtk.so": "libssl.so.3\0"})
    for name in ("libssl.so", "libssl.so.3"):
        (tmp_path / "lib" / name).symlink_to("libssl.so.3.6")

    loaded = libraries_loaded_by([tmp_path / "_ssl.so"], tmp_path / "lib")

    assert {each.name for each in loaded} == {"libssl.so.3", "libcrypto.3.dylib"}


def test_each_wheel_gives_its_licence_or_stops_the_build(tmp_path):
    wheels = {f"{name}-1.dist-info/METADATA": f"Name: {name}\nVersion: 1\n" for name in ("new", "old", "bare")}
    site = write(tmp_path / "site", wheels | {"new-1.dist-info/licenses/a/BSD": "a", "old-1.dist-info/COPYING": "b"})
    elsewhere, out = (tmp_path / "conda").joinpath, tmp_path / "out"

    with pytest.raises(BundleError, match="bare-1 comes with no licence"):
        copy_wheel_licenses(site, out, elsewhere)
    write(elsewhere("bare"), {"LICENSE": "c"})
    copy_wheel_licenses(site, out, elsewhere)

    copied = {str(each.relative_to(out)): each.read_text() for each in out.rglob("*") if each.is_file()}
    assert copied == {"new-1/a/BSD": "a", "old-1/COPYING": "b", "bare-1/LICENSE": "c"}


def test_the_manifest_lists_every_archive_in_the_folder(tmp_path):
    write(tmp_path, {each.archive_name: each.os + each.arch for each in PLATFORMS.values()})

    spec = yaml.safe_load(write_manifest(tmp_path, "https://example.com/v1/", None).read_text())["spec"]

    assert spec["version"] == f"v{__version__}"
    assert spec["platforms"] == [
        {
            "selector": {"matchLabels": {"os": system, "arch": arch}},
            "uri": f"https://example.com/v1/kubectl-sched-{__version__}-{system}-{arch}.tar.gz",
            "sha256": hashlib.sha256(f"{system}{arch}".encode()).hexdigest(),
            "bin": "kubectl-sched",
        }
        for system, arch in (("linux", "amd64"), ("linux", "arm64"), ("darwin", "arm64"))
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "holds no bundle"), ({"kubectl-sched-0.0.1-linux-amd64.tar.gz": ""}, "is not a bundle of version")],
)
def test_no_manifest_is_written_for_the_wrong_archives(tmp_path, files, cause):
    with pytest.raises(BundleError, match=cause):
        write_manifest(write(tmp_path, files), None, None)

    assert not (tmp_path / "sched.yaml").exists()


def test_the_bundle_keeps_every_aws_service_that_the_package_calls():
    source = "".join(path.read_text() for path in (ROOT / "kubectl_sched" / "aws").glob("*.py"))

    called = set(re.findall(r'"([a-z0-9-]+):[A-Z]\w+"', source))

    assert {"eks"} < called <= set(AWS_SERVICES)


def test_the_workflow_runs_kind_on_every_supported_version():
    workflow = yaml.safe_load((ROOT / ".github" / "workflows" / "tests.yaml").read_text())

    patches = workflow["jobs"]["kind"]["strategy"]["matrix"]["kubernetes"]

    assert tuple(each.removeprefix("v").rpartition(".")[0] for each in patches) == SUPPORTED_KUBERNETES
