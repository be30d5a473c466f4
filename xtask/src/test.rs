//! `cargo xtask test`: every check, as a table of named steps.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::extras::{
    ACTIONLINT, AGENTS, BACKLOG_MD, CHROMIUM, CXX, Extra, FIREFOX, NEOVIM, OPENSPEC, PKG_CONFIG,
    STRACE, TMUX, UNZIP, VALGRIND, VSCE,
};
use crate::setup::{npm, plan};
use crate::shell::{command, command_for, root, run as run_command, sh, target};
use crate::{codegen, install, package, promise, surfaces, viewer};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The steps to run
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    /// Also run the steps that install more: browsers, agents, editors and fault injection
    #[arg(long, conflicts_with = "steps")]
    all: bool,
}

struct Step {
    name: &'static str,
    about: &'static str,
    /// The programs to install first. A step that has any runs only by its name, or with `--all`.
    extras: &'static [Extra],
    /// What to build first, so that each step also works alone on a fresh machine.
    needs: &'static [fn() -> Result<()>],
    run: fn() -> Result<()>,
}

/// The steps run in this order, with the quick ones first.
const STEPS: &[Step] = &[
    Step {
        name: "fmt",
        about: "Rust is formatted",
        extras: &[],
        needs: &[],
        run: || sh("cargo fmt --all --check"),
    },
    Step {
        name: "clippy",
        about: "clippy has no warning on any target",
        extras: &[],
        needs: &[],
        run: || sh("cargo clippy --locked --workspace --all-targets -- -D warnings"),
    },
    Step {
        name: "doc",
        about: "rustdoc has no warning",
        extras: &[],
        needs: &[],
        run: || {
            run_command(command("cargo doc --locked --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
        },
    },
    Step {
        name: "rust",
        about: "the Rust tests",
        extras: &[],
        needs: &[plan],
        run: || {
            // Otherwise they would build it again, with the features of the default members alone.
            let mut tests = command("cargo test --locked --workspace --no-fail-fast");
            run_command(tests.env("PLAN_BINARY", plan_binary()))
        },
    },
    Step {
        name: "backlog",
        about: "the real Backlog.md reads back what we write, and we read what it writes",
        extras: &[BACKLOG_MD],
        needs: &[plan],
        run: || {
            let mut tests =
                command("cargo test --locked --workspace --test suite -- --ignored backlog::peer");
            tests.env("PLAN_BINARY", plan_binary()).env("BACKLOG_MD", BACKLOG_MD.program()?);
            run_command(&mut tests)
        },
    },
    Step {
        name: "openspec",
        about: "the real OpenSpec counts what we tick, and we read what it archives",
        extras: &[OPENSPEC],
        needs: &[plan],
        run: || {
            let mut tests =
                command("cargo test --locked --workspace --test suite -- --ignored openspec::peer");
            tests.env("PLAN_BINARY", plan_binary()).env("OPENSPEC", OPENSPEC.program()?);
            run_command(&mut tests)
        },
    },
    Step {
        name: "eslint",
        about: "ESLint has no warning",
        extras: &[],
        needs: &[npm],
        run: || sh("node_modules/.bin/eslint --max-warnings 0"),
    },
    Step {
        name: "tsc",
        about: "the JavaScript sources pass strict type checks",
        extras: &[],
        needs: &[npm],
        run: || sh("node_modules/.bin/tsc"),
    },
    Step {
        name: "workflows",
        about: "actionlint finds nothing in the GitHub workflows",
        extras: &[ACTIONLINT],
        needs: &[],
        run: || run_command(&mut command_for(&ACTIONLINT.program()?)),
    },
    Step {
        name: "codegen",
        about: "the generated files are up to date",
        extras: &[],
        needs: &[],
        run: || codegen::run(true),
    },
    Step {
        name: "promise",
        about: "no public surface has lost anything",
        extras: &[],
        needs: &[],
        run: || promise::run(false),
    },
    Step {
        name: "render",
        about: "a rendered plan in Chromium: axe-core, keyboard, copy and print",
        extras: &[CHROMIUM],
        needs: &[npm, plan],
        run: || node_test("tests/js/render.test.js"),
    },
    Step {
        name: "mcp",
        about: "the MCP server, driven by the official TypeScript client",
        extras: &[],
        needs: &[npm, plan],
        run: || node_test("tests/js/mcp.test.js"),
    },
    Step {
        name: "editors",
        about: "the language server, driven by headless Neovim, and the packed VS Code extension",
        extras: &[NEOVIM, VSCE],
        needs: &[plan, package::vscode],
        run: || {
            let mut tests = command("node --test --test-reporter=spec tests/js/editors");
            run_command(tests.env("NEOVIM", NEOVIM.program()?))
        },
    },
    Step {
        name: "c",
        about: "the C library: its example, its tests and the conformance suite",
        extras: &[],
        needs: &[package::native],
        run: surfaces::c,
    },
    Step {
        name: "valgrind",
        about: "the C library under valgrind: shared from C and static from C++, by pkg-config",
        extras: &[CXX, PKG_CONFIG, VALGRIND],
        needs: &[package::native],
        run: surfaces::c_under_valgrind,
    },
    Step {
        name: "node",
        about: "@plangraph/node: its tests and the conformance suite",
        extras: &[],
        needs: &[package::native],
        run: || node_test("tests/js/bindings/node.test.js").and(surfaces::npm_conformance("node")),
    },
    Step {
        name: "web",
        about: "@plangraph/web: its tests, its size and the conformance suite",
        extras: &[],
        needs: &[package::web],
        run: || node_test("tests/js/bindings/web.test.js").and(surfaces::npm_conformance("web")),
    },
    Step {
        name: "limits",
        about: "every operation on hostile shapes, natively and in wasm, under caps",
        extras: &[],
        needs: &[package::native, package::web],
        run: || node_test("tests/js/limits/limits.test.js"),
    },
    Step {
        name: "faults",
        about: "writes that are killed at every system call, and full and read-only disks",
        extras: &[STRACE],
        needs: &[plan],
        run: || {
            let disks = "unshare --map-root-user --mount node --test --test-reporter=spec";
            node_test("tests/js/faults/interrupt.test.js")
                .and(sh(&format!("{disks} tests/js/faults/disk.test.js")))
        },
    },
    Step {
        name: "fuzz",
        about: "the fuzz targets are formatted and compile",
        extras: &[],
        needs: &[],
        run: || {
            sh("cargo fmt --manifest-path fuzz/Cargo.toml --check")?;
            sh("cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features -- -D warnings")
        },
    },
    Step {
        name: "tarballs",
        about: "the npm tarballs in an empty project without Rust: npx, Node, TypeScript and publint",
        extras: &[],
        needs: &[package::native, package::web],
        run: || node_test("tests/js/bindings/tarballs.test.js tests/js/bindings/command.test.js"),
    },
    Step {
        name: "browser",
        about: "the tarball of @plangraph/web in Chromium, as it is and through Vite",
        extras: &[CHROMIUM],
        needs: &[package::native, package::web],
        run: || node_test("tests/js/bindings/browser.test.js"),
    },
    Step {
        name: "viewer",
        about: "the viewer in Chromium and Firefox: under plan serve, on wasm, and as static pages",
        extras: &[CHROMIUM, FIREFOX, UNZIP],
        needs: &[plan, viewer::assemble],
        run: || node_test(&test_files("tests/js/viewer")?),
    },
    Step {
        name: "agents",
        about: "the real Claude Code and Codex against a scripted model: the team and the plugin",
        extras: &[AGENTS, TMUX],
        needs: &[plan],
        run: || node_test("tests/agents"),
    },
    // These two come last, since they make cargo forget its builds of our crates.
    Step {
        name: "install",
        about: "cargo install from a path and a git URL, and an outside crate",
        extras: &[],
        needs: &[],
        run: install::install,
    },
    Step { name: "crates", about: "cargo package", extras: &[], needs: &[], run: install::crates },
];

fn plan_binary() -> PathBuf {
    target().join(format!("debug/plan{EXE_SUFFIX}"))
}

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
    let mut usual = String::new();
    let mut further = String::new();
    for step in STEPS {
        let list = if step.extras.is_empty() { &mut usual } else { &mut further };
        *list += &format!("\n  {:<10}{}", step.name, step.about);
    }
    format!("Steps:{usual}\n\nFurther steps with --all:{further}")
}

fn chosen_steps(args: &Args) -> Result<Vec<&'static Step>> {
    if args.steps.is_empty() {
        return Ok(STEPS.iter().filter(|step| args.all || step.extras.is_empty()).collect());
    }
    let find = |name: &String| {
        let step = STEPS.iter().find(|step| step.name == name);
        step.with_context(|| format!("there is no step `{name}`\n\n{}", help()))
    };
    args.steps.iter().map(find).collect()
}

/// Says what the steps will install, before any of it is.
fn announce_installations(steps: &[&Step]) {
    let extras = steps.iter().flat_map(|step| step.extras);
    let missing: BTreeSet<String> = extras.filter_map(Extra::installation).collect();
    if !missing.is_empty() {
        eprintln!("These are missing, and each will be installed when its step comes:");
        for installation in missing {
            eprintln!("  {installation}");
        }
    }
}

fn run_step(step: &Step) -> Result<()> {
    for extra in step.extras {
        extra.program()?;
    }
    for need in step.needs {
        need()?;
    }
    (step.run)()
}

/// Runs the chosen steps. A failure does not stop the steps after it.
pub(crate) fn run(args: &Args) -> Result<()> {
    let steps = chosen_steps(args)?;
    announce_installations(&steps);

    let mut summary = String::new();
    let mut failed = Vec::new();
    // The wasm takes minutes on one core, so it is built beside the first steps, which only compile.
    let mut wasm = args.steps.is_empty().then(|| std::thread::spawn(package::web));
    for step in steps {
        if let Some(build) = wasm.take_if(|_| !step.needs.is_empty()) {
            // If it has failed, the step that needs it tries again and reports that.
            let _ = build.join();
        }
        eprintln!("\n== {}: {}", step.name, step.about);
        let start = Instant::now();
        let result = run_step(step);
        if let Err(error) = &result {
            eprintln!("error: {error:#}");
            failed.push(step.name);
        }
        let verdict = if result.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("\n{:<10}{verdict:<7}{:>4} s", step.name, start.elapsed().as_secs());
    }
    eprintln!("{summary}");
    if args.steps.is_empty() && !args.all {
        let further = STEPS.iter().filter(|step| !step.extras.is_empty()).map(|step| step.name);
        eprintln!("Not run without --all: {}", further.collect::<Vec<_>>().join(", "));
    }
    ensure!(failed.is_empty(), "some steps failed; rerun: cargo xtask test {}", failed.join(" "));
    Ok(())
}
