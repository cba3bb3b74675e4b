# Finds or unpacks Godot 4, and builds the add-on. ./dev sources it.
# shellcheck shell=bash disable=SC2154

godot_folder=$root/build/godot
godot_suite=forky
debian_godot=(godot godot-template-release libgl1 libgl1-mesa-dri mesa-vulkan-drivers patchelf)
mingw=x86_64-w64-mingw32

# private_apt FOLDER TYPE SUITE ARGUMENTS... runs apt-get on one suite of the system's own mirror,
# with a configuration of its own, so that nothing on the system changes.
private_apt() {
    local apt=$1 mirror
    has_apt || fail "The Godot add-on is built on Debian or Ubuntu."
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep -E '/(debian|ubuntu)/$' | sed -n 1p) || fail "apt knows no mirror of this system."
    mkdir -p "$apt"/{state/lists/partial,cache/archives/partial,none}
    touch "$apt/status"
    echo "$2 $mirror $3 main$([[ $mirror != */ubuntu/ ]] || echo " universe")" >"$apt/sources.list"
    cat >"$apt/apt.conf" <<TEXT
Dir::State "$apt/state";
Dir::State::status "$apt/status";
Dir::Cache "$apt/cache";
Dir::Etc::sourcelist "$apt/sources.list";
Dir::Etc::sourceparts "$apt/none";
APT::Sandbox::User "$(id -un)";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
TEXT
    (cd "$apt" && apt-get -qq -c apt.conf update && apt-get -qq -c apt.conf "${@:4}") >&2
}

# Unpacks the Godot of a newer Debian, with its own C library and drivers.
unpack_godot() {
    local folder=$godot_folder/debian deb program
    local libraries=$folder/usr/lib/x86_64-linux-gnu
    [[ ! -e $folder/is-whole ]] || return 0
    say "Unpacking Godot from Debian $godot_suite into $folder"
    rm -rf "$folder"
    private_apt "$folder/apt" deb "$godot_suite" install -y --download-only \
        --no-install-recommends "${debian_godot[@]}" ||
        fail "Could not download Godot. Put version 4.6 or later on the PATH, or name it in GODOT."
    for deb in "$folder"/apt/cache/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$folder"
    done
    rm -r "$folder/apt"
    # The editor starts its own program again, so that must find its loader by itself. What it
    # loads later looks in the same place only if it has no search path of its own.
    local patchelf=("$libraries/ld-linux-x86-64.so.2" --library-path "$libraries"
        "$folder/usr/bin/patchelf")
    for program in godot godot-template-release; do
        "${patchelf[@]}" --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath \
            --set-rpath "$libraries:$libraries/pulseaudio" "$folder/usr/bin/$program"
    done
    for program in "$libraries"/*.so.*; do
        [[ -L $program || -z $("${patchelf[@]}" --print-rpath "$program" 2>/dev/null) ]] ||
            "${patchelf[@]}" --remove-rpath "$program"
    done
    touch "$folder/is-whole"
}

# Leaves build/bin/godot, and has Godot describe itself.
find_godot() {
    local program=${GODOT:-$(command -v godot || command -v godot4 || true)} start=
    if [[ -z $program || $program -ef $root/build/bin/godot ]]; then
        unpack_godot
        program=$godot_folder/debian/usr/bin/godot
        start="export XDG_DATA_DIRS=$(printf %q "$godot_folder/debian/usr/share"):\${XDG_DATA_DIRS:-/usr/share}"
    fi
    program=$(command -v "$program") || fail "GODOT names no program."
    [[ $("$program" --headless --version) =~ (^|$'\n')4\.([6-9]|[1-9][0-9]) ]] ||
        fail "$program is not Godot 4.6 or later. Name another in GODOT."
    mkdir -p "$root/build/bin" "$godot_folder/dump"
    printf '#!/usr/bin/env bash\n%s\nexec %q "$@"\n' "$start" "$(realpath "$program")" \
        >"$root/build/bin/godot"
    chmod +x "$root/build/bin/godot"
    (cd "$godot_folder/dump" &&
        "$program" --headless --quiet --dump-gdextension-interface --dump-extension-api >/dev/null)
    for file in "$godot_folder"/dump/*; do
        cmp -s "$file" "$godot_folder/${file##*/}" || cp "$file" "$godot_folder"
    done
}

# Debian has no static Highway, and no SQLite for a shared library or for Windows, so they are
# compiled from its source packages.
unpack_sources() {
    local sources=$godot_folder/sources suite
    [[ ! -e $godot_folder/headers/sqlite3.h ]] || return 0
    say "Downloading the source packages of SQLite and Highway"
    rm -rf "$sources"
    # shellcheck source=/dev/null
    suite=$(source /etc/os-release && echo "$VERSION_CODENAME")
    mkdir -p "$sources/sqlite" "$godot_folder/headers"
    {
        private_apt "$sources" deb-src "$suite" source sqlite3 highway &&
            (cd "$sources/sqlite" && sh ../sqlite3-*/configure && make sqlite3.c)
    } >"$sources/log" 2>&1 || fail "$(tail "$sources/log")" "Could not prepare those sources."
    # Apart, or MinGW would find this system's C library beside them.
    ln -sfn /usr/include/hwy /usr/include/xxhash.h "$godot_folder/headers"
    cp "$sources/sqlite/sqlite3.h" "$godot_folder/headers"
}

# build_sqlite SYSTEM COMPILER...
build_sqlite() {
    local folder=$godot_folder/$1
    [[ ! -e $folder/libsqlite3.a ]] || return 0
    mkdir -p "$folder"
    ccache "${@:2}" -O2 -w -DSQLITE_OMIT_LOAD_EXTENSION -DHAVE_USLEEP \
        -c "$godot_folder/sources/sqlite/sqlite3.c" -o "$folder/sqlite3.o"
    "$("$2" -print-prog-name=ar)" rcs "$folder/libsqlite3.a" "$folder/sqlite3.o"
}

build_highway() (
    cd "$godot_folder/Linux" || exit
    [[ ! -e libhwy.a ]] || exit 0
    for file in ../sources/highway-*/hwy/{aligned_allocator,per_target,targets,abort,print}.cc; do
        [[ ! -e $file ]] || ccache g++ -O2 -fPIC -I"${file%/hwy/*}" -c "$file" -o "hwy-${file##*/}.o"
    done
    ar rcs libhwy.a hwy-*.o
)

build_for_linux() {
    build_sqlite Linux gcc -fPIC -DHAVE_FDATASYNC
    build_highway
    configure release "-DKARST_GODOT=$godot_folder"
    compile "$root/build" --target karst_godot
    strip -o "$1/libkarst_godot.so" "$root/build/bindings/godot/libkarst_godot.so"
}

# Godot itself needs SSE4.2. MinGW cannot align the stack for wider vectors.
build_for_windows() {
    local headers=$godot_folder/headers
    need g++-mingw-w64-x86-64-posix
    build_sqlite Windows "$mingw-gcc-posix"
    configure release -B "$godot_folder/mingw" "-DKARST_GODOT=$godot_folder" -DKARST_PROGRAMS=OFF \
        -DKARST_INSTALL=OFF -DKARST_ADAPTERS=sqlite -DCMAKE_SYSTEM_NAME=Windows \
        "-DCMAKE_CXX_COMPILER=$mingw-g++-posix" "-DKARST_HIGHWAY_HEADERS=$headers" \
        "-DXXHASH_INCLUDE_DIR=$headers" "-DSQLite3_INCLUDE_DIR=$headers" \
        "-DSQLite3_LIBRARY=$godot_folder/Windows/libsqlite3.a" \
        "-DCMAKE_CXX_FLAGS=-msse4.2 -DHWY_DISABLE_PCLMUL_AES -Wa,-mbig-obj"
    compile "$godot_folder/mingw" --target karst_godot
    "$mingw-strip" -o "$1/libkarst_godot.dll" "$godot_folder/mingw/bindings/godot/libkarst_godot.dll"
}

# pack_godot ZIP SYSTEM...
pack_godot() {
    local addon=$godot_folder/pack/addons/karst system
    find_godot
    unpack_sources
    rm -rf "$godot_folder/pack" "$1"
    mkdir -p "$addon/bin" "${1%/*}"
    cp -r "$root"/bindings/godot/addon/* "$root/LICENSE" "$addon"
    cp /usr/share/doc/libhwy-dev/copyright "$addon/LICENSE-Highway"
    cp /usr/share/doc/libxxhash-dev/copyright "$addon/LICENSE-xxHash"
    for system in "${@:2}"; do "build_for_$system" "$addon/bin"; done
    (cd "$godot_folder/pack" && zip -qr "$1" addons)
}

# test_godot ZIP GROUP... runs two of the groups of tests at a time.
test_godot() {
    need "${window_test_packages[@]}" openbox
    printf '%s\n' "${@:2}" | KARST_ADDON=$1 PYTHONDONTWRITEBYTECODE=1 \
        xargs -P2 -n1 python3 "$root/bindings/godot/tests/test_addon.py" ||
        fail "A test in Godot has failed."
}

bench_godot() {
    local project=$godot_folder/bench engine
    need "${window_test_packages[@]}"
    compile "$root/build" --target karst-godot-peer
    rm -rf "$project"
    cp -r "$godot_folder/pack" "$project"
    cp "$root/bindings/godot/bench/bench.gd" "$project"
    mkdir "$project/.godot"
    echo res://addons/karst/karst.gdextension >"$project/.godot/extension_list.cfg"
    "$root/build/bin/karst-godot-peer" >"$project/bare.txt"
    for engine in "Jolt Physics" GodotPhysics3D; do
        echo "== $engine"
        printf '[physics]\n3d/physics_engine="%s"\n' "$engine" >"$project/project.godot"
        XDG_DATA_HOME="$project/$engine" xvfb-run --auto-servernum "$root/build/bin/godot" \
            --path "$project" --audio-driver Dummy --rendering-method gl_compatibility \
            --script bench.gd 2>"$project/errors.txt" |
            awk 'NR == FNR { bare[$1] = $2; next }
                $1 in bare { printf "%-17s %6.2f, %4.1f times the bare library'"'"'s %.2f\n",
                    $1, $2, $2 / bare[$1], bare[$1] }
                !($1 in bare) && /_(ms|digs) /' "$project/bare.txt" -
    done
}
