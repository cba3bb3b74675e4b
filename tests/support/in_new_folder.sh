#!/usr/bin/env bash
# Runs a command in a new, empty folder, and then removes that.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$@"
