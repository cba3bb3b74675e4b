#!/usr/bin/env bash
# validate.sh KARST FOLDER: has Khronos's validator check exports.
set -euo pipefail

karst=$1
mkdir -p "$2"
cd "$2"
npm install --prefix . --silent --no-save gltf-validator@2.0.0-dev.3.10
cat >far.toml <<'TEXT'
[[volume]]
name = "far"
preset = "hills"
size = [32, 16, 32]
position = [500000, 0, 0]
rotation = [0, 30, 0]
TEXT
printf '%s\n' "dig 500000 0 0 4" "build 500004 3 0 2 gold" "export whole.glb" \
    "export levels.glb 500000 60 0" >far.karst
"$karst" run far.toml far.karst >/dev/null
node - whole.glb levels.glb <<'TEXT'
const { validateBytes } = require("gltf-validator");
for (const file of process.argv.slice(2)) {
  validateBytes(new Uint8Array(require("fs").readFileSync(file))).then(({ issues }) => {
    console.log(file, issues.numErrors, "errors", issues.numWarnings, "warnings");
    for (const issue of issues.messages) console.log(issue.message);
    if (issues.numErrors + issues.numWarnings > 0) process.exitCode = 1;
  });
}
TEXT
