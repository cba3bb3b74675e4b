# Builds and runs tests/cross for each compiler and system. ./dev sources it.
# shellcheck shell=bash disable=SC2154

# cross_build NAME CMAKE_ARGUMENTS...
cross_build() {
    local folder=$root/build/cross/$1
    say "== Building for $1"
    cmake -S "$root/tests/cross" -B "$folder" -G Ninja --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        "${@:2}" >/dev/null
    compile "$folder"
}

# cross_run NAME ARGUMENTS...
cross_run() {
    case $1 in
        aarch64) qemu-aarch64 aarch64/same_bits "${@:2}" ;;
        windows) WINEPREFIX=$PWD/wine WINEDEBUG=-all wine windows/same_bits.exe "${@:2}" ;;
        wasm) node "$web_folder/wasm/cross/same_bits.js" "${@:2}" ;;
        *) "$1/same_bits" "${@:2}" ;;
    esac
}

cross_all() {
    local clang=$1 headers=$root/build/cross/headers name saves=()
    # Apart, or the other system's compiler would find this one's C library beside them.
    mkdir -p "$headers"
    ln -sfn /usr/include/hwy /usr/include/xxhash.h "$headers"
    local foreign=("-DKARST_HIGHWAY_HEADERS=$headers" "-DXXHASH_INCLUDE_DIR=$headers"
        -DCMAKE_EXE_LINKER_FLAGS=-static)
    cross_build gcc -DCMAKE_CXX_COMPILER=g++
    cross_build clang "-DCMAKE_CXX_COMPILER=clang++${clang#clang}"
    cross_build libcxx "-DCMAKE_CXX_COMPILER=clang++${clang#clang}" \
        -DCMAKE_CXX_FLAGS=-stdlib=libc++ "-DKARST_HIGHWAY_HEADERS=$headers"
    cross_build aarch64 "${foreign[@]}" -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_FLAGS=-Wno-psabi
    cross_build windows "${foreign[@]}" -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
    say "== Building for wasm"
    find_node
    build_wasm same_bits

    cd "$root/build/cross" || return
    # Each opens the saves of those before it, and then the first opens them all.
    for name in gcc clang libcxx aarch64 windows wasm gcc; do
        echo "== $name"
        cross_run "$name" "$name.save" "${saves[@]}" || fail "The bits differ on $name."
        saves+=("$name.save")
    done
    echo "All have the same bits."
}
