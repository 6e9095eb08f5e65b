//! Builds the WASM modules and gathers the styles, so that one binary holds the whole site and a plain
//! `cargo install` makes it.

mod shrink;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
/// Each module's name on the site, and its package.
const MODULES: [(&str, &str); 2] = [("reader", "idlewire-frontend"), ("lab", "idlewire-frontend-lab")];

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    for input in ["app", "crates/scheduler", "frontend", "style", ".cargo", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{input}");
    }

    let built = compile(&root, &out, if is_release { "wasm-release" } else { "wasm-dev" })?;
    for (name, package) in MODULES {
        bind(&built.join(package.replace('-', "_")).with_extension("wasm"), name, &out, is_release)?;
    }
    fs::write(out.join("site.css"), styles(&root.join("style"))?)?;
    fs::write(out.join("lab.css"), styles(&root.join("style/lab"))?)?;
    Ok(())
}

/// Returns the folder that holds the modules.
fn compile(root: &Path, out: &Path, profile: &str) -> Result<PathBuf> {
    // The outer build locks its own folder. This one is where cargo-leptos builds the same packages.
    let folder = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("front");
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--lib", "--no-default-features", "--target", TARGET, "--profile", profile])
        .args(MODULES.map(|(_, package)| format!("--package={package}")))
        .arg("--target-dir")
        .arg(&folder)
        // These describe the outer build: its flags, and clippy if that is what it is.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "the WASM did not build; if its target is missing, run `rustup target add {TARGET}`"
    );
    Ok(folder.join(TARGET).join(profile))
}

/// Writes `NAME.js` and `NAME_bg.wasm`, unless they are newer than the module and this program.
fn bind(module: &Path, name: &str, out: &Path, is_release: bool) -> Result<()> {
    let done = out.join(format!("{name}.done"));
    let changed = fs::metadata(module)?.modified()?.max(fs::metadata(env::current_exe()?)?.modified()?);
    if fs::metadata(&done).and_then(|done| done.modified()).is_ok_and(|done| done > changed) {
        return Ok(());
    }
    let mut bound = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(is_release)
        .remove_producers_section(true)
        .generate_output()?;
    let mut glue = bound.js().to_owned();
    // The lab keeps its panic messages, since it is where a developer looks.
    if is_release && name == "reader" {
        glue = shrink::shrink(bound.wasm_mut(), &glue);
    }
    fs::write(out.join(format!("{name}_bg.wasm")), bound.wasm_mut().emit_wasm())?;
    fs::write(out.join(format!("{name}.js")), glue)?;
    Ok(fs::write(done, "")?)
}

fn styles(folder: &Path) -> Result<String> {
    let mut files = fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "css"));
    files.sort();
    files.iter().map(|file| Ok(fs::read_to_string(file)?)).collect()
}
