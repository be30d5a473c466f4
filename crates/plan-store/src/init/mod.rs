//! `init`: sets a project up, and adds to the user's files without changing what they hold.

mod agents;
mod driver;
mod mcp;

use std::fs;

use plan_core::internal::Config;
use plan_core::{Change, Error, ErrorCode, Result, revision};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use agents::Agent;

use crate::Project;
use crate::commit::Writer;
use crate::error::{Describe, if_present};
use crate::git::Git;
use crate::layout::{self, Layout, join};
use crate::locate::SUBFOLDERS;

/// Asks for a project to be set up. Asking again changes nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct InitInput {
    /// The plan folder, from the project root. The default is the project's own.
    pub dir: Option<String>,
    /// Whose instruction file to add to. The default is all that exist, or else `AGENTS.md`.
    pub agent: Option<Agent>,
    /// Add no MCP server entry.
    pub no_mcp: bool,
    /// Do not name an unusual plan folder in `plan.toml`.
    pub no_config: bool,
    /// Leave `.gitattributes` and git's configuration alone.
    pub no_merge_driver: bool,
    /// The program that git is to run for a merge, before it tries `plan` on its `PATH`.
    /// JSON cannot name one, since it may come from an agent.
    #[serde(skip)]
    pub program: Option<String>,
    /// Report what would change, and change nothing.
    pub dry_run: bool,
}

/// What was set up. Paths are from the project root.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InitOutput {
    /// The plan folder.
    pub dir: String,
    /// The new files, and the new folders with a `/` at their end.
    pub created: Vec<String>,
    /// The files that were added to.
    pub updated: Vec<String>,
    /// Those of both that are an agent's instructions.
    pub agent_files_updated: Vec<String>,
    /// Whether an MCP server entry was added.
    pub mcp_written: bool,
    /// Whether the merge driver was put in this clone's git configuration.
    pub merge_driver_written: bool,
    /// What was left undone, and why.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
}

impl Project {
    /// Makes the folders, the agent instructions, the MCP entry and the merge driver.
    pub fn init(&self, input: &InitInput) -> Result<InitOutput> {
        let layout = match &input.dir {
            Some(dir) => Layout::read(self.root(), Some(dir))?,
            None => self.layout()?,
        };
        let writer = (!input.dry_run).then(|| Writer::begin(&layout, &self.cancel)).transpose()?;
        let dir = layout.config.dir();
        let output =
            InitOutput { dir: dir.to_owned(), dry_run: input.dry_run, ..InitOutput::default() };
        let mut setup = Setup { layout: &layout, changes: Vec::new(), output };

        for folder in SUBFOLDERS.map(|name| join(dir, name)) {
            let place = layout.place(&folder)?;
            if !place.is_dir() {
                setup.output.created.push(format!("{folder}/"));
                if writer.is_some() {
                    fs::create_dir_all(&place).or_cannot("create", &place)?;
                }
            }
        }
        if !input.no_config && Layout::read(self.root(), None)?.config.dir() != dir {
            setup.amend(Config::FILE, |old| name_folder(old, dir));
        }
        agents::instruct(&mut setup, input.agent);
        if !input.no_mcp {
            for path in Agent::mcp_files(input.agent) {
                setup.output.mcp_written |= setup.amend(path, mcp::add_server);
            }
        }
        let mut repositories = Vec::new();
        if !input.no_merge_driver {
            repositories = Git::all(&layout);
            if Git::holding(&layout.root, dir).is_none() {
                setup.warn("there is no git repository, so the merge driver is not set up; run this again after `git init`");
            }
        }
        for git in &repositories {
            let path = join(&git.base, ".gitattributes");
            setup.amend(&path, |old| Ok(driver::attributes(old, &layout.config, git)));
        }
        if let Some(writer) = &writer {
            writer.commit(&setup.changes)?;
        }
        for git in &repositories {
            match driver::configure(git, input) {
                Ok(written) => setup.output.merge_driver_written |= written,
                Err(error) => setup.warn(format!("the merge driver is not set up: {error}")),
            }
        }
        Ok(setup.output)
    }
}

struct Setup<'a> {
    layout: &'a Layout,
    changes: Vec<Change>,
    output: InitOutput,
}

impl Setup<'_> {
    /// Plans a change to a file, which is empty if it is absent. `amend` gives `None` if it needs none.
    /// A file that cannot be amended is left as it is, with a warning.
    fn amend(&mut self, path: &str, amend: impl FnOnce(&str) -> Result<Option<String>>) -> bool {
        match self.change(path, amend) {
            Ok(None) => return false,
            Ok(Some(change)) => {
                let is_new = change.expected_revision().is_none();
                let list = if is_new { &mut self.output.created } else { &mut self.output.updated };
                list.push(path.to_owned());
                self.changes.push(change);
                return true;
            }
            Err(error) => self.warn(format!("{path} was left as it is: {error}")),
        }
        false
    }

    fn change(
        &self,
        path: &str,
        amend: impl FnOnce(&str) -> Result<Option<String>>,
    ) -> Result<Option<Change>> {
        let place = self.layout.place(path)?;
        // One agent's file is often a link to another's.
        let is_planned =
            |change: &Change| self.layout.place(change.path()).is_ok_and(|other| other == place);
        if self.changes.iter().any(is_planned) {
            return Ok(None);
        }
        if place.is_symlink() {
            return Err(refusal("it is a link to nothing"));
        }
        let bytes = if_present(layout::read(&place)).or_cannot("read", &place)?;
        let old = str::from_utf8(bytes.as_deref().unwrap_or_default())
            .map_err(|_| refusal("it is not UTF-8"))?;
        if old.len() > plan_core::limits::FILE_BYTES {
            return Err(refusal("it is too large"));
        }
        let (mark, old) = old.split_at(if old.starts_with('\u{FEFF}') { 3 } else { 0 });
        let new = amend(old)?.map(|new| format!("{mark}{new}"));
        Ok(new.map(|new| Change::new(path.to_owned(), bytes.as_deref().map(revision), Some(new))))
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.output.warnings.push(warning.into());
    }
}

fn refusal(why: impl Into<String>) -> Error {
    Error::new(ErrorCode::UnsafeEdit, why)
}

/// `text` with the line endings of `file`.
fn like(file: &str, text: &str) -> String {
    text.replace('\n', if file.contains("\r\n") { "\r\n" } else { "\n" })
}

/// `old`, and then `lines` from a line of their own.
fn append(old: &str, lines: &str) -> String {
    let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
    format!("{old}{}", like(old, &format!("{gap}{lines}")))
}

fn name_folder(old: &str, dir: &str) -> Result<Option<String>> {
    // A JSON string is a TOML string too.
    let new = like(old, &format!("dir = {}\n", serde_json::json!(dir))) + old;
    let files =
        std::collections::BTreeMap::from([(Config::FILE.to_owned(), new.clone().into_bytes())]);
    Config::load(&files, None).map_err(|_| refusal("it names another plan folder"))?;
    Ok(Some(new))
}
