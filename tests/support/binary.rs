//! Finds the `plan` program. Cargo only builds a program for the tests of its own package.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// The `plan` program: `PLAN_BINARY`, which may be a path from the top of the repository, or else
/// built now, once, beside the running tests. Tests for another target need `PLAN_BINARY`.
pub fn plan_binary() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| match std::env::var_os("PLAN_BINARY") {
        Some(given) => std::path::absolute(crate::repository().join(given)).unwrap(),
        None => build(),
    })
}

/// Starts a program that was built for the same target as these tests.
///
/// An emulator such as qemu does not follow into a child, so the child gets cargo's runner too.
/// Wine does follow.
pub fn target_program(program: &Path) -> Command {
    let target = env!("TARGET").to_uppercase().replace(['-', '.'], "_");
    let runner = std::env::var(format!("CARGO_TARGET_{target}_RUNNER")).unwrap_or_default();
    let mut words = runner.split_whitespace();
    match words.next() {
        Some(emulator) if cfg!(unix) => {
            let mut command = Command::new(emulator);
            command.args(words).arg(program);
            command
        }
        _ => Command::new(program),
    }
}

fn build() -> PathBuf {
    let tests = std::env::current_exe().unwrap();
    let profile = tests.ancestors().nth(2).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    // Naming these tests too keeps the features of every dependency as `cargo test` has just built them.
    cargo
        .current_dir(crate::repository())
        .args(["build", "--quiet", "--bin", "plan", "--test", "suite"]);
    cargo.args(profile.ends_with("release").then_some("--release"));
    // What cargo sets for a test would make build scripts that read it run again.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    assert!(cargo.status().unwrap().success(), "`plan` did not build");
    profile.join(format!("plan{}", std::env::consts::EXE_SUFFIX))
}
