//! The checks of the C library and the npm packages, as `cargo xtask package` builds them.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plan_tests::conformance::{files_under, through_driver, write_project};

use crate::package::dist;
use crate::shell::{command, fresh_dir, output, root, run, target};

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

/// Runs the example and the tests as C and as C++ under valgrind, then the conformance suite.
pub(crate) fn c() -> Result<()> {
    let example = fs::read_to_string(root().join("bindings/c/example.c"))?;
    ensure!(doc_blocks("c.md", "c")? == [example], "docs/c.md should show bindings/c/example.c");
    let shown = doc_blocks("c.md", "text")?.concat();

    let shared = format!("{} -Wl,-rpath,{}", pkg_config("--libs")?, dist().join("c/lib").display());
    let fixed = pkg_config("--libs --static")?.replace("-lplangraph", "-l:libplangraph.a");
    for (compiler, libs) in [("cc -std=c99", &shared), ("c++ -std=c++17 -x c++", &fixed)] {
        let project = sample_project()?;
        let mut example = command(VALGRIND);
        example.arg(compile(compiler, "example", libs)?).current_dir(&project);
        let printed =
            output(example.args([r#"{"dir": "plan"}"#, "next_id", r#"{"type": "work"}"#]))?;
        ensure!(printed == shown, "docs/c.md shows {shown}but the example prints {printed}");
        run(command(VALGRIND).arg(compile(compiler, "test", libs)?).current_dir(&project))?;
    }

    let driver = compile("cc -std=c99", "driver", &shared)?;
    through_driver("c", true, || command(&driver.to_string_lossy()))
}

fn pkg_config(flags: &str) -> Result<String> {
    let mut command = command(&format!("pkg-config {flags} plangraph"));
    output(command.env("PKG_CONFIG_PATH", dist().join("c/lib/pkgconfig")))
}

fn compile(compiler: &str, name: &str, libs: &str) -> Result<PathBuf> {
    let flags = pkg_config("--cflags")?;
    let program = fresh_dir(target().join("tmp/c").join(name))?.join(name);
    let line = format!("{compiler} {WARNINGS} -pthread {flags} bindings/c/{name}.c {libs} -o");
    run(command(&line).arg(&program)).map(|()| program)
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
