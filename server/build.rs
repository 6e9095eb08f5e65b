//! With the `embed` feature, builds the site into the binary, so that a plain `cargo install` makes all of it.
//! The steps are those of `cargo leptos build --split`, on the same libraries. `./dev dist` has cargo-leptos take
//! them, which also optimises the result, and names its site root in `IDLEWIRE_SITE`.

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "embed")]
    embed::build_site()?;
    Ok(())
}

#[cfg(feature = "embed")]
mod embed {
    use std::fmt::Write;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    use anyhow::{Context, Result, anyhow, ensure};

    const TARGET: &str = "wasm32-unknown-unknown";
    const INPUTS: &str = "app frontend crates/leptos/src crates/scheduler/src crates/search/src style public \
                          .cargo Cargo.toml Cargo.lock";

    /// Writes the site's files, and `site.rs`, which lists them.
    pub fn build_site() -> Result<()> {
        let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let is_release = env::var("PROFILE")? == "release";
        INPUTS.split_whitespace().for_each(|input| println!("cargo::rerun-if-changed=../{input}"));

        println!("cargo::rerun-if-env-changed=IDLEWIRE_SITE");
        if let Some(site) = env::var_os("IDLEWIRE_SITE").map(PathBuf::from) {
            println!("cargo::rerun-if-changed={}", site.display());
            return Ok(fs::write(out.join("site.rs"), list(&[&site], &out, is_release)?)?);
        }
        let module = compile(&root, &out, if is_release { "wasm-release" } else { "wasm-dev" })?;
        let site = out.join("site");
        _ = fs::remove_dir_all(&site);
        split_and_bind(&module, &out, &site.join("pkg"), is_release)?;
        fs::write(site.join("pkg/idlewire.css"), bundle(&root.join("style"))?)?;
        fs::write(out.join("site.rs"), list(&[&site, &root.join("public")], &out, is_release)?)?;
        Ok(())
    }

    fn compile(root: &Path, out: &Path, profile: &str) -> Result<PathBuf> {
        // The outer build locks its own folder. This one is where cargo-leptos builds the same dependencies.
        let target = out.ancestors().skip_while(|folder| !folder.ends_with("build")).nth(2);
        let folder = target.context("OUT_DIR is not inside a target folder")?.join("front");
        let status = Command::new(env::var("CARGO")?)
            .current_dir(root)
            .args(["rustc", "--package=idlewire-frontend", "--lib", "--features=lazy"])
            .args(["--target", TARGET, "--profile", profile, "--target-dir"])
            .arg(&folder)
            .args(["--", "-Clink-args=--emit-relocs --keep-section=target_features"])
            // These describe the outer build: its flags, and clippy if that is what it is.
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        ensure!(
            status.success(),
            "the WASM did not build; if its target is missing, run `rustup target add {TARGET}`"
        );
        Ok(folder.join(TARGET).join(profile).join("idlewire_frontend.wasm"))
    }

    fn split_and_bind(module: &Path, out: &Path, pkg: &Path, is_release: bool) -> Result<()> {
        let (bytes, main) = (fs::read(module)?, out.join("main.wasm"));
        let mut options = wasm_split_cli_support::Options::new(&bytes);
        options.output_dir = pkg;
        options.main_out_path = &main;
        options.main_module = "./idlewire.js";
        options.link_name = "./__wasm_split.______________________.js";
        let split = wasm_split_cli_support::transform(options).map_err(|error| anyhow!("{error:#}"))?;
        fs::write(
            pkg.join("__wasm_split_manifest.json"),
            serde_json::to_value(&split.prefetch_map)?.to_string(),
        )?;

        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(&main)
            .out_name("idlewire")
            .web(true)?
            .keep_lld_exports(true)
            .demangle(false)
            .omit_default_module_path(true)
            .remove_name_section(is_release)
            .remove_producers_section(true)
            .generate(pkg)?;
        Ok(fs::rename(pkg.join("idlewire_bg.wasm"), pkg.join("idlewire.wasm"))?)
    }

    /// `main.css` is a list of imports.
    fn bundle(style: &Path) -> Result<String> {
        let main = fs::read_to_string(style.join("main.css"))?;
        main.split('"').skip(1).step_by(2).map(|name| Ok(fs::read_to_string(style.join(name))?)).collect()
    }

    /// A Rust array of each file's path on the site, its bytes, and those compressed with brotli.
    fn list(roots: &[&Path], out: &Path, is_release: bool) -> Result<String> {
        let params = brotli::enc::BrotliEncoderParams {
            quality: if is_release { 11 } else { 1 },
            ..Default::default()
        };
        let mut list = String::from("&[");
        for root in roots {
            for file in walkdir::WalkDir::new(root).sort_by_file_name() {
                let file = file?.into_path();
                if file.is_file() && file.extension().is_none_or(|extension| extension != "ts") {
                    let path = file.strip_prefix(root)?.to_str().context("a file's name is not UTF-8")?;
                    let packed = out.join(path.replace('/', "-") + ".br");
                    brotli::BrotliCompress(
                        &mut fs::File::open(&file)?,
                        &mut fs::File::create(&packed)?,
                        &params,
                    )?;
                    writeln!(list, "({path:?}, include_bytes!({file:?}), include_bytes!({packed:?})),")?;
                }
            }
        }
        Ok(list + "]")
    }
}
