//! Compiles the command, the C libraries and the addon, for this machine or for another.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Part, Platform};
use crate::setup;
use crate::shell::{command, root, run, target, works};

const OLDEST_GLIBC: &str = "2.17";
const OLDEST_MACOS: &str = "11.0";

/// The folder in which cargo left the files for a platform.
pub(super) struct Built {
    pub platform: &'static Platform,
    /// Whether plain cargo made them, for this machine.
    pub is_for_host: bool,
    folder: PathBuf,
}

impl Built {
    pub(super) fn command(&self) -> PathBuf {
        self.folder.join(self.platform.command_file())
    }

    pub(super) fn addon(&self) -> PathBuf {
        self.folder.join(self.platform.shared_library_file("plan_node"))
    }

    /// The shared and the static library, and on Windows the library that imports the DLL.
    pub(super) fn c_libraries(&self) -> Vec<PathBuf> {
        let others: &[&str] = if self.is_for_host && cfg!(target_env = "msvc") {
            &["plangraph.lib", "plangraph.dll.lib"]
        } else if self.platform.os == "win32" {
            &["libplangraph.a", "libplangraph.dll.a"]
        } else {
            &["libplangraph.a"]
        };
        let mut files = vec![self.folder.join(self.platform.shared_library_file("plangraph"))];
        files.extend(others.iter().map(|name| self.folder.join(name)));
        files
    }
}

/// Builds with plain cargo. The result needs a system that is as new as this one.
pub(super) fn build_for_host(parts: &[Part], profile: &str) -> Result<Built> {
    let platform = Platform::host()?;
    build(platform, parts, || command(&format!("cargo build --locked --profile {profile}")))?;
    Ok(Built { platform, is_for_host: true, folder: target().join(folder_of(profile)) })
}

/// Builds with zig as the linker, which brings the C libraries of every platform in their oldest versions.
pub(super) fn build_for(
    platform: &'static Platform,
    parts: &[Part],
    profile: &str,
) -> Result<Built> {
    ensure!(
        works("cargo-zigbuild --version"),
        "--target needs cargo-zigbuild and zig; `pip install cargo-zigbuild ziglang` installs both"
    );
    setup::rust_target(platform.target)?;
    build(platform, parts, || zigbuild(platform, profile))?;
    let folder = target().join(platform.target).join(folder_of(profile));
    Ok(Built { platform, is_for_host: false, folder })
}

fn folder_of(profile: &str) -> &str {
    if profile == "dev" { "debug" } else { profile }
}

fn zigbuild(platform: &Platform, profile: &str) -> Command {
    let mut cargo = command(&format!("cargo zigbuild --locked --profile {profile} --target"));
    if platform.libc == Some("glibc") {
        cargo.arg(format!("{}.{OLDEST_GLIBC}", platform.target));
    } else {
        cargo.arg(platform.target);
    }
    if platform.os == "darwin" {
        // The watcher calls two of Apple's frameworks, for which zig has nothing to link against.
        let stubs = root().join("xtask/macos");
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("-Lframework={}", stubs.display()));
        cargo.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
    }
    cargo
}

fn build(platform: &Platform, parts: &[Part], cargo: impl Fn() -> Command) -> Result<()> {
    if platform.libc != Some("musl") {
        // In one call the parts share every dependency.
        return run(cargo().args(package_flags(parts)));
    }
    // With musl the command is static, and so runs on any Linux. A shared library cannot be static.
    let (command, libraries): (Vec<Part>, Vec<Part>) =
        parts.iter().partition(|part| **part == Part::Cli);
    if !command.is_empty() {
        run(cargo().args(package_flags(&command)))?;
    }
    if !libraries.is_empty() {
        let mut cargo = cargo();
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=-crt-static");
        run(cargo.args(package_flags(&libraries)))?;
    }
    Ok(())
}

fn package_flags(parts: &[Part]) -> impl Iterator<Item = &'static str> {
    parts.iter().filter_map(|part| match part {
        Part::Cli => Some("--package=plan-cli"),
        Part::C => Some("--package=plan-ffi"),
        Part::Node => Some("--package=plan-node"),
        Part::Web | Part::Vscode => None,
    })
}
