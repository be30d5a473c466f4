//! Finds a backlog, and reads the few settings that give its files their meaning.
//!
//! No other key is looked at. Above all, the command under `onStatusChange` is never run.

use super::ids::USUAL_PREFIX;
use crate::format::shared::front_matter::FrontMatter;
use crate::format::shared::front_matter::yaml::{Entry, Value};
use crate::format::{Found, Root};
use crate::text::{Source, path};
use crate::{Error, ErrorCode, Result, limits};

const ROOT_FILE: &str = "backlog.config.yml";
const FOLDER_FILES: [&str; 2] = ["config.yml", "config.yaml"];
const USUAL_DIRS: [&str; 2] = ["backlog", ".backlog"];

const USUAL_STATUSES: &[&str] = &["To Do", "In Progress", "Done"];
const USUAL_PRIORITIES: &[&str] = &["high", "medium", "low"];
const USUAL_TYPES: &[&str] = &["bug", "feature", "enhancement", "task", "chore", "docs", "spike"];

/// No number that an id can have is longer.
const MOST_DIGITS: usize = 20;

#[derive(Debug)]
pub(super) struct Settings {
    /// What the ids of tasks start with, in capitals.
    pub prefix: String,
    /// How many digits a new id has at least.
    pub digits: usize,
    /// It is never empty, and its last one means done.
    pub statuses: Vec<String>,
    pub default_status: String,
    /// In lower case, as files have them, and with the most urgent first.
    pub priorities: Vec<String>,
    pub types: Vec<String>,
    pub projects: Vec<String>,
    pub default_assignees: Vec<String>,
    pub definition_of_done: Vec<String>,
}

/// Looks where Backlog.md does. A file that cannot be read counts as there, so that opening it says why.
pub(super) fn find(root: &dyn Root) -> Option<Found> {
    let root_file = ConfigFile::at_root(root);
    if let Ok(Some(file)) = &root_file
        && let Ok(Some(dir)) = file.named_dir()
    {
        return Some(Found { dir, is_certain: true });
    }
    let has_file = |dir: &&str| {
        FOLDER_FILES.iter().any(|name| !matches!(root.read(&path::join(dir, name)), Ok(None)))
    };
    let there: Vec<_> = USUAL_DIRS.into_iter().filter(|dir| root.has_folder(dir)).collect();
    if let Some(dir) = there.iter().copied().find(has_file) {
        return Some(Found { dir: dir.to_owned(), is_certain: true });
    }
    if !matches!(root_file, Ok(None)) {
        let dir = there.first().copied().unwrap_or(USUAL_DIRS[0]);
        return Some(Found { dir: dir.to_owned(), is_certain: true });
    }
    let dir = there.into_iter().find(|dir| root.has_folder(&path::join(dir, "tasks")))?;
    Some(Found { dir: dir.to_owned(), is_certain: false })
}

impl Settings {
    /// The settings of the backlog in `dir`.
    pub(super) fn read(dir: &str, root: &dyn Root) -> Result<Self> {
        let file = ConfigFile::of_folder(dir, root)?;
        let priorities = file.names("priorities", USUAL_PRIORITIES)?;
        Ok(Self {
            prefix: file.prefix()?,
            digits: file.digits()?,
            statuses: file.names("statuses", USUAL_STATUSES)?,
            default_status: file.text("default_status")?.unwrap_or(USUAL_STATUSES[0]).to_owned(),
            priorities: priorities.iter().map(|priority| priority.to_lowercase()).collect(),
            types: file.names("types", USUAL_TYPES)?,
            projects: file.names("projects", &[])?,
            default_assignees: match file.text("default_assignee") {
                Ok(one) => Vec::from_iter(one.map(str::to_owned)),
                Err(_) => file.list("default_assignee")?,
            },
            definition_of_done: file.list("definition_of_done")?,
        })
    }
}

/// Backlog.md reads its file key by key, so a fault in a key that we do not use is none of ours.
struct ConfigFile {
    source: Source,
    entries: Vec<Entry>,
}

impl ConfigFile {
    /// The file in the project root, which counts only if it names the project.
    fn at_root(root: &dyn Root) -> Result<Option<Self>> {
        let file = root.read_text(ROOT_FILE)?.map(Self::parse).transpose()?;
        Ok(file.filter(|file| file.entry("project_name").or(file.entry("projectName")).is_some()))
    }

    /// The file that holds for the backlog in `dir`. It is empty if there is none.
    fn of_folder(dir: &str, root: &dyn Root) -> Result<Self> {
        if let Some(file) = Self::at_root(root)?
            && file.named_dir()?.map_or(USUAL_DIRS.contains(&dir), |named| named == dir)
        {
            return Ok(file);
        }
        for name in FOLDER_FILES {
            if let Some(source) = root.read_text(&path::join(dir, name))? {
                return Self::parse(source);
            }
        }
        Self::parse(Source::decode(String::new(), Vec::new()))
    }

    fn parse(source: Source) -> Result<Self> {
        let wrong = |at: usize, message: &str, hint: &str| {
            Error::new(ErrorCode::InvalidConfig, format!("{}: {message}", source.place(at)))
                .with_hint(hint)
        };
        if let Some(at) = source.undecodable_at {
            return Err(wrong(at, "the file is not UTF-8", "save it as UTF-8"));
        }
        if let Some(marker) = crate::syntax::conflict::markers(&source.text).first() {
            let hint = "keep what should stay and delete the markers";
            return Err(wrong(marker.start, "the file has an unresolved merge conflict", hint));
        }
        let whole = FrontMatter { span: 0..source.text.len(), inside: 0..source.text.len() };
        let entries = whole.mapping(&source.text, &mut Vec::new()).entries;
        if let Some(extra) = entries.get(limits::ATTRIBUTES) {
            let message =
                format!("the file has more keys than the limit of {}", limits::ATTRIBUTES);
            return Err(wrong(extra.span.start, &message, "remove those that Backlog.md lacks"));
        }
        Ok(Self { source, entries })
    }

    fn named_dir(&self) -> Result<Option<String>> {
        for key in ["backlog_directory", "backlogDirectory"] {
            if let Some(dir) = self.text(key)? {
                let dir =
                    path::normalize(dir).map_err(|_| self.wrong(key, "a folder in the project"))?;
                return Ok(Some(dir).filter(|dir| !dir.is_empty()));
            }
        }
        Ok(None)
    }

    fn prefix(&self) -> Result<String> {
        let prefix = self.text("task_prefix")?.unwrap_or(USUAL_PREFIX);
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if prefix.len() > limits::NAME_BYTES || !prefix.chars().all(is_plain) {
            return Err(self.wrong("task_prefix", "a word such as task"));
        }
        Ok(prefix.to_ascii_uppercase())
    }

    fn digits(&self) -> Result<usize> {
        let Some(given) = self.text("zero_padded_ids")? else { return Ok(1) };
        let digits = given.parse().ok().filter(|&digits| digits <= MOST_DIGITS);
        digits.ok_or_else(|| self.wrong("zero_padded_ids", "a number of digits, such as 3"))
    }

    /// A list of the values that a field may have, or else the `usual` ones.
    fn names(&self, key: &str, usual: &[&str]) -> Result<Vec<String>> {
        let names = self.list(key)?;
        if names.len() > limits::DECLARATIONS {
            return Err(self.wrong(key, &format!("within {} entries", limits::DECLARATIONS)));
        }
        if names.is_empty() {
            return Ok(usual.iter().map(|&name| name.to_owned()).collect());
        }
        Ok(names)
    }

    fn list(&self, key: &str) -> Result<Vec<String>> {
        match self.entry(key).map(|entry| &entry.value) {
            None => Ok(Vec::new()),
            Some(Value::Scalar(text, _)) if text.is_empty() => Ok(Vec::new()),
            Some(Value::List(items)) => {
                let items = items.iter().map(|item| item.trim());
                Ok(items.filter(|item| !item.is_empty()).map(str::to_owned).collect())
            }
            Some(_) => Err(self.wrong(key, "a list such as [\"a\", \"b\"]")),
        }
    }

    fn text(&self, key: &str) -> Result<Option<&str>> {
        match self.entry(key).map(|entry| &entry.value) {
            None => Ok(None),
            Some(Value::Scalar(text, _)) => Ok(Some(text.trim()).filter(|text| !text.is_empty())),
            Some(_) => Err(self.wrong(key, "one text, in double quotes if it has punctuation")),
        }
    }

    /// The last of a repeated key wins, as it does in Backlog.md.
    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    fn wrong(&self, key: &str, expected: &str) -> Error {
        let place = self.source.place(self.entry(key).map_or(0, |entry| entry.written.start));
        Error::new(ErrorCode::InvalidConfig, format!("{place}: `{key}` must be {expected}"))
    }
}
