#!/usr/bin/env bash
# Builds outside programs against an installation that has been moved: by CMake and by pkg-config.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix first >/dev/null
mv first prefix
cp -r "$source/tests/package/outside" "$source"/examples/{first_dig.cpp,from_c.c,server_in_c.c} .

cmake -S outside -B game -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/prefix" >/dev/null
cmake --build game
expect "all adapters work" game/with_adapters

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name karst.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs karst)
cc -std=c99 from_c.c "${flags[@]}" -o from_c
expect dug ./from_c
read -ra flags < <(pkg-config --cflags --libs karst-quic karst-sqlite)
cc -std=c99 server_in_c.c "${flags[@]}" -o server_in_c
expect coins ./server_in_c
read -ra flags < <(pkg-config --cflags --libs karst-{scene,sqlite,postgres,quic,websocket,bullet,recast})
c++ -std=c++20 outside/with_adapters.cpp "${flags[@]}" -o with_adapters
expect "all adapters work" ./with_adapters
