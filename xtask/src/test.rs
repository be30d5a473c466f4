//! `cargo xtask test`: every check, as a table of named steps.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::setup::{
    agents, backlog_md, c_tools, chromium, firefox, neovim, npm, openspec, plan, program, tmux,
    unzip,
};
use crate::shell::{command, root, run as run_command, sh, target};
use crate::{codegen, install, package, promise, surfaces, viewer};

struct Step {
    name: &'static str,
    about: &'static str,
    /// What to install or build first, so that each step also works alone on a fresh machine.
    needs: &'static [fn() -> Result<()>],
    run: fn() -> Result<()>,
}

/// The steps run in this order, with the quick ones first.
const STEPS: &[Step] = &[
    Step {
        name: "fmt",
        about: "Rust is formatted",
        needs: &[],
        run: || sh("cargo fmt --all --check"),
    },
    Step {
        name: "clippy",
        about: "clippy has no warning on any target",
        needs: &[],
        run: || sh("cargo clippy --locked --workspace --all-targets -- -D warnings"),
    },
    Step {
        name: "doc",
        about: "rustdoc has no warning",
        needs: &[],
        run: || {
            run_command(command("cargo doc --locked --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
        },
    },
    Step {
        name: "rust",
        about: "the Rust tests",
        needs: &[plan],
        run: || {
            // Otherwise they would build it again, with the features of the default members alone.
            let mut tests = command("cargo test --locked --workspace --no-fail-fast");
            run_command(tests.env("PLAN_BINARY", target().join("debug/plan")))
        },
    },
    Step {
        name: "backlog",
        about: "the real Backlog.md reads back what we write, and we read what it writes",
        needs: &[plan],
        run: || {
            let mut tests =
                command("cargo test --locked --workspace --test suite -- --ignored backlog::peer");
            tests.env("PLAN_BINARY", target().join("debug/plan")).env("BACKLOG_MD", backlog_md()?);
            run_command(&mut tests)
        },
    },
    Step {
        name: "openspec",
        about: "the real OpenSpec counts what we tick, and we read what it archives",
        needs: &[plan],
        run: || {
            let mut tests =
                command("cargo test --locked --workspace --test suite -- --ignored openspec::peer");
            tests.env("PLAN_BINARY", target().join("debug/plan")).env("OPENSPEC", openspec()?);
            run_command(&mut tests)
        },
    },
    Step {
        name: "eslint",
        about: "ESLint has no warning",
        needs: &[npm],
        run: || sh("node_modules/.bin/eslint --max-warnings 0"),
    },
    Step {
        name: "tsc",
        about: "the JavaScript sources pass strict type checks",
        needs: &[npm],
        run: || sh("node_modules/.bin/tsc"),
    },
    Step {
        name: "codegen",
        about: "the generated files are up to date",
        needs: &[],
        run: || codegen::run(true),
    },
    Step {
        name: "promise",
        about: "no public surface has lost anything",
        needs: &[],
        run: || promise::run(false),
    },
    Step {
        name: "render",
        about: "a rendered plan in Chromium: axe-core, keyboard, copy and print",
        needs: &[npm, chromium, plan],
        run: || node_test("tests/js/render.test.js"),
    },
    Step {
        name: "mcp",
        about: "the MCP server, driven by the official TypeScript client",
        needs: &[npm, plan],
        run: || node_test("tests/js/mcp.test.js"),
    },
    Step {
        name: "editors",
        about: "the language server, driven by headless Neovim, and the packed VS Code extension",
        needs: &[plan, package::vscode],
        run: || {
            let mut tests = command("node --test --test-reporter=spec tests/js/editors");
            run_command(tests.env("NEOVIM", neovim()?))
        },
    },
    Step {
        name: "c",
        about: "the C library: valgrind, as C and as C++, and the conformance suite",
        needs: &[c_tools, package::c],
        run: surfaces::c,
    },
    Step {
        name: "node",
        about: "@plangraph/node: its tests and the conformance suite",
        needs: &[package::node],
        run: || node_test("tests/js/bindings/node.test.js").and(surfaces::npm_conformance("node")),
    },
    Step {
        name: "web",
        about: "@plangraph/web: its tests, its size and the conformance suite",
        needs: &[package::web],
        run: || node_test("tests/js/bindings/web.test.js").and(surfaces::npm_conformance("web")),
    },
    Step {
        name: "limits",
        about: "every operation on hostile shapes, natively and in wasm, under caps",
        needs: &[package::node, package::web],
        run: || node_test("tests/js/limits/limits.test.js"),
    },
    Step {
        name: "faults",
        about: "writes that are killed at every system call, and full and read-only disks",
        needs: &[plan, || program("strace", "strace")],
        run: || {
            let disks = "unshare --map-root-user --mount node --test --test-reporter=spec";
            node_test("tests/js/faults/interrupt.test.js")
                .and(sh(&format!("{disks} tests/js/faults/disk.test.js")))
        },
    },
    Step {
        name: "fuzz",
        about: "the fuzz targets are formatted and compile",
        needs: &[],
        run: || {
            sh("cargo fmt --manifest-path fuzz/Cargo.toml --check")?;
            sh("cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features -- -D warnings")
        },
    },
    Step {
        name: "tarballs",
        about: "both npm tarballs in an empty project: Node, TypeScript, Chromium and Vite",
        needs: &[chromium, package::node, package::web],
        run: || node_test("tests/js/bindings/tarballs.test.js"),
    },
    Step {
        name: "viewer",
        about: "the viewer in Chromium and Firefox: under plan serve, on wasm, and as static pages",
        needs: &[chromium, firefox, unzip, plan, viewer::assemble],
        run: || node_test(&test_files("tests/js/viewer")?),
    },
    Step {
        name: "install",
        about: "cargo install from a path and a git URL, and an outside crate",
        needs: &[],
        run: install::install,
    },
    Step { name: "crates", about: "cargo package", needs: &[], run: install::crates },
    Step {
        name: "agents",
        about: "the real Claude Code and Codex against a scripted model: the team and the plugin",
        needs: &[agents, plan, tmux],
        run: || node_test("tests/agents"),
    },
];

/// Runs Node's test runner on files or folders, given from the root and separated by spaces.
fn node_test(paths: &str) -> Result<()> {
    sh(&format!("node --test --test-reporter=spec --test-concurrency=1 {paths}"))
}

/// The `*.test.js` files in a folder that also holds helpers, as [`node_test`] takes them.
fn test_files(folder: &str) -> Result<String> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(root().join(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".test.js") {
            paths.push(format!("{folder}/{name}"));
        }
    }
    ensure!(!paths.is_empty(), "there is no test in {folder}");
    paths.sort();
    Ok(paths.join(" "))
}

/// The list of steps, for `--help`.
pub(crate) fn help() -> String {
    let rows = STEPS.iter().map(|step| format!("\n  {:<10}{}", step.name, step.about));
    format!("Steps:{}", rows.collect::<String>())
}

/// Runs the named steps, or all of them. A failure does not stop the steps after it.
pub(crate) fn run(names: &[String]) -> Result<()> {
    let find = |name: &String| {
        let step = STEPS.iter().find(|step| step.name == name);
        step.with_context(|| format!("there is no step `{name}`\n\n{}", help()))
    };
    let steps: Vec<&Step> = match names {
        [] => STEPS.iter().collect(),
        _ => names.iter().map(find).collect::<Result<_>>()?,
    };

    let mut summary = String::new();
    let mut failed = Vec::new();
    for step in steps {
        eprintln!("\n== {}: {}", step.name, step.about);
        let start = Instant::now();
        let result = step.needs.iter().try_for_each(|need| need()).and_then(|()| (step.run)());
        if let Err(error) = &result {
            eprintln!("error: {error:#}");
            failed.push(step.name);
        }
        let verdict = if result.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("\n{:<10}{verdict:<7}{:>4} s", step.name, start.elapsed().as_secs());
    }
    eprintln!("{summary}");
    ensure!(failed.is_empty(), "some steps failed; rerun: cargo xtask test {}", failed.join(" "));
    Ok(())
}
