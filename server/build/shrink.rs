//! Takes out of the reader's module and its glue what no reader needs.

use walrus::Module;

/// Leptos links in `wasm-streams` for its server functions. Nothing calls it, but its exports keep it alive.
const UNUSED_EXPORTS: &str = "intounderlying";
/// Functions that are replaced by a trap: those of the unused exports, which the function table still holds,
/// and those that word a panic, which ends in a trap anyway and which the module has no hook to print.
const TRAPS: &[&str] = &[
    "wasm_streams",
    "future_to_promise",
    "as core::fmt::Debug>",
    "core::fmt::builders",
    "core::panicking::",
    "std::panicking::",
    "core::cell::panic_already",
    "core::str::slice_error_fail",
    "core::slice::index::slice_index_fail",
    "core::option::expect_failed",
    "core::result::unwrap_failed",
];

/// Returns the glue for the module as it then is.
pub fn shrink(module: &mut Module, glue: &str) -> String {
    let unused = module.exports.iter().filter(|export| export.name.contains(UNUSED_EXPORTS));
    unused.map(walrus::Export::id).collect::<Vec<_>>().into_iter().for_each(|id| module.exports.delete(id));
    for function in module.funcs.iter_mut() {
        let name = without_crate_hashes(function.name.as_deref().unwrap_or_default());
        if let walrus::FunctionKind::Local(code) = &mut function.kind
            && TRAPS.iter().any(|trap| name.contains(trap))
        {
            let mut body = code.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    walrus::passes::gc::run(module);

    // Each import's name ends in a hash, which no compression can shorten.
    let mut glue = without_layout(glue);
    for (number, import) in module.imports.iter_mut().enumerate() {
        let (key, short) = (format!("\n{}:", import.name), format!("_{number}"));
        if glue.contains(&key) {
            glue = glue.replace(&key, &format!("\n{short}:"));
            import.name = short;
        }
    }
    glue
}

/// `core[1a2b]::cell` as `core::cell`.
fn without_crate_hashes(name: &str) -> String {
    name.split('[').map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest)).collect()
}

/// The generator gives each comment its own lines, and no string of its spans two.
fn without_layout(glue: &str) -> String {
    let is_code =
        |line: &&str| !line.is_empty() && !["//", "/*", "*"].iter().any(|mark| line.starts_with(mark));
    glue.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join("\n")
}
