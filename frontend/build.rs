fn main() {
    // The linker would merge strings that share an ending. cargo-leptos's splitter then finds that the parts' data
    // outgrows the whole, and puts all of it in the first download.
    if std::env::var("TARGET").is_ok_and(|target| target.starts_with("wasm32")) {
        println!("cargo::rustc-link-arg=-O0");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
