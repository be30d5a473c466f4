//! `init`: sets a project up, and adds to the user's files without changing what they hold.

mod agents;
mod driver;
mod mcp;
mod settings;

use plan_core::internal::Config;
use plan_core::{Change, Error, ErrorCode, Result, revision};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use agents::Agent;

use crate::Project;
use crate::contents::SUBFOLDERS;
use crate::error::{Describe, if_present};
use crate::git::Git;
use crate::layout::{self, Layout, join};
use crate::portable::check_new_place;
use crate::remote::SyncInput;
use crate::write::Effects;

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
    /// Do not name an unusual plan folder, or the other sources, in `plan.toml`.
    pub no_config: bool,
    /// Leave `.gitattributes` and git's configuration alone.
    pub no_merge_driver: bool,
    /// Share claims and ids with all clones through the git remote of this name, and make a first contact.
    pub shared: Option<String>,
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
    /// The ref on the remote that holds the claims, if `shared` was given and the first contact was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_ref: Option<String>,
    /// What was left undone, and why.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
}

impl Project {
    /// Makes the folders, the agent instructions, the MCP entry and the merge driver.
    ///
    /// In another tool's project it makes no folders. With a plan folder, it adds the other tools'
    /// folders that it finds to `plan.toml`.
    pub fn init(&self, input: &InitInput) -> Result<InitOutput> {
        let mut project = self.reopened(input.dir.as_deref())?;
        if project.layout()?.config.needs_plan_folder() {
            project = self.reopened(Some(Config::USUAL_DIR))?;
        }
        let (mut output, repositories) =
            project.write(input.dry_run, |shared, _| input.compute(shared.layout))?;
        for git in &repositories {
            match driver::configure(git, input) {
                Ok(written) => output.merge_driver_written |= written,
                Err(error) => {
                    output.warnings.push(format!("the merge driver is not set up: {error}"));
                }
            }
        }
        if input.shared.is_some() && !input.dry_run {
            match project.sync(&SyncInput::default()) {
                Ok(synced) => {
                    output.shared_ref = Some(synced.ref_name);
                    output.warnings.extend(synced.clashes.into_iter().map(|clash| clash.message));
                }
                Err(error) => {
                    let hint =
                        error.hint.as_deref().unwrap_or("run `plan sync` once that is mended");
                    output.warnings.push(format!("nothing is shared yet: {error}; {hint}"));
                }
            }
        }
        Ok(output)
    }
}

impl InitInput {
    /// Also gives the repositories that are to get the merge driver.
    fn compute(&self, layout: &Layout) -> Result<((InitOutput, Vec<Git>), Effects)> {
        let dir = layout.config.dir();
        let output =
            InitOutput { dir: dir.to_owned(), dry_run: self.dry_run, ..InitOutput::default() };
        let mut setup = Setup { layout, changes: Vec::new(), output };

        let mut folders = Vec::new();
        if layout.config.has_plan_folder() {
            check_new_place(&layout.root.join(dir))?;
            for folder in SUBFOLDERS.map(|name| join(dir, name)) {
                if !layout.place(&folder)?.is_dir() {
                    setup.output.created.push(format!("{folder}/"));
                    folders.push(folder);
                }
            }
        }
        let shared = self.shared.as_deref().map(str::trim);
        let amended = match (self.no_config, shared) {
            (true, None) => layout.clone(),
            (true, Some(_)) => {
                let message =
                    "`shared` is a setting in plan.toml, so it does not go with `noConfig`";
                return Err(Error::new(ErrorCode::InvalidInput, message));
            }
            (false, _) => settings::amend(&mut setup, shared)?,
        };
        // A command that the project has from npm is on nobody's `PATH`.
        let is_from_npm = layout.root.join("node_modules/@plangraph/cli").is_dir();
        agents::instruct(&mut setup, self.agent, is_from_npm);
        if !self.no_mcp {
            for path in Agent::mcp_files(self.agent) {
                setup.output.mcp_written |=
                    setup.amend(path, |old| mcp::add_server(old, is_from_npm));
            }
        }
        let mut repositories = Vec::new();
        if !self.no_merge_driver {
            repositories = Git::all(&amended);
            if Git::holding(&layout.root, dir).is_none() {
                setup.warn("there is no git repository, so the merge driver is not set up; run this again after `git init`");
            }
        }
        for git in &repositories {
            let path = join(&git.base, ".gitattributes");
            setup.amend(&path, |old| Ok(driver::attributes(old, &amended.config, git)));
        }
        let effects = Effects { changes: setup.changes, folders, ..Effects::default() };
        Ok(((setup.output, repositories), effects))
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
        if new.is_some() {
            check_new_place(&place)?;
        }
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
