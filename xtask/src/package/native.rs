//! Compiles the command, the C libraries and the addon, for this machine or for another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Part, Platform};
use crate::setup;
use crate::shell::{command, fresh_dir, root, run, target, works};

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

/// Builds for a platform in its oldest version that we support, on any machine that has the linker.
pub(super) fn build_for(
    platform: &'static Platform,
    parts: &[Part],
    profile: &str,
) -> Result<Built> {
    setup::rust_target(platform.target)?;
    if platform.os == "win32" {
        ensure!(
            works("x86_64-w64-mingw32-gcc --version"),
            "this target needs MinGW, which Debian has as gcc-mingw-w64-x86-64-win32"
        );
        let libnode = empty_libnode()?;
        build(platform, parts, || with_mingw(platform, profile, &libnode))?;
    } else {
        ensure!(
            works("cargo-zigbuild --version"),
            "this target needs cargo-zigbuild and zig; `pip install cargo-zigbuild ziglang` installs both"
        );
        build(platform, parts, || with_zig(platform, profile))?;
    }
    let folder = target().join(platform.target).join(folder_of(profile));
    Ok(Built { platform, is_for_host: false, folder })
}

fn folder_of(profile: &str) -> &str {
    if profile == "dev" { "debug" } else { profile }
}

/// Zig brings the C libraries of Linux and macOS, in every version.
fn with_zig(platform: &Platform, profile: &str) -> Command {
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

/// Zig could link for Windows too, but its DLLs would export every symbol.
fn with_mingw(platform: &Platform, profile: &str, libnode: &Path) -> Command {
    let mut cargo = command(&format!("cargo build --locked --profile {profile} --target"));
    cargo.arg(platform.target).env("LIBNODE_PATH", libnode);
    cargo
}

/// For MinGW, napi insists on linking a library of Node's, so this makes a folder with an empty one.
/// The addon takes nothing from it, since it looks Node's functions up when it is loaded.
fn empty_libnode() -> Result<PathBuf> {
    let folder = fresh_dir(target().join("libnode"))?;
    fs::write(folder.join("libnode.dll"), "")?;
    fs::write(folder.join("libnode.a"), "!<arch>\n")?;
    Ok(folder)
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
