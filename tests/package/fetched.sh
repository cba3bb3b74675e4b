#!/usr/bin/env bash
# Builds an outside project that fetches Karst from a git URL, as a shared library, and
# then loads that library from C#.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

mkdir karst
cp -r "$source"/{CMakeLists.txt,cmake,include,src} karst
git -C karst init --quiet --initial-branch=main
git -C karst add .
git -C karst -c user.name=Karst -c user.email= commit --quiet --message=Karst
cp -r "$source/tests/package/outside" "$source/examples/first_dig.cpp" .

cmake -S outside -B game -G Ninja "-DKARST_URL=file://$scratch/karst" -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
cmake --build game >log || fail "$(tail -n 40 log)"
expect dug game/first_dig

expect "Total Tests: 0" ctest --test-dir game --show-only
if grep 'command.*first_dig' game/compile_commands.json | grep -E ' -(W|f|O)'; then
    fail "Karst has added those flags to its host."
fi
library=$(find game -name libkarst.so)
expect karst_world_create nm --dynamic --defined-only "$library"
if nm --dynamic --defined-only --demangle "$library" | grep -vE ' karst(_|::)'; then
    fail "The library exports those, which are not Karst's."
fi
if nm --dynamic --defined-only --demangle "$library" | grep -E '^\w+ \w karst::(detail|c_api)'; then
    fail "The library exports those, which are private."
fi

mcs -unsafe -nowarn:649 -out:from_csharp.exe outside/ReleasedStructs.cs
LD_LIBRARY_PATH=$(dirname "$library") expect dug mono from_csharp.exe
