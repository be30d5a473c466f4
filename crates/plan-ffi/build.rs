//! Names the shared library, so that a program which links it does not look for it where it was built.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libplangraph.dylib");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
