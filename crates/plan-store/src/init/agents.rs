//! The instructions that agents read.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Setup, append};
use crate::layout::join;

/// By this a later run knows its own section, however that has been edited.
const MARK: &str = "<!-- plangraph -->";

/// Without `--`, npx would take a flag such as `--dir` that stands before the command for its own.
const FROM_NPM: &str =
    "\nThis project has `plan` from npm. After `npm install`, run it as `npx --no -- plan`.\n";

/// A coding agent, as far as its files differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Agent {
    /// `CLAUDE.md` and `.mcp.json`.
    Claude,
    /// `AGENTS.md`, which many others read too.
    Codex,
    /// `.cursorrules`, `.mcp.json` and `.cursor/mcp.json`.
    Cursor,
    /// `.github/copilot-instructions.md`.
    Copilot,
    /// `.windsurfrules`.
    Windsurf,
    /// `.clinerules`.
    Cline,
    /// No agent's files.
    None,
}

const FILES: [(Agent, &str); 6] = [
    (Agent::Codex, "AGENTS.md"),
    (Agent::Claude, "CLAUDE.md"),
    (Agent::Cursor, ".cursorrules"),
    (Agent::Copilot, ".github/copilot-instructions.md"),
    (Agent::Windsurf, ".windsurfrules"),
    (Agent::Cline, ".clinerules"),
];

impl Agent {
    pub(super) fn mcp_files(agent: Option<Self>) -> &'static [&'static str] {
        match agent {
            None | Some(Self::Claude) => &[".mcp.json"],
            Some(Self::Cursor) => &[".mcp.json", ".cursor/mcp.json"],
            Some(_) => &[],
        }
    }
}

pub(super) fn instruct(setup: &mut Setup, agent: Option<Agent>, is_from_npm: bool) {
    let config = &setup.layout.config;
    let section = if let Some(guide) = config.guide_file() {
        setup.amend(&guide, |old| {
            Ok(old.is_empty().then(|| include_str!("instructions.md").to_owned()))
        });
        include_str!("section.md").replace("GUIDE", &guide)
    } else {
        // Another tool could take a guide in its folder for one of its own files.
        include_str!("section-in-place.md").replace("FOLDER", config.dir())
    };

    let root = &setup.layout.root;
    let is_wanted = |(owner, path): &(Agent, &str)| {
        agent.map_or_else(|| root.join(path).exists(), |agent| agent == *owner)
    };
    let mut files: Vec<_> = FILES.into_iter().filter(is_wanted).collect();
    if files.is_empty() && agent.is_none() {
        files.push(FILES[0]);
    }
    let ending = if is_from_npm { FROM_NPM } else { "" };
    let section = format!("{MARK}\n{section}{ending}");
    for (_, path) in files {
        // Cline also takes a folder of rules.
        let path = if root.join(path).is_dir() { join(path, "plan.md") } else { path.to_owned() };
        let add = |old: &str| {
            let gap = if old.is_empty() { "" } else { "\n" };
            Ok((!old.contains(MARK)).then(|| append(old, &format!("{gap}{section}"))))
        };
        if setup.amend(&path, add) {
            setup.output.agent_files_updated.push(path);
        }
    }
}
