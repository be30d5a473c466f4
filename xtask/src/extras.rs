//! The programs that only `cargo xtask test --all` and the benchmarks need, and how each is installed.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell::{command, run, sh, target};

/// A program that a machine with Rust, git, Node and a C compiler may lack.
#[derive(PartialEq)]
pub(crate) struct Extra {
    program: &'static str,
    source: Source,
    /// The environment variable that names a program to use instead.
    variable: Option<&'static str>,
}

#[derive(PartialEq)]
enum Source {
    /// A Debian package, unless the program is on `PATH`.
    Apt(&'static str),
    /// An npm package, which gets a folder of its own in `target`.
    Npm { package: &'static str, folder: &'static str, megabytes: u32 },
    /// A package of conda-forge, likewise.
    Conda { package: &'static str, folder: &'static str, megabytes: u32 },
}

pub(crate) const CHROMIUM: Extra = Extra::apt("chromium", "chromium").or_named_by("CHROMIUM");
pub(crate) const FIREFOX: Extra = Extra::apt("firefox-esr", "firefox-esr").or_named_by("FIREFOX");
pub(crate) const CXX: Extra = Extra::apt("c++", "g++");
pub(crate) const PKG_CONFIG: Extra = Extra::apt("pkg-config", "pkg-config");
pub(crate) const STRACE: Extra = Extra::apt("strace", "strace");
pub(crate) const TIME: Extra = Extra::apt("time", "time");
pub(crate) const TMUX: Extra = Extra::apt("tmux", "tmux");
pub(crate) const UNZIP: Extra = Extra::apt("unzip", "unzip");
pub(crate) const VALGRIND: Extra = Extra::apt("valgrind", "valgrind");

pub(crate) const BACKLOG_MD: Extra = Extra::npm("backlog", "backlog.md@1.52.0", "backlog-md", 100);
pub(crate) const OPENSPEC: Extra =
    Extra::npm("openspec", "@fission-ai/openspec@1.13.2", "openspec", 20);
/// It packs an extension for VS Code. Later versions need Node 22.
pub(crate) const VSCE: Extra = Extra::npm("vsce", "@vscode/vsce@3.9.2", "vsce", 130);
pub(crate) const AGENTS: Extra =
    Extra::npm("claude", "@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3", "agents", 700);

/// Debian's is too old for inlay hints, which need 0.11.
pub(crate) const NEOVIM: Extra =
    Extra::conda("nvim", "nvim=0.12", "neovim", 60).or_named_by("NEOVIM");
pub(crate) const ACTIONLINT: Extra =
    Extra::conda("actionlint", "actionlint=1.7", "actionlint", 40).or_named_by("ACTIONLINT");

impl Extra {
    const fn apt(program: &'static str, package: &'static str) -> Self {
        Self { program, source: Source::Apt(package), variable: None }
    }

    const fn npm(
        program: &'static str,
        package: &'static str,
        folder: &'static str,
        megabytes: u32,
    ) -> Self {
        Self { program, source: Source::Npm { package, folder, megabytes }, variable: None }
    }

    const fn conda(
        program: &'static str,
        package: &'static str,
        folder: &'static str,
        megabytes: u32,
    ) -> Self {
        Self { program, source: Source::Conda { package, folder, megabytes }, variable: None }
    }

    const fn or_named_by(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }

    /// The path of the program, which is installed first if it is missing.
    pub(crate) fn program(&self) -> Result<PathBuf> {
        if let Some(path) = self.find() {
            return Ok(path);
        }
        let advice = || match self.variable {
            Some(name) => format!("`{}` could not be installed; set {name} to one", self.program),
            None => format!("`{}` could not be installed", self.program),
        };
        self.install().with_context(advice)?;
        self.find().with_context(advice)
    }

    /// The version that is installed from a registry.
    pub(crate) fn version(&self) -> &'static str {
        let (Source::Apt(package) | Source::Npm { package, .. } | Source::Conda { package, .. }) =
            self.source;
        package.rsplit(['@', '=']).next().unwrap_or_default()
    }

    /// What installing it would do, unless it is there.
    pub(crate) fn installation(&self) -> Option<String> {
        if self.find().is_some() {
            return None;
        }
        let how = match self.source {
            Source::Apt(package) => {
                format!("{package}: on the system, with apt-get, which needs root")
            }
            Source::Npm { package, folder, megabytes } => {
                format!("{package}: {megabytes} MB in target/{folder}, with npm")
            }
            Source::Conda { package, folder, megabytes } => {
                format!("{package}: {megabytes} MB in target/{folder}, with micromamba")
            }
        };
        Some(match self.variable {
            Some(name) => format!("{how} (or set {name} to your own)"),
            None => how,
        })
    }

    fn find(&self) -> Option<PathBuf> {
        if let Some(named) = self.variable.and_then(std::env::var_os) {
            return Some(named.into());
        }
        let (package, folder, programs) = match self.source {
            Source::Apt(_) => return which::which(self.program).ok(),
            Source::Npm { package, folder, .. } => (package, folder, "node_modules/.bin"),
            Source::Conda { package, folder, .. } => (package, folder, "bin"),
        };
        let folder = target().join(folder);
        if fs::read_to_string(folder.join("installed")).ok()? != package {
            return None;
        }
        which::which(folder.join(programs).join(self.program)).ok()
    }

    fn install(&self) -> Result<()> {
        let (package, folder, installer) = match self.source {
            Source::Apt(package) => {
                sh("apt-get update --quiet")?;
                let mut install = command("apt-get install --yes --quiet --no-install-recommends");
                return run(install.arg(package).env("DEBIAN_FRONTEND", "noninteractive"));
            }
            Source::Npm { package, folder, .. } => {
                (package, folder, "npm install --loglevel=error --no-save --ignore-scripts")
            }
            Source::Conda { package, folder, .. } => {
                (package, folder, "micromamba create --yes --quiet --channel conda-forge")
            }
        };
        let folder = target().join(folder);
        run(command(&format!("{installer} {package} --prefix")).arg(&folder))?;
        if *self == AGENTS {
            // It puts the native program in place, and like that program it gets none of our environment.
            let script = folder.join("node_modules/@anthropic-ai/claude-code/install.cjs");
            let path = std::env::var_os("PATH").unwrap_or_default();
            run(command("node").arg(script).env_clear().env("PATH", path).env("HOME", &folder))?;
        }
        Ok(fs::write(folder.join("installed"), package)?)
    }
}
