# The Debian and Ubuntu packages that ./dev needs, and how it gets them.
# shellcheck shell=bash disable=SC2034

# Enough for the library alone.
toolchain_packages=(g++ cmake ninja-build ccache pkgconf libhwy-dev libxxhash-dev)
program_packages=(
    libpng-dev libassimp-dev libtomlplusplus-dev libcli11-dev nlohmann-json3-dev libfmt-dev
    libedit-dev libsqlite3-dev libpq-dev libngtcp2-dev libngtcp2-crypto-gnutls-dev libgnutls28-dev
    libsdl2-dev libepoxy-dev libglm-dev libgl1 libglx-mesa0 libegl1 libegl-mesa0 libgl1-mesa-dri
    libgdal-dev libopenexr-dev libmicrohttpd-dev libbullet-dev librecast-dev libjpeg-dev
    libimgui-dev libstb-dev libsodium-dev libtinygltf-dev libtinyobjloader-dev libdraco-dev
    libmeshoptimizer-dev libboost-dev libssl-dev
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libsodium-dev)
window_test_packages=(xvfb xauth xdotool)
database_test_packages=(postgresql pgbouncer)
lint_packages=(shellcheck python3 flake8 mypy)
reference_packages=(doxygen python3)
coverage_packages=(gcovr)
packaging_packages=(dpkg-dev file)
csharp_packages=(python3 mono-mcs mono-runtime)
outside_test_packages=(git gcc "${csharp_packages[@]}" libogre-1.12-dev)
cross_packages=(g++-aarch64-linux-gnu qemu-user g++-mingw-w64-x86-64-posix wine wine64)
godot_packages=(python3 gcc make tcl dpkg-dev zip)
web_packages=(python3)
bench_packages=(
    libbenchmark-dev libopenvdb-dev libvtk9-dev libtbb-dev libboost-iostreams-dev libblosc-dev
)

# In order of preference. Versions of clang-format disagree on a few lines, so the first is the one
# that Debian 12, Debian 13 and Ubuntu 24.04 all have.
clang_format_versions=(19 18 17 16)
clang_tidy_versions=(16 19 18 17)
# Clang with a libc++ that has all of C++20's ranges.
libcxx_versions=(19 20 18)

say() { printf '%s\n' "$@" >&2; }

fail() {
    say "$@"
    exit 2
}

has() { command -v "$1" >/dev/null; }

has_apt() { has apt-get && has dpkg-query; }

installed() {
    has_apt || return
    local package
    for package; do
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -x installed >/dev/null || return
    done
}

offers() { LC_ALL=C apt-cache policy "^$1\$" | grep 'Candidate: [0-9]' >/dev/null; }

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    # A machine that has just started is often busy with updates of its own.
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@" >&2
}

# Makes ready to install the named packages.
refresh_lists() {
    if ((EUID != 0)) && ! has sudo; then
        fail "There is no sudo here. As root, run:" "  apt-get update && apt-get install $*"
    fi
    # One broken source fails the update, and the others may still have all that is needed.
    apt_get update || say "Not every package list could be updated; trying with those at hand."
}

# Installs those of the packages that are missing. Without apt, it names them all and goes on.
need() {
    if ! has_apt; then
        say "This is not Debian or Ubuntu. Karst needs this system's equivalents of:"
        fold -s -w 96 <<<"$*" | sed 's/^/  /' >&2
        if ! has cmake || ! has ninja || ! has ccache; then
            fail "Install them, and run this again."
        fi
        return
    fi
    local package missing=()
    for package; do installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    say "Installing: ${missing[*]}"
    refresh_lists "${missing[@]}"
    apt_get install -y --no-install-recommends "${missing[@]}" ||
        fail "Could not install: ${missing[*]}" \
            "Karst builds on Debian 12 and later, and on Ubuntu 24.04 and later with universe."
}

# clang_tool NAME VERSION... prints the command for the first of the versions that is installed or
# can be, or else for any that is 16 or later.
clang_tool() {
    local name=$1 version
    shift
    # A fresh machine has no package lists, and so seems to offer nothing.
    if ! has "$name-$1" && has_apt && ! offers "$name"; then refresh_lists "$name-$1"; fi
    for version; do
        if ! has "$name-$version" && has_apt && offers "$name-$version"; then
            need "$name-$version"
        fi
        if has "$name-$version"; then
            echo "$name-$version"
            return
        fi
    done
    if has_apt; then need "$name"; fi
    [[ $("$name" --version 2>/dev/null) =~ version\ (1[6-9]|[2-9][0-9])\. ]] ||
        fail "Install $name, version 16 or later."
    echo "$name"
}
