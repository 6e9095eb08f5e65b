#!/usr/bin/env bash
# Checks that the crate is fit for other people's apps. It packages it, builds and runs an app outside the
# workspace against the package and by git URL, and fails if the crate adds too much to that app's download.
# Needs cargo with the wasm32 target, wasm-bindgen, git and node.
set -euo pipefail

budget=10000 # bytes of WASM and JavaScript, with brotli
crate=$(cd "$(dirname "$0")" && pwd)
workspace=$(cd "$crate/../.." && pwd)
cd "$workspace"
target=$(cargo metadata --no-deps --format-version=1 | node -p 'JSON.parse(fs.readFileSync(0)).target_directory')
version=$(cargo pkgid -p idlewire-scheduler | sed 's/.*[@#]//')
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# build NAME DEPENDENCY [CARGO_OPTION...] builds the app, runs it, and prints its size.
build() {
  local app=$outside/$1 dependency=$2
  shift 2
  mkdir -p "$app/src"
  cp "$crate/package-check/app.rs" "$app/src/lib.rs"
  # The lock file keeps wasm-bindgen at the version of its generator.
  cp "$workspace/Cargo.lock" "$app"
  cat >"$app/Cargo.toml" <<TOML
[package]
name = "finder"
edition = "2024"

[lib]
crate-type = ["cdylib"]

[dependencies]
idlewire-scheduler = { $dependency, optional = true }
wasm-bindgen = "0.2"

[profile.release]
opt-level = "z"
lto = true
codegen-units = 1
panic = "abort"
TOML
  cd "$app"
  cargo build --quiet --release --target wasm32-unknown-unknown --target-dir "$target/package-check" "$@" &&
    wasm-bindgen --target web --no-typescript --remove-name-section --remove-producers-section --out-dir . \
      "$target/package-check/wasm32-unknown-unknown/release/finder.wasm" &&
    mv finder.js finder.mjs &&
    node --input-type=module <<'JS'
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { initSync, start } from "./finder.mjs";

const [wasm, glue] = ["finder_bg.wasm", "finder.mjs"].map((name) => readFileSync(name));
initSync({ module: wasm });
let shown;
await new Promise((remember, fail) => {
  setTimeout(fail, 30_000, new Error("the app did not finish"));
  Object.assign(globalThis, { on_input: (type) => setTimeout(type, 0, "t"), show: (text) => (shown = text), remember });
  start("one\ntwo\nthree");
});
if (shown !== "2 found: two, three") throw new Error(`the app showed "${shown}"`);
process.stdout.write(`${brotliCompressSync(wasm).length + brotliCompressSync(glue).length}`, () => process.exit());
JS
}

echo "Packaging idlewire-scheduler $version"
cargo package --quiet --allow-dirty -p idlewire-scheduler
tar -xzf "$target/package/idlewire-scheduler-$version.crate" -C "$outside"
packaged="path = \"../idlewire-scheduler-$version\""

echo "Building an app without it, and against the package"
without=$(build without "$packaged")
with=$(build packaged "$packaged" --features idlewire-scheduler)

echo "Building the app by git URL"
# A snapshot holds uncommitted work too. Its path is fixed, since cargo keeps a clone for every URL.
snapshot=$target/package-check/idlewire.git
rm -rf "$snapshot"
git init --quiet --bare "$snapshot"
in_snapshot() { git --git-dir "$snapshot" --work-tree "$workspace" "$@"; }
git ls-files -z --cached --others --exclude-standard | in_snapshot update-index -z --add --remove --stdin
in_snapshot -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
(build by-git "git = \"file://$snapshot\"" --features idlewire-scheduler >/dev/null)

echo "The app is $without bytes with brotli. The scheduler adds $((with - without)), of $budget allowed."
((with - without <= budget))
