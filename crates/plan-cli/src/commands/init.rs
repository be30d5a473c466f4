use std::path::{Path, PathBuf};

use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use plan_store::internal::{real_path, shown_path};
use plan_store::ops::{Agent, InitInput, InitOutput};
use serde::Serialize;
use serde_json::{Value, json};

use super::afterword;
use crate::flags::word;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::table;

/// Set up the folders, agent instructions, the MCP entry and the merge driver
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan init
  plan init --shared
  plan init --agent claude --dir docs/planning

It only adds to your files, and a second run changes nothing. Run it once in each clone, since git \
does not copy the setting for a merge driver. In another tool's project, such as Backlog.md's, it makes \
no folders.")]
pub(crate) struct Args {
    /// claude, codex, cursor, copilot, windsurf, cline or none [default: those with a file here, or else codex]
    #[arg(long, value_parser = word::<Agent>)]
    agent: Option<Agent>,
    /// Where the agents' files go [default: the nearest project, or else here]
    #[arg(long, value_name = "FOLDER")]
    project_root: Option<PathBuf>,
    /// Add no MCP server entry
    #[arg(long, visible_alias = "minimal")]
    no_mcp: bool,
    /// Do not name an unusual plan folder, or the other sources, in plan.toml
    #[arg(long)]
    no_config: bool,
    /// Leave .gitattributes and git's configuration alone
    #[arg(long)]
    no_merge_driver: bool,
    /// Share claims and ids with all clones through this git remote [default: origin]
    #[arg(long, value_name = "REMOTE", num_args = 0..=1, default_missing_value = "origin", conflicts_with = "no_config")]
    shared: Option<String>,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// refrakt's flags against what is never written here.
    #[arg(long, hide = true, aliases = ["no-hooks", "no-wrapper"])]
    no_package_json: bool,
}

/// The result, with the keys that only refrakt's scripts look for.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    done: InitOutput,
    #[serde(flatten)]
    never_done: Value,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let (project, dir) = self.locate(host)?;
        let mut input = InitInput::default();
        input.dir = dir;
        input.agent = self.agent;
        input.no_mcp = self.no_mcp;
        input.no_config = self.no_config;
        input.no_merge_driver = self.no_merge_driver;
        input.shared = self.shared;
        input.program =
            std::env::current_exe().ok().filter(|path| path.to_str().is_some()).map(shown_path);
        input.dry_run = self.dry_run;
        let never_done = json!({
            "packageJsonUpdated": false, "hookWritten": false, "wrapperWritten": false,
            "installRoot": null, "packageManager": null, "refraktConfig": null,
        });
        host.print(&Report { done: project.init(&input)?, never_done }, |report| {
            text(&report.done)
        })?;
        Ok(0)
    }

    /// The project, and the plan folder from its root if one was named.
    fn locate(&self, host: &Host) -> Result<(Project, Option<String>)> {
        let project = match &self.project_root {
            Some(root) => Project::at_root(root)?,
            None => Project::discover(".").or_else(|_| Project::at_root("."))?,
        };
        let Some(dir) = host.named_dir() else { return Ok((project, None)) };
        let real = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            path.ancestors()
                .find_map(|known| Some(real_path(known).ok()?.join(path.strip_prefix(known).ok()?)))
        };
        let inside = real(&dir)
            .and_then(|dir| Some(dir.strip_prefix(project.root()).ok()?.to_str()?.to_owned()));
        match (inside, &self.project_root) {
            (Some(dir), _) => Ok((project, Some(dir))),
            (None, None) => Ok((Project::open_or_start(dir)?, None)),
            (None, Some(root)) => {
                let message = format!("{} is not inside {}", shown_path(&dir), shown_path(root));
                Err(Error::new(ErrorCode::InvalidInput, message))
            }
        }
    }
}

fn text(done: &InitOutput) -> String {
    let driver = done.merge_driver_written.then_some(("set", "git's merge driver, for this clone"));
    let created = done.created.iter().map(|path| ("created", path.as_str()));
    let updated = done.updated.iter().map(|path| ("added to", path.as_str()));
    let rows = created
        .chain(updated)
        .chain(driver)
        .map(|(verb, what)| [paint(style::GOOD, verb), what.to_owned()]);
    let mut text = table("", rows);
    if text.is_empty() {
        text += "Nothing to add.\n";
    } else if done.created.iter().any(|path| path.ends_with("work/")) && !done.dry_run {
        text += "\nNext: plan create work --title '…' --criterion '…' --status ready\n";
    }
    if let Some(name) = &done.shared_ref {
        text += &format!(
            "\nClaims and ids are now shared, in {name}. Commit and push plan.toml.\n\
             Everyone needs this release or a later one, since the first release refuses `[shared]`.\n"
        );
    }
    text + &afterword(&done.warnings, done.dry_run)
}
