# What the tests of packages share. Each is given the source folder and the build folder.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

source=$1 build=$2 scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Each run has another scratch folder, which ccache must leave out of its keys.
if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
fi

fail() {
    echo "$*" >&2
    exit 1
}

# expect TEXT COMMAND... fails unless the command succeeds and says the text.
expect() {
    local said
    said=$("${@:2}") || fail "This failed: ${*:2}" "$said"
    [[ $said == *"$1"* ]] || fail "This did not say $1: ${*:2}" "$said"
}
