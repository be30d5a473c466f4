//! A project's settings: its sources, its vocabulary, and how much each rule matters.

mod file;
mod root;
mod shared;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::file::Settings;
pub use self::root::Root;
use self::root::{Answers, Recorder};
pub use self::shared::SharedRef;
pub use self::sources::SourceFolder;
pub(crate) use self::sources::Standing;
use self::sources::{OpenSource, Sources};
use super::{Format, markdoc, plan, research};
use crate::model::Severity;
use crate::schema::{Condition, Schema, TypeSchema};
use crate::text::path;
use crate::{Error, ErrorCode, Result};

/// A project's settings. The default needs no file.
#[derive(Debug, Clone)]
pub struct Config {
    /// The folder in which the store keeps its lock.
    dir: String,
    /// Where new implementation plans go.
    plans_dir: String,
    /// Where new research is recorded.
    pub(crate) research_dir: String,
    pub(crate) schema: Arc<Schema>,
    sources: Vec<OpenSource>,
    /// The folders that `[[sources]]` names.
    declared_folders: Vec<String>,
    /// The built-in and declared types, and then those of other tools' formats.
    types: Vec<Arc<TypeSchema>>,
    /// The folders of other tools that are there, but are not read.
    other_sources: Vec<SourceFolder>,
    /// By the rule's name in lower case.
    pub(crate) rules: BTreeMap<String, RuleSetting>,
    /// Further subsystems for `research_decide`, each with its synonyms.
    pub(crate) subsystems: BTreeMap<String, Vec<String>>,
    /// What an edit may not finish an item without.
    pub(crate) finish_requires: Vec<Condition>,
    /// What a context brings by default: each name, with its place as `file:line:column`.
    pub(crate) context_includes: Vec<(String, String)>,
    shared: Option<SharedRef>,
    /// All that was asked about the project root. The same answers give the same settings.
    answers: Answers,
}

/// A line under `[rules]`.
#[derive(Debug, Clone)]
pub(crate) struct RuleSetting {
    /// The severity, or `None` to turn the rule off.
    pub severity: Option<Severity>,
    /// Where it stands, as `file:line:column`.
    pub place: String,
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.dir == other.dir && self.answers == other.answers
    }
}

impl Eq for Config {}

impl Default for Config {
    fn default() -> Self {
        Self::read(&BTreeMap::<String, Vec<u8>>::new(), None)
            .expect("an empty project has nothing to refuse")
    }
}

impl Config {
    /// The name of our own file in a project root.
    pub const FILE: &str = "plan.toml";

    /// The plan folder of a project that names none.
    pub const USUAL_DIR: &str = "plan";

    /// Reads the settings of the project at `root`. `dir` names its plan folder, whatever they say.
    pub(crate) fn read(root: &dyn Root, dir: Option<&str>) -> Result<Self> {
        let root = Recorder::new(root);
        let mut settings = Settings::read(&root)?;
        if let Some(dir) = dir {
            settings.dir = Some(path::normalize(dir)?);
        }
        let Sources { dir, open, unread } = Sources::choose(&root, &settings)?;
        let mut types = settings.schema.types().to_vec();
        for own in open.iter().flat_map(|source| source.format.types()) {
            if !types.iter().any(|known| known.is_same_as(&own)) {
                types.push(own);
            }
        }
        let declared_folders = settings.sources.iter().map(|(_, dir)| dir.clone()).collect();
        let Settings {
            plans_dir,
            research_dir,
            schema,
            rules,
            subsystems,
            finish_requires,
            context_includes,
            shared,
            ..
        } = settings;
        let answers = root.into_answers();
        Ok(Self {
            dir,
            plans_dir,
            research_dir,
            schema,
            sources: open,
            declared_folders,
            types,
            other_sources: unread,
            rules,
            subsystems,
            finish_requires,
            context_includes,
            shared,
            answers,
        })
    }

    /// The plan folder, from the project root. It is empty when it is the root itself. In another
    /// tool's project it is that tool's folder.
    pub fn dir(&self) -> &str {
        &self.dir
    }

    /// Where all clones keep their claims and ids, if they share them.
    pub fn shared(&self) -> Option<&SharedRef> {
        self.shared.as_ref()
    }

    /// The same settings for files of the plan folder that lie at any path, as in an old commit.
    #[must_use]
    pub fn anywhere(&self) -> Self {
        let mut config = Self { dir: String::new(), ..self.clone() };
        if let Some(home) = config.sources.iter_mut().find(|source| source.dir == self.dir) {
            home.dir.clear();
        }
        config
    }

    /// Whether [`Config::dir`] is a plan folder of ours, and not a folder in another format.
    pub fn has_plan_folder(&self) -> bool {
        let is_ours = |source: &OpenSource| source.row.name == markdoc::ROW.name;
        self.sources.iter().any(|source| source.dir == self.dir && is_ours(source))
    }

    /// Whether only a plan folder that is not there yet could hold work, as beside decision records alone.
    pub fn needs_plan_folder(&self) -> bool {
        let holds_tasks =
            |source: &&OpenSource| source.format.types().iter().any(|schema| schema.like.is_task());
        let mut holders = self.sources.iter().filter(holds_tasks).peekable();
        holders.peek().is_some() && holders.all(|source| source.standing == Standing::Reserve)
    }

    /// Whether `[[sources]]` names this folder.
    pub fn declares(&self, folder: &str) -> bool {
        self.declared_folders.iter().any(|declared| declared == folder)
    }

    /// The folders that are this project's alone. That leaves out the usual ones for implementation
    /// plans and research, which all plans under one root share.
    pub fn item_folders(&self) -> impl Iterator<Item = &str> {
        let is_own = |source: &&OpenSource| {
            let is_shared = [plan::ROW.name, research::ROW.name].contains(&source.row.name);
            !is_shared || self.declares(&source.dir)
        };
        self.sources.iter().filter(is_own).map(|source| source.dir.as_str())
    }

    /// Every folder whose files are read, the plan folder first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        let others = self.sources.iter().map(|source| source.dir.as_str());
        [self.dir()].into_iter().chain(others.filter(|dir| *dir != self.dir))
    }

    /// Every folder whose files are read, with its format.
    pub fn source_folders(&self) -> impl Iterator<Item = SourceFolder> {
        self.sources.iter().map(|source| SourceFolder::new(source.row, &source.dir))
    }

    /// The folders of other tools that are there, but are not read.
    pub fn other_sources(&self) -> &[SourceFolder] {
        &self.other_sources
    }

    /// Each folder, with a pattern for the files in it that git should hand to the merge driver.
    pub fn merged_files(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.sources.iter().map(|source| (source.dir.as_str(), source.format.merged_files()))
    }

    /// The files that the settings were looked for in, from the project root, there or not.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.answers.files()
    }

    /// The files of the settings that were different, or not there, for `earlier`.
    pub(crate) fn files_changed_since<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        let all = self.files().chain(earlier.files());
        all.filter(|path| self.answers.revision(path) != earlier.answers.revision(path)).collect()
    }

    /// The folders whose being there or not decided the settings, from the project root.
    #[doc(hidden)]
    pub fn folders_looked_for(&self) -> impl Iterator<Item = &str> {
        self.answers.folders()
    }

    /// Whether the file at `path`, from the project root, is one to parse.
    pub fn reads(&self, path: &str) -> bool {
        self.source_index(path).is_some()
    }

    /// Whether the file at `path` is one to parse although its name starts with a dot.
    #[doc(hidden)]
    pub fn reads_hidden(&self, path: &str) -> bool {
        self.format_of(path).is_some_and(|format| format.reads_hidden(path::file_name(path)))
    }

    /// The id that the name of the file at `path` uses up. Outside the sources, the plan folder decides.
    pub fn id_in_name(&self, path: &str) -> Option<String> {
        let home = || self.sources.iter().find(|source| source.dir == self.dir);
        let format = self.format_of(path).or_else(|| Some(&*home()?.format))?;
        format.id_in_name(path::file_name(path))
    }

    /// The prefixes of the project's numbered ids. One may come twice.
    pub fn id_prefixes(&self) -> impl Iterator<Item = &str> {
        self.types.iter().filter_map(|known| known.prefix.as_deref())
    }

    /// Whether a change to the file at `path`, after which the project is `root`, may change the settings.
    pub(crate) fn is_outdated_by(&self, path: &str, root: &dyn Root) -> bool {
        self.answers.are_outdated_by(path, root)
    }

    /// The file that holds the hints from reviews, from the project root.
    pub(crate) fn hints_file(&self) -> String {
        path::join(&self.research_dir, research::HINTS)
    }

    /// The guide for agents that `init` writes. Only a plan folder of ours has one.
    pub fn guide_file(&self) -> Option<String> {
        self.has_plan_folder().then(|| path::join(&self.dir, "INSTRUCTIONS.md"))
    }

    pub(crate) fn sources(&self) -> &[OpenSource] {
        &self.sources
    }

    /// Of the sources that read `path`, the one whose folder is innermost. In a tie it is the first.
    pub(crate) fn source_index(&self, path: &str) -> Option<usize> {
        let readers = self.sources.iter().enumerate().filter_map(|(index, source)| {
            let file = path::relative(path, &source.dir)?;
            source.format.reads(file).then_some((file.len(), index))
        });
        readers.min().map(|(_, index)| index)
    }

    /// What stands before the ids of a source where they collide with another's: the name of its format,
    /// or its folder if that name fits several. It is `None` for our own sources, whose ids stay.
    pub(crate) fn qualifier(&self, index: usize) -> Option<&str> {
        let OpenSource { row, dir, .. } = self.sources.get(index)?;
        let is_own_plans = row.name == plan::ROW.name && *dir == self.plans_dir;
        if is_own_plans || [markdoc::ROW.name, research::ROW.name].contains(&row.name) {
            return None;
        }
        let namesakes = self.sources.iter().filter(|other| other.row.name == row.name);
        Some(if namesakes.count() == 1 { row.name } else { dir })
    }

    /// The folders of other tools whose errors are only warnings, for as long as `plan.toml` does not list them.
    pub fn lenient_sources(&self) -> Vec<SourceFolder> {
        let mut folders = Vec::new();
        for OpenSource { row, dir, standing, .. } in &self.sources {
            if *standing == Standing::Newcomer && row.name != plan::ROW.name {
                folders.push(SourceFolder::new(row, dir));
            }
        }
        folders
    }

    pub(crate) fn standing_of(&self, path: &str) -> Standing {
        self.source_index(path).map_or(Standing::Ordinary, |index| self.sources[index].standing)
    }

    pub(crate) fn format_of(&self, path: &str) -> Option<&dyn Format> {
        Some(&*self.sources[self.source_index(path)?].format)
    }

    /// As [`Self::format_of`], for a file that a source is known to read.
    pub(crate) fn known_format(&self, path: &str) -> Result<&dyn Format> {
        let unread = || Error::new(ErrorCode::Internal, format!("{path} is in no source"));
        self.format_of(path).ok_or_else(unread)
    }

    /// Every type that an entity of the project can have.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Arc<TypeSchema>> {
        self.types.iter()
    }

    /// `path` from the innermost folder that holds it.
    pub(crate) fn file<'a>(&self, path: &'a str) -> &'a str {
        let found = self.folders().filter_map(|folder| path::relative(path, folder));
        found.min_by_key(|file| file.len()).unwrap_or(path)
    }
}
