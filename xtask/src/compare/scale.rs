//! Time and memory on a plan made many times as large.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use plan_core::Workspace;
use plan_core::internal::Document;

use super::tool::Tool;
use super::verdict;
use crate::extras;

/// For a plan of so many times the size.
const MOST_TIMES_AS_LONG: [(usize, f64); 2] = [(10, 12.0), (100, 130.0)];

/// A file's path within the plan folder of a copy.
pub(super) fn name<'a>(plan: &Workspace, file: &'a Document) -> &'a str {
    file.path().strip_prefix(plan.config().dir()).unwrap_or(file.path()).trim_start_matches('/')
}

/// Writes the plan `times` over into `root/plan`, each time with ids of its own. Returns the bytes.
pub(super) fn write(plan: &Workspace, root: &Path, times: usize) -> Result<usize> {
    let mut bytes = 0;
    for copy in 0..times {
        let renamed = |text: &str| match copy {
            0 => text.to_owned(),
            _ => ["SPEC-", "WORK-", "BUG-", "ADR-", " milestone=\"", "milestone name=\""]
                .iter()
                .fold(text.to_owned(), |text, prefix| {
                    text.replace(prefix, &format!("{prefix}{copy}0"))
                }),
        };
        let folder =
            root.join("plan").join(if copy == 0 { String::new() } else { format!("copy-{copy}") });
        for file in plan.documents() {
            let path = folder.join(renamed(name(plan, file)));
            let text = renamed(file.text());
            fs::create_dir_all(path.parent().context("a file has a folder")?)?;
            bytes += text.len();
            fs::write(path, text)?;
        }
    }
    Ok(bytes)
}

pub(super) fn report(program: &Path, plan: &Workspace, scales: &[usize]) -> Result<()> {
    extras::TIME.program()?;
    println!(
        "\n| Size | Files, MB | `validate`, ms | Times as long | Target | Peak memory, MB | Target |\n|---|---|---|---|---|---|---|"
    );
    let mut base = None;
    for &times in [1].iter().chain(scales) {
        let root = tempfile::tempdir()?;
        let megabytes = write(plan, root.path(), times)? as f64 / 1e6;
        let tool = Tool::new(program, &[], root.path())?;
        let time = tool.time((super::OUR_RUNS / times).max(5), &["validate"])?;
        let ratio = time / *base.get_or_insert(time);
        let peak = peak_megabytes(&tool)?;
        let time_target = match MOST_TIMES_AS_LONG.iter().find(|(size, _)| *size == times) {
            Some((_, most)) => format!("{most}: {}", verdict(ratio <= *most)),
            None => String::new(),
        };
        let most_memory = 3.0 * megabytes + 60.0;
        let memory_target = format!("{most_memory:.0}: {}", verdict(peak < most_memory));
        println!(
            "| {times}× | {megabytes:.1} | {time:.1} | {ratio:.1} | {time_target} | {peak:.0} | {memory_target} |"
        );
    }
    Ok(())
}

fn peak_megabytes(tool: &Tool) -> Result<f64> {
    let mut time = Command::new("time");
    time.args(["--format", "%M"]).arg(&tool.program).arg("validate").current_dir(&tool.root);
    let report = String::from_utf8(time.stdout(Stdio::null()).output()?.stderr)?;
    let kibibytes: f64 = report.lines().last().context("`time` said nothing")?.parse()?;
    Ok(kibibytes * 1024.0 / 1e6)
}
