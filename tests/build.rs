//! Tells the tests their target, and whether the corpora are there, so that those which need them
//! show as ignored.

fn main() {
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET").unwrap());
    println!("cargo::rerun-if-env-changed=PLAN_CORPORA");
    println!("cargo::rustc-check-cfg=cfg(corpora)");
    if std::env::var_os("PLAN_CORPORA").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpora");
    }
}
