"""Builds the bundle for this machine, and writes krew's manifest for every bundle in the folder."""

import argparse
import subprocess
import sys
from pathlib import Path

from ci.bundle.build import build
from ci.bundle.errors import BundleError
from ci.bundle.manifest import write_manifest
from kubectl_sched.errors import UserFacingError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ci.bundle", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the files are written")
    parser.add_argument(
        "--url-base", metavar="URL", help="where the archives will be; without it, krew needs --archive"
    )
    parser.add_argument("--homepage", metavar="URL", help="the project's page, which krew shows")
    parser.add_argument("--manifest-only", action="store_true", help="build nothing; DIR holds the archives already")
    options = parser.parse_args()
    try:
        if not options.manifest_only:
            build(options.out)
        print(f"Wrote {write_manifest(options.out, options.url_base, options.homepage)}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {Path(error.cmd[0]).name} exited with {error.returncode}; its own message is above")
    except (BundleError, UserFacingError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
