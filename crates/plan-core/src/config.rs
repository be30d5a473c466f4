//! `plan.toml`: where the files are, and how much each rule matters.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::format::research::manifest;
use crate::text::{Source, lines, path, words};
use crate::{Error, ErrorCode, Result, Severity, limits, rules};

/// A project's settings. The default needs no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    pub(crate) dir: String,
    pub(crate) plans_dir: String,
    pub(crate) research_dir: String,
    /// `None` turns a rule off.
    pub(crate) rules: BTreeMap<&'static str, Option<Severity>>,
    /// Further subsystems for `research_decide`, each with its synonyms.
    pub(crate) subsystems: BTreeMap<String, Vec<String>>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            dir: "plan".to_owned(),
            plans_dir: "docs/plans".to_owned(),
            research_dir: "claudedocs/agent-outputs".to_owned(),
            rules: BTreeMap::new(),
            subsystems: BTreeMap::new(),
        }
    }
}

impl Config {
    /// The files in a project root that [`Config::load`] asks for.
    pub const FILES: &[&str] = &[PLAN_TOML, REFRAKT_JSON];

    /// Reads the settings. `read` gives the bytes of a file in the project root, if it is there.
    pub fn load(mut read: impl FnMut(&str) -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let mut config = Self::default();
        let mut has_dir = false;
        if let Some(bytes) = read(PLAN_TOML)? {
            has_dir = config.read_toml(&source(PLAN_TOML, bytes)?)?;
        }
        if !has_dir && let Some(bytes) = read(REFRAKT_JSON)? {
            config.read_refrakt(&source(REFRAKT_JSON, bytes)?)?;
        }
        Ok(config)
    }

    /// Moves the plan folder to `dir`, a path from the project root.
    pub fn with_dir(mut self, dir: &str) -> Result<Self> {
        self.dir = path::normalize(dir)?;
        Ok(self)
    }

    /// The plan folder, from the project root. It is empty when it is the root itself.
    pub fn dir(&self) -> &str {
        &self.dir
    }

    /// Every folder whose files are read, the plan folder first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        [&self.dir, &self.plans_dir, &self.research_dir].into_iter().map(String::as_str)
    }

    /// Whether the file at `path`, from the project root, is one to parse.
    pub fn reads(&self, path: &str) -> bool {
        match path::is_markdown(path) {
            true => self.folders().any(|folder| path::relative(path, folder).is_some()),
            false => path::relative(path, &self.research_dir) == Some(manifest::NAME),
        }
    }

    /// The path of the research manifest.
    pub(crate) fn manifest(&self) -> String {
        path::join(&self.research_dir, manifest::NAME)
    }

    /// `path` from the research folder, unless it lies in a folder of plans too that is as close.
    pub(crate) fn brief_file<'a>(&self, path: &'a str) -> Option<&'a str> {
        let file = path::relative(path, &self.research_dir)?;
        let others = [&self.dir, &self.plans_dir].map(|folder| path::relative(path, folder));
        others.iter().flatten().all(|other| other.len() > file.len()).then_some(file)
    }

    /// `path` from the innermost folder that holds it.
    pub(crate) fn file<'a>(&self, path: &'a str) -> &'a str {
        let found = self.folders().filter_map(|folder| path::relative(path, folder));
        found.min_by_key(|file| file.len()).unwrap_or(path)
    }

    /// Returns whether the file names the plan folder.
    fn read_toml(&mut self, source: &Source) -> Result<bool> {
        if let Some(at) = source.undecodable_at {
            return Err(wrong(source, at, "the file is not UTF-8").with_hint("save it as UTF-8"));
        }
        let file = DeTable::parse(&source.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            Error { hint: likely_cause(&source.text, at), ..wrong(source, at, error.message()) }
        })?;
        for (key, value) in file.get_ref() {
            let setting = Setting { source, value };
            match &**key.get_ref() {
                "dir" => self.dir = setting.folder()?,
                "plans-dir" => self.plans_dir = setting.folder()?,
                "research-dir" => self.research_dir = setting.folder()?,
                "rules" => self.read_rules(setting)?,
                "subsystems" => {
                    for (name, value) in setting.table()? {
                        let synonyms = Setting { source, value }.texts()?;
                        self.subsystems.insert(name.get_ref().to_string(), synonyms);
                    }
                }
                other => {
                    let known = ["dir", "plans-dir", "research-dir", "rules", "subsystems"];
                    return Err(wrong(
                        source,
                        key.span().start,
                        &format!("unknown field `{other}`"),
                    )
                    .with_hint(words::suggest(other, &known)));
                }
            }
        }
        Ok(file.get_ref().contains_key("dir"))
    }

    fn read_rules(&mut self, setting: Setting) -> Result<()> {
        let names: Vec<_> = rules::rules().iter().map(|rule| rule.name()).collect();
        for (key, value) in setting.table()? {
            let typed = key.get_ref();
            let name =
                names.iter().find(|name| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
                    wrong(setting.source, key.span().start, &format!("there is no rule `{typed}`"))
                        .with_hint(words::suggest(typed, &names))
                })?;
            self.rules.insert(name, Setting { value, ..setting }.level()?);
        }
        Ok(())
    }

    fn read_refrakt(&mut self, source: &Source) -> Result<()> {
        let wrong =
            |why: String| Error::new(ErrorCode::InvalidConfig, format!("{REFRAKT_JSON}: {why}"));
        let json: serde_json::Value =
            serde_json::from_str(&source.text).map_err(|error| wrong(error.to_string()))?;
        if let Some(dir) = json["plan"]["dir"].as_str() {
            self.dir = path::normalize(dir).map_err(|error| wrong(error.message))?;
        }
        Ok(())
    }
}

/// A value in `plan.toml`.
#[derive(Clone, Copy)]
struct Setting<'a> {
    source: &'a Source,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Setting<'a> {
    fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.is_not("a string"))
    }

    fn texts(self) -> Result<Vec<String>> {
        let values = self.value.get_ref().as_array().ok_or_else(|| self.is_not("an array"))?;
        values.iter().map(|value| Ok(Self { value, ..self }.text()?.to_owned())).collect()
    }

    fn table(self) -> Result<&'a DeTable<'a>> {
        self.value.get_ref().as_table().ok_or_else(|| self.is_not("a table"))
    }

    fn folder(self) -> Result<String> {
        path::normalize(self.text()?.trim()).map_err(|error| self.wrong(&error.message))
    }

    fn level(self) -> Result<Option<Severity>> {
        match self.text()?.trim().to_lowercase().as_str() {
            "error" => Ok(Some(Severity::Error)),
            "warning" => Ok(Some(Severity::Warning)),
            "info" => Ok(Some(Severity::Info)),
            "off" => Ok(None),
            other => Err(self
                .wrong(&format!("`{other}` is not a level"))
                .with_hint("use error, warning, info or off")),
        }
    }

    fn is_not(self, expected: &str) -> Error {
        let found = self.value.get_ref().type_str();
        self.wrong(&format!("invalid type: {found}, expected {expected}"))
    }

    fn wrong(self, message: &str) -> Error {
        wrong(self.source, self.value.span().start, message)
    }
}

fn wrong(source: &Source, at: usize, message: &str) -> Error {
    Error::new(ErrorCode::InvalidConfig, format!("{}: {message}", source.place(at)))
}

/// What pasting does to a line, where TOML's own message would not say so.
fn likely_cause(text: &str, at: usize) -> Option<String> {
    let at = text.floor_char_boundary(at);
    let hint = text[lines::start(text, at)..lines::end(text, at)].chars().find_map(|c| match c {
        '`' => Some("remove the backticks"),
        '“' | '”' | '‘' | '’' => Some("the line has a curly quote; use a straight one"),
        _ if c.is_whitespace() && !c.is_ascii() => {
            Some("the line has a no-break or wide space; use a plain one")
        }
        _ => None,
    });
    hint.map(str::to_owned)
}

fn source(name: &str, bytes: Vec<u8>) -> Result<Source> {
    if bytes.len() > limits::FILE_BYTES {
        let message =
            format!("{name}: the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(Source::decode(name.to_owned(), bytes))
}

const PLAN_TOML: &str = "plan.toml";
const REFRAKT_JSON: &str = "refrakt.config.json";

#[cfg(test)]
mod tests {
    use super::*;

    fn load(toml: &str) -> Result<Config> {
        let refrakt = r#"{"plan": {"dir": "./old"}}"#;
        Config::load(|name| Ok(Some(if name == PLAN_TOML { toml } else { refrakt }.into())))
    }

    #[test]
    fn plan_toml_wins_over_refrakt() {
        assert_eq!(load("\u{FEFF}dir = 'new/'\r\n").unwrap().dir(), "new");
        assert_eq!(load("[rules]\nno-milestone = 'Off'").unwrap().dir(), "old");
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        let error = load("[rules]\nno-milstone = 'off'").unwrap_err();
        assert_eq!(error.message, "plan.toml:2:1: there is no rule `no-milstone`");
        assert_eq!(error.hint.unwrap(), "did you mean `no-milestone`?");
        assert!(
            load("\ndirr = 'a'").unwrap_err().message.starts_with("plan.toml:2:1: unknown field")
        );
        assert!(load("dir = '../a'").unwrap_err().message.ends_with("is not inside the project"));
        assert!(load("[rules]\nbroken-ref = 'loud'").unwrap_err().message.contains("not a level"));
        for (toml, message) in [
            ("dir = 3", "1:7: invalid type: integer, expected a string"),
            ("rules = 'off'", "1:9: invalid type: string, expected a table"),
            ("subsystems.a = 'b'", "1:16: invalid type: string, expected an array"),
            ("subsystems.a = ['b', true]", "1:22: invalid type: boolean, expected a string"),
        ] {
            assert_eq!(load(toml).unwrap_err().message, format!("plan.toml:{message}"));
        }
        for (toml, cause) in
            [("dir\u{A0}= 'a'", "no-break"), ("dir = “a”", "curly"), ("```toml", "backticks")]
        {
            assert!(load(toml).unwrap_err().hint.unwrap().contains(cause));
        }
    }
}
