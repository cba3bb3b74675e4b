# Builds, tests and lints the page in apps/web, on the package that tools/web.sh makes. ./dev
# sources it.
# shellcheck shell=bash disable=SC2154

page_source=$root/apps/web
# Where `karst serve --web` looks for it, seen from build/bin.
web_page=$root/build/share/karst/web

# Lets the page import the built package by its name, as any other project would.
install_page_modules() {
    local modules=$web_folder/page/node_modules
    rm -rf "${modules%/*}"
    mkdir -p "$modules"
    cp -r "$web_package" "$modules/karst"
    ln -s "$web_tools"/{three,smol-toml,playwright-core,@types} "$modules"
    ln -sfnr "$modules" "$page_source/node_modules"
}

pack_page() {
    install_page_modules
    rm -rf "$web_page"
    "$web_tools/.bin/esbuild" "$page_source/src/main.ts" --bundle --minify --format=esm \
        --target=es2022 --log-level=warning "--outfile=$web_page/page.js"
    cp "$page_source"/static/* "$web_package/dist/karst.wasm" "$web_page"
    tail -n +1 "$root/LICENSE" "$web_tools"/{three,smol-toml}/LICENSE |
        sed "s|$web_tools/||; s|$root/|karst/|" >"$web_page/licences.txt"
    gzip --best --keep --no-name "$web_page"/{page.js,karst.wasm}
}

# test_page KARST [ARGUMENTS]: the arguments go to Node's test runner.
test_page() {
    "$web_tools/.bin/tsc" --project "$page_source/tests" --outDir "$web_folder/page/tests" >&2
    echo '{"private": true, "type": "module"}' >"$web_folder/page/package.json"
    KARST=$1 KARST_ROOT=$root KARST_PICTURES=$web_folder/pictures \
        node --test --test-reporter=spec "${@:2}" "$web_folder"/page/tests/*.test.js
}

lint_page() {
    install_page_modules
    cd "$page_source" || return
    "$web_tools/.bin/tsc" --project . && "$web_tools/.bin/tsc" --noEmit --project tests &&
        "$web_tools/.bin/eslint" --max-warnings=0 src tests && return
    fail "Lint failed in apps/web."
}
