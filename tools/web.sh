# Finds or installs Emscripten, and builds, tests and lints the npm package. ./dev sources it.
# shellcheck shell=bash disable=SC2154

web_folder=$root/build/web
web_source=$root/bindings/web
web_tarball=$root/build/packages/karst-web.tgz
# Holds package.json and dist/, as the tarball does.
web_package=$web_folder/package
web_tools=$web_folder/tools/node_modules
conda_emscripten=emscripten=4.0.9
# That package brings version 117, with which an optimized link fails.
conda_binaryen=binaryen=121

# is_at_least VERSION LEAST
is_at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# conda_install FOLDER PACKAGE
conda_install() {
    [[ ! -e $1/has-$2 ]] || return 0
    say "Installing $2 from conda-forge into $1"
    rm -rf "$1"
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
        "$2" >&2 || fail "Could not install $2. Put a recent one on the PATH."
    touch "$1/has-$2"
}

# Sets `emscripten` to the folder of an Emscripten that is recent enough.
find_emscripten() {
    local prefix=$web_folder/emscripten
    if has em++ && is_at_least "$(em++ -dumpversion 2>/dev/null)" 4; then
        emscripten=$(em-config EMSCRIPTEN_ROOT)
        return
    fi
    has micromamba || [[ -e $prefix/has-$conda_emscripten ]] ||
        fail "WebAssembly needs Emscripten 4 or later. Put one of these on the PATH:" \
            "  em++, from Emscripten's SDK (emsdk)" \
            "  micromamba, with which this command gets conda-forge's Emscripten (470 MB)"
    conda_install "$prefix" "$conda_emscripten"
    conda_install "$web_folder/binaryen" "$conda_binaryen"
    emscripten=$prefix/lib/${conda_emscripten/=/-}
    export EM_BINARYEN_ROOT=$web_folder/binaryen EMSDK_PYTHON=$prefix/bin/python3
}

# Puts a Node on the PATH that ESLint runs on.
find_node() {
    if has node && has npm && is_at_least "$(node -p process.versions.node)" 20.19; then return; fi
    has micromamba || fail "The npm package needs Node 20.19 or later, with npm."
    conda_install "$web_folder/node" nodejs=22
    export PATH=$web_folder/node/bin:$PATH
}

# Installs the package's own tools. They lie under build/, and a link lets imports find them.
install_web_tools() {
    local folder=${web_tools%/*}
    find_node
    if ! cmp -s "$web_source/package-lock.json" "$folder/installed.json"; then
        mkdir -p "$folder"
        cp "$web_source"/{package.json,package-lock.json} "$folder"
        npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error >&2
        cp "$web_source/package-lock.json" "$folder/installed.json"
    fi
    [[ -e $web_source/node_modules ]] || ln -sfn "$web_tools" "$web_source/node_modules"
}

# build_wasm TARGET... builds in build/web/wasm.
build_wasm() {
    local headers=$web_folder/headers emscripten
    find_emscripten
    # Apart, or the compiler would find this system's C library beside them.
    mkdir -p "$headers"
    ln -sfn "$(pkgconf --variable=includedir libhwy)/hwy" \
        "$(pkgconf --variable=includedir libxxhash)/xxhash.h" "$headers"
    # Each checkout has its own Emscripten, so ccache must know it by its version.
    local launcher="env;CCACHE_BASEDIR=$root;CCACHE_NOHASHDIR=1;CCACHE_COMPILERTYPE=clang"
    launcher+=";CCACHE_COMPILERCHECK=string:$("$emscripten/em++" -dumpversion);ccache"
    cmake -S "$web_source" -B "$web_folder/wasm" -G Ninja --log-level=WARNING \
        --toolchain "$emscripten/cmake/Modules/Platform/Emscripten.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" "-DKARST_WERROR=${KARST_WERROR:-OFF}" \
        "-DKARST_HIGHWAY_HEADERS=$headers" "-DXXHASH_INCLUDE_DIR=$headers" >/dev/null
    compile "$web_folder/wasm" --target "$@"
}

pack_web() {
    install_web_tools
    build_wasm karst-web
    rm -rf "$web_package"
    "$web_tools/.bin/tsc" --project "$web_source" --outDir "$web_package/dist" >&2
    cp "$web_folder"/wasm/karst.{js,wasm} "$web_package/dist"
    cp "$web_source"/{package.json,README.md} "$root/LICENSE" "$web_package"
    mkdir -p "${web_tarball%/*}"
    (cd "$web_package" && npm pkg delete devDependencies &&
        mv "$(npm pack --loglevel=error)" "$web_tarball")
}

# test_web KARST installs the tarball in an empty project, and runs the tests there.
test_web() {
    local project=$web_folder/project
    rm -rf "$project" "$web_folder/pictures"
    mkdir -p "$project"
    echo '{"private": true, "type": "module"}' >"$project/package.json"
    npm install --prefix "$project" --offline --no-audit --no-fund --loglevel=error \
        "$web_tarball" >&2
    ln -s "$web_tools"/{three,playwright-core,@types} "$project/node_modules"
    # Compiled there, the tests check the package's own types.
    cp -r "$web_source/tests/." "$project"
    "$web_tools/.bin/tsc" --project "$project/tsconfig.installed.json" >&2
    KARST=$1 KARST_ROOT=$root KARST_PICTURES=$web_folder/pictures \
        node --test --test-reporter=spec "$project"/*.test.js
}

lint_web() {
    local tidy failed=()
    tidy=$(clang_tool clang-tidy 19)
    install_web_tools
    build_wasm karst-web
    cd "$web_source" || return
    "$web_tools/.bin/tsc" --noEmit --project tests || failed+=(tsc)
    "$web_tools/.bin/eslint" --max-warnings=0 src tests || failed+=(ESLint)
    # As one file, since nearly all of the time goes on the standard library's headers.
    printf '#include "%s"  // NOLINT\n' "$web_source"/native/*.cpp >"$web_folder/for_tidy.cpp"
    local emscripten sysroot
    find_emscripten
    sysroot=$("$emscripten/em-config" CACHE)/sysroot
    "$tidy" --quiet "--config-file=$root/.clang-tidy" --header-filter=/bindings/web/native/ \
        "$web_folder/for_tidy.cpp" -- --target=wasm32-unknown-emscripten -std=c++20 \
        "--sysroot=$sysroot" -isystem "$sysroot/include/compat" "-I$root/include" ||
        failed+=(clang-tidy)
    ((${#failed[@]} == 0)) || fail "Lint failed:$(printf '\n  %s' "${failed[@]}")"
    echo "Lint found nothing."
}

# bench_web NATIVE_PROGRAM
bench_web() {
    install_web_tools
    build_wasm karst-mesh-speed
    "$web_tools/.bin/tsc" --project "$web_source/tests" --noCheck --outDir "$web_folder/tools/bench"
    node "$web_folder/tools/bench/tests/compare_speed.js" "$1" \
        "$web_folder/wasm/bin/karst-mesh-speed.js"
}
