//! The checks of the C library and the npm packages, as `cargo xtask package` builds them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use plan_tests::conformance::{files_under, through_driver, write_project};

use crate::package::dist;
use crate::shell::{command, command_for, fresh_dir, output, root, run, target};

/// In a compiler's flags this stands for the folder of the C library, whose path may have spaces.
const PREFIX: &str = "@PREFIX@";
const C: &str = "cc -std=c99";
const WARNINGS: &str = "-g -Wall -Wextra -Wpedantic -Werror";

/// Rayon's threads are still alive at exit, which valgrind calls "possibly lost".
const VALGRIND: &str = "valgrind --quiet --error-exitcode=9 --leak-check=full \
    --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect";

/// Runs the conformance suite through the npm package `name`.
pub(crate) fn npm_conformance(name: &str) -> Result<()> {
    through_driver(name, name == "node", || {
        let mut node = command("node");
        node.arg(root().join("tests/js/bindings/driver.js")).arg(name);
        node
    })
}

/// Runs the example, the tests and the conformance suite against the shared library.
pub(crate) fn c() -> Result<()> {
    let example = fs::read_to_string(root().join("bindings/c/example.c"))?;
    ensure!(doc_blocks("c.md", "c")? == [example], "docs/c.md should show bindings/c/example.c");

    let flags = format!("-I{PREFIX}/include -L{PREFIX}/lib -lplangraph -Wl,-rpath,{PREFIX}/lib");
    run_c_programs(C, &flags, command_for)?;
    let driver = compile(C, "driver", &flags)?;
    through_driver("c", true, || command_for(&driver))
}

/// Runs the example and the tests under valgrind: as C with the shared library, and as C++ with the static one.
pub(crate) fn c_under_valgrind() -> Result<()> {
    let shared = format!("{} -Wl,-rpath,{PREFIX}/lib", pkg_config("--libs")?);
    let fixed = pkg_config("--libs --static")?.replace("-lplangraph", "-l:libplangraph.a");
    for (compiler, flags) in [(C, shared), ("c++ -std=c++17 -x c++", fixed)] {
        run_c_programs(compiler, &flags, |program| {
            let mut valgrind = command(VALGRIND);
            valgrind.arg(program);
            valgrind
        })?;
    }
    Ok(())
}

fn run_c_programs(compiler: &str, flags: &str, start: impl Fn(&Path) -> Command) -> Result<()> {
    let shown = doc_blocks("c.md", "text")?.concat();
    let project = sample_project()?;
    let mut example = start(&compile(compiler, "example", flags)?);
    example.args([r#"{"dir": "plan"}"#, "next_id", r#"{"type": "work"}"#]);
    let printed = output(example.current_dir(&project))?;
    ensure!(printed == shown, "docs/c.md shows {shown}but the example prints {printed}");
    run(start(&compile(compiler, "test", flags)?).current_dir(&project))
}

fn pkg_config(flags: &str) -> Result<String> {
    let mut command = command(&format!("pkg-config --cflags {flags} plangraph"));
    output(command.env("PKG_CONFIG_PATH", dist().join("c/lib/pkgconfig")))
}

fn compile(compiler: &str, name: &str, flags: &str) -> Result<PathBuf> {
    let program = fresh_dir(target().join("tmp/c").join(name))?.join(name);
    let prefix = dist().join("c").display().to_string();
    let mut compiler = command(&format!("{compiler} {WARNINGS} -pthread bindings/c/{name}.c"));
    compiler.args(flags.split_whitespace().map(|flag| flag.replace(PREFIX, &prefix)));
    run(compiler.arg("-o").arg(&program)).map(|()| program)
}

/// A new copy of the project that the conformance suite and the examples start from.
pub(crate) fn sample_project() -> Result<tempfile::TempDir> {
    write_project(&files_under(&root().join("tests/conformance/project"))?, false)
}

/// The code blocks in `language` on a page of the manual.
pub(crate) fn doc_blocks(page: &str, language: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(root().join("docs").join(page))?;
    let fence = format!("```{language}\n");
    let blocks = text.split(&fence).skip(1).map(|rest| Some(rest.split_once("```")?.0.to_owned()));
    blocks.collect::<Option<_>>().with_context(|| format!("a fence in docs/{page} never closes"))
}
