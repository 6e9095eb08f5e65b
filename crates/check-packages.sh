#!/usr/bin/env bash
# Checks that the library crates are fit for other people's apps. It packages them, and builds an app for each
# outside the workspace, against the package and by git URL. It fails if the scheduler adds too much to a download.
# Needs cargo with the wasm32 target, wasm-bindgen, git and node.
set -euo pipefail

budget=10000 # bytes of WASM and JavaScript, with brotli
workspace=$(cd "$(dirname "$0")/.." && pwd)
cd "$workspace"
target=$(cargo metadata --no-deps --format-version=1 | node -p 'JSON.parse(fs.readFileSync(0)).target_directory')
version=$(cargo pkgid -p idlewire-scheduler | sed 's/.*[@#]//')
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# The lock file keeps wasm-bindgen at the version of its generator.
enter_new_app() {
  mkdir -p "$outside/$1/src"
  cd "$outside/$1"
  cp "$workspace/Cargo.lock" .
}

# finder NAME DEPENDENCY [CARGO_OPTION...] builds the scheduler's app, runs it, and prints its size.
finder() {
  local dependency=$2
  enter_new_app "$1"
  shift 2
  cp "$workspace/crates/scheduler/package-check/app.rs" src/lib.rs
  cat >Cargo.toml <<TOML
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

# shop NAME DEPENDENCY [CARGO_OPTION...] compiles both halves of the Leptos example.
shop() {
  local example=$workspace/crates/leptos/examples/shop dependency=$2
  enter_new_app "$1"
  shift 2
  cp "$example"/src/* src
  sed "s|path = \"../..\"|$dependency|" "$example/Cargo.toml" >Cargo.toml
  # With the workspace's settings, the dependencies that `./dev check` compiled are reused.
  set -- --quiet --target-dir "$target" --config "$workspace/.cargo/config.toml" "$@"
  cargo check --features ssr "$@"
  cargo check --features hydrate --target wasm32-unknown-unknown "$@"
}

echo "Packaging version $version"
# The apps below are the verification.
cargo package --quiet --allow-dirty --no-verify -p idlewire-scheduler -p idlewire-leptos
for crate in scheduler leptos; do tar -xzf "$target/package/idlewire-$crate-$version.crate" -C "$outside"; done
packaged() { echo "path = \"$outside/idlewire-$1-$version\""; }

echo "Building the apps against the packages"
without=$(finder without "$(packaged scheduler)")
with=$(finder packaged "$(packaged scheduler)" --features idlewire-scheduler)
(shop shop-packaged "$(packaged leptos)" --config "patch.crates-io.idlewire-scheduler.$(packaged scheduler)")

echo "Building the apps by git URL"
# A snapshot holds uncommitted work too. Its path is fixed, since cargo keeps a clone for every URL.
snapshot=$target/package-check/idlewire.git
rm -rf "$snapshot"
git init --quiet --bare "$snapshot"
in_snapshot() { git --git-dir "$snapshot" --work-tree "$workspace" "$@"; }
git ls-files -z --cached --others --exclude-standard | in_snapshot update-index -z --add --remove --stdin
in_snapshot -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit --quiet -m Snapshot
by_git="git = \"file://$snapshot\""
(finder by-git "$by_git" --features idlewire-scheduler >/dev/null)
(shop shop-by-git "$by_git")

echo "The finder is $without bytes with brotli. The scheduler adds $((with - without)), of $budget allowed."
((with - without <= budget))
