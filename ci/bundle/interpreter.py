"""Copies the parts of a conda Python that the package can use."""

import shutil
from pathlib import Path

VERSION = "3.13"
PROGRAM = Path("bin", f"python{VERSION}")
STANDARD_LIBRARY = Path("lib", f"python{VERSION}")
SITE_PACKAGES = STANDARD_LIBRARY / "site-packages"
_FOR_DEVELOPERS = ("__pycache__", "config-*", "ensurepip", "idlelib", "pydoc_data", "site-packages", "venv")
_SELF_TESTS = ("test", "_test*", "_ctypes_test.*", "_xx*", "xx*", "__phello__")
_UNUSED = ("tkinter", "_tkinter.*", "turtle*", "curses", "_curses*", "readline.*", "sqlite3", "_sqlite3.*", "dbm")
# Python itself is linked statically. Wheels expect the system's libgcc_s and libstdc++, which must match each other.
_NOT_COPIED = ("libpython", "libgcc_s")


def copy_interpreter(prefix: Path, runtime: Path) -> None:
    (runtime / PROGRAM).parent.mkdir(parents=True)
    shutil.copy(prefix / PROGRAM, runtime / PROGRAM)
    left_out = shutil.ignore_patterns(*_FOR_DEVELOPERS, *_SELF_TESTS, *_UNUSED)
    shutil.copytree(prefix / STANDARD_LIBRARY, runtime / STANDARD_LIBRARY, ignore=left_out)
    for library in libraries_loaded_by([runtime / PROGRAM, *runtime.rglob("*.so")], prefix / "lib"):
        shutil.copy(library, runtime / "lib")


def libraries_loaded_by(programs: list[Path], folder: Path) -> set[Path]:
    """A library has several names, all but one of them links. Only the name that a program holds is ever opened."""
    candidates = {each for each in folder.glob("lib*") if each.is_file() and not each.name.startswith(_NOT_COPIED)}
    loaded: set[Path] = set()
    unread = list(programs)
    while unread:
        content = unread.pop().read_bytes()
        named = {each for each in candidates - loaded if f"{each.name}\0".encode() in content}
        loaded |= named
        unread += named
    return loaded
