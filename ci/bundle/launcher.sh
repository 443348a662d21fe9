#!/bin/sh
# Starts the bundled Python, isolated from PYTHON* variables and from the working folder.
# It sets no variable, because a kubeconfig's credential plugin would inherit it.
set -- "$(command -p readlink -f -- "$0")" "$@"
exec "${1%/*}/runtime/bin/python3.13" -IB "${1%/*}/runtime/start.py" "${0##*/}" "$@"
