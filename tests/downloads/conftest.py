import pytest

from kubectl_sched.sandbox.binaries import find_binaries
from kubectl_sched.sandbox.fetch import conda_forge, releases
from kubectl_sched.sandbox.fetch.mirror import Site
from kubectl_sched.settings import SandboxSpec
from tests.downloads.site import served_site


@pytest.fixture(scope="session")
def real_programs():
    return find_binaries(SandboxSpec())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECTL_SCHED_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.fixture
def site(cache, monkeypatch):
    """In this process, it takes the place of both makers and of conda-forge."""
    with served_site() as site:
        monkeypatch.delenv("KUBECTL_SCHED_MIRROR", raising=False)
        monkeypatch.setattr(releases, "KUBERNETES_SITE", Site(site.url))
        monkeypatch.setattr(releases, "ETCD_SITE", Site(site.url))
        monkeypatch.setattr(conda_forge, "CHANNEL", f"{site.url}/conda")
        yield site


@pytest.fixture
def mirror(site, monkeypatch):
    monkeypatch.setenv("KUBECTL_SCHED_MIRROR", f"{site.url}/")
    return site
