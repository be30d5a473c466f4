//! `cargo xtask promise`: holds each public surface to what was released.
//!
//! A surface is a set of lines, one per thing that a program can rely on. The files in `tests/promise`
//! only ever gain lines, so a line that the code no longer gives is a break.

mod exits;
mod http;
mod lsp;
mod rust;
mod wire;

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, ensure};

use crate::setup;
use crate::shell::{command, output, root};

type Lines = BTreeSet<String>;
type Surface = (&'static str, fn() -> Result<Lines>);

const SURFACES: &[Surface] = &[
    ("rust", rust::lines),
    ("c", c),
    ("typescript", typescript),
    ("operations", wire::operations),
    ("cli", wire::commands),
    ("exits", exits::lines),
    ("mcp", wire::tools),
    ("http", http::lines),
    ("lsp", lsp::lines),
];

/// With `extend`, new lines are recorded. Without it they fail too, so that each is added on purpose.
pub(crate) fn run(extend: bool) -> Result<()> {
    setup::npm()?;
    setup::plan()?;
    let mut broken = String::new();
    let mut new = String::new();
    for (name, lines) in SURFACES {
        let path = root().join(format!("tests/promise/{name}.txt"));
        let promised: Lines = fs::read_to_string(&path)?.lines().map(str::to_owned).collect();
        let now = lines()?;
        broken.extend(promised.difference(&now).map(|line| format!("\n  {name}: {line}")));
        if extend {
            fs::write(
                path,
                promised.union(&now).map(|line| format!("{line}\n")).collect::<String>(),
            )?;
        } else {
            new.extend(now.difference(&promised).map(|line| format!("\n  {name}: {line}")));
        }
    }
    ensure!(broken.is_empty(), "programs may rely on these, which are gone or changed:{broken}");
    ensure!(
        new.is_empty(),
        "these are public for good once released; if so meant, run `cargo xtask promise --extend`:{new}"
    );
    Ok(())
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The header's constants, types and prototypes.
fn c() -> Result<Lines> {
    let header = fs::read_to_string(root().join("crates/plan-ffi/include/plan.h"))?;
    let code: String = header
        .split("/*")
        .map(|part| part.split_once("*/").map_or(part, |(_, code)| code))
        .collect();
    let (directives, rest): (Vec<_>, Vec<_>) = code.lines().partition(|line| line.starts_with('#'));
    let rest: Vec<_> = rest
        .into_iter()
        .filter(|line| !line.contains("extern \"C\"") && !line.starts_with("//"))
        .collect();
    let constants =
        directives.into_iter().filter(|line| line.starts_with("#define PLAN_")).map(squeeze);
    Ok(rest
        .join(" ")
        .split(';')
        .map(squeeze)
        .chain(constants)
        .filter(|line| !line.is_empty())
        .collect())
}

fn typescript() -> Result<Lines> {
    Ok(output(&mut command("node xtask/src/promise/typescript.js"))?
        .lines()
        .map(str::to_owned)
        .collect())
}
