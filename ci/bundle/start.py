"""What the bundle's launcher runs. Its arguments are the name that was typed, the launcher's path, and the user's."""

import os
import sys
from pathlib import Path

# Debian and its kin; Red Hat and Amazon Linux; SUSE; macOS.
_SYSTEM_AUTHORITIES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)


def trust_the_usual_authorities() -> None:
    """The bundled OpenSSL looks for them in a folder that was fixed when it was installed."""
    if os.environ.get("SSL_CERT_FILE"):
        return
    if not (authorities := next((each for each in _SYSTEM_AUTHORITIES if Path(each).is_file()), None)):
        import certifi

        authorities = certifi.where()
    # OpenSSL sees what putenv sets. os.environ, from which a credential plugin's variables are made, does not.
    os.putenv("SSL_CERT_FILE", authorities)


if __name__ == "__main__":
    trust_the_usual_authorities()
    name, _, *arguments = sys.argv[1:]
    sys.argv = [name, *arguments]
    if name == "kubectl_complete-sched":
        from kubectl_sched.cli.completion import main
    else:
        from kubectl_sched.cli import main
    main()
