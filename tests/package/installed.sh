#!/usr/bin/env bash
# Unpacks the .deb, and does the main job from there with the source out of reach.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cpack --config "$build/CPackConfig.cmake" -B packages >/dev/null
expect libsqlite3 dpkg-deb --field packages/karst_*.deb Depends
expect bin/karst-sandbox tar -tf packages/karst-*.tar.gz
dpkg-deb --extract packages/karst_*.deb root
if grep -rlF -e "$source/" -e "$build/" root; then fail "Those files name the source."; fi

hidden=()
if unshare --map-root-user --mount true 2>/dev/null; then
    # shellcheck disable=SC2016
    hidden=(unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$source")
fi
karst() { HOME=$scratch "${hidden[@]}" root/usr/bin/karst "$@"; }

scene=root/usr/share/karst/scenes/heightmap.toml
hash=$(karst run $scene --json --save world.db <<<$'explode 0 0 0 30\nhash' | tail -n 1)
expect "$hash" karst run $scene --json --save world.db <<<hash
[[ $(karst run $scene --json <<<hash) != "$hash" ]] || fail "The explosion changed nothing."
HOME=$scratch "${hidden[@]}" root/usr/bin/karst-sandbox $scene --size 64x64 --screenshot a.png
expect PNG file a.png

# shellcheck source=packaging/completion.bash
source root/usr/share/bash-completion/completions/karst
complete_words() {
    COMP_WORDS=(root/usr/bin/karst "$@") COMP_CWORD=$#
    _karst root/usr/bin/karst || true
    echo "${COMPREPLY[*]}"
}
expect verify complete_words save v
expect --listen complete_words serve scene.toml --li
for subcommand in $(complete_words ""); do
    expect " $subcommand " cat root/usr/share/man/man1/karst.1
done
