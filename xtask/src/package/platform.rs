//! The platforms for which there are packages.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// One platform, as Rust and npm name it.
pub(crate) struct Platform {
    pub target: &'static str,
    /// Node's `process.platform`.
    pub os: &'static str,
    /// Node's `process.arch`.
    pub cpu: &'static str,
    /// On Linux, the C library as npm names it.
    pub libc: Option<&'static str>,
}

pub(super) static PLATFORMS: [Platform; 7] = [
    Platform { target: "aarch64-apple-darwin", os: "darwin", cpu: "arm64", libc: None },
    Platform { target: "x86_64-apple-darwin", os: "darwin", cpu: "x64", libc: None },
    Platform { target: "x86_64-pc-windows-gnu", os: "win32", cpu: "x64", libc: None },
    Platform {
        target: "aarch64-unknown-linux-gnu",
        os: "linux",
        cpu: "arm64",
        libc: Some("glibc"),
    },
    Platform { target: "x86_64-unknown-linux-gnu", os: "linux", cpu: "x64", libc: Some("glibc") },
    Platform {
        target: "aarch64-unknown-linux-musl",
        os: "linux",
        cpu: "arm64",
        libc: Some("musl"),
    },
    Platform { target: "x86_64-unknown-linux-musl", os: "linux", cpu: "x64", libc: Some("musl") },
];

/// Reads a Rust target on the command line.
pub(super) fn parser() -> impl TypedValueParser<Value = &'static Platform> {
    let targets = PossibleValuesParser::new(PLATFORMS.iter().map(|platform| platform.target));
    targets.try_map(|target| Platform::of(&target))
}

impl Platform {
    pub(crate) fn of(target: &str) -> Result<&'static Self> {
        let found = PLATFORMS.iter().find(|platform| platform.target == target);
        found.with_context(|| format!("there are no packages for {target}"))
    }

    /// The platform of this machine. On Windows the packages have one name for both compilers.
    pub(super) fn host() -> Result<&'static Self> {
        let system = match OS {
            "macos" => "apple-darwin",
            "windows" => "pc-windows-gnu",
            "linux" if cfg!(target_env = "musl") => "unknown-linux-musl",
            "linux" => "unknown-linux-gnu",
            other => other,
        };
        Self::of(&format!("{ARCH}-{system}"))
    }

    /// The end of its packages' names, such as `linux-x64-gnu`. bindings/native/platform.ts makes the same.
    pub(crate) fn name(&self) -> String {
        let Self { os, cpu, .. } = self;
        match self.libc {
            None => format!("{os}-{cpu}"),
            Some("glibc") => format!("{os}-{cpu}-gnu"),
            Some(libc) => format!("{os}-{cpu}-{libc}"),
        }
    }

    pub(crate) fn command_file(&self) -> &'static str {
        if self.os == "win32" { "plan.exe" } else { "plan" }
    }

    /// The file that cargo makes of a `cdylib` with this name.
    pub(super) fn shared_library_file(&self, name: &str) -> String {
        match self.os {
            "win32" => format!("{name}.dll"),
            "darwin" => format!("lib{name}.dylib"),
            _ => format!("lib{name}.so"),
        }
    }
}
