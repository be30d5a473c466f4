//! Reads `plan.toml`, and the one setting that we take from refrakt's configuration.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::shared::{SharedRef, SharedTable};
use super::{Config, Root, RuleSetting};
use crate::format::{FORMATS, Row};
use crate::model::Severity;
use crate::schema::{Condition, Declaration, Schema, Table, wrong_at};
use crate::text::words::suggest;
use crate::text::{Source, lines, path};
use crate::{Error, ErrorCode, Result, limits};

const REFRAKT_JSON: &str = "refrakt.config.json";

/// What the files say, checked but with no folder opened yet.
pub(super) struct Settings {
    /// The plan folder, if one is named.
    pub dir: Option<String>,
    pub plans_dir: String,
    pub research_dir: String,
    pub sources: Vec<(&'static Row, String)>,
    pub schema: Arc<Schema>,
    pub rules: BTreeMap<String, RuleSetting>,
    pub subsystems: BTreeMap<String, Vec<String>>,
    pub finish_requires: Vec<Condition>,
    pub context_includes: Vec<(String, String)>,
    pub shared: Option<SharedRef>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct PlanToml {
    dir: Option<Spanned<String>>,
    plans_dir: Option<Spanned<String>>,
    research_dir: Option<Spanned<String>>,
    #[serde(default)]
    sources: Vec<SourceTable>,
    #[serde(default)]
    types: Table<Declaration>,
    #[serde(default)]
    rules: Table<Spanned<String>>,
    #[serde(default)]
    subsystems: BTreeMap<String, Vec<String>>,
    finish: Option<FinishTable>,
    context: Option<ContextTable>,
    shared: Option<SharedTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `include`")]
struct ContextTable {
    #[serde(default)]
    include: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `require`")]
struct FinishTable {
    #[serde(default)]
    require: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `format` and `dir`")]
struct SourceTable {
    format: Spanned<String>,
    dir: Spanned<String>,
}

impl Settings {
    pub(super) fn read(root: &dyn Root) -> Result<Self> {
        let mut settings = Self {
            dir: None,
            plans_dir: "docs/plans".to_owned(),
            research_dir: "claudedocs/agent-outputs".to_owned(),
            sources: Vec::new(),
            schema: Schema::built_in().clone(),
            rules: BTreeMap::new(),
            subsystems: BTreeMap::new(),
            finish_requires: Vec::new(),
            context_includes: Vec::new(),
            shared: None,
        };
        if let Some(file) = root.read_text(Config::FILE)? {
            settings.read_toml(&file)?;
        }
        if settings.dir.is_none()
            && let Some(file) = root.read_text(REFRAKT_JSON)?
        {
            settings.dir = refrakt_dir(&file)?;
        }
        Ok(settings)
    }

    fn read_toml(&mut self, file: &Source) -> Result<()> {
        let toml = parse(file)?;
        if let Some(dir) = &toml.dir {
            self.dir = Some(folder(file, dir)?);
        }
        if let Some(dir) = &toml.plans_dir {
            self.plans_dir = folder(file, dir)?;
        }
        if let Some(dir) = &toml.research_dir {
            self.research_dir = folder(file, dir)?;
        }
        for source in &toml.sources {
            self.add_source(file, source)?;
        }
        if !toml.types.is_empty() {
            self.schema = Arc::new(Schema::declared(file, &toml.types)?);
        }
        let mut rules = Vec::from_iter(&toml.rules);
        rules.sort_by_cached_key(|(name, _)| name.get_ref().as_bytes().to_vec());
        for (name, level) in rules {
            let setting = RuleSetting {
                severity: severity(file, level)?,
                place: file.place(name.span().start),
            };
            self.rules.insert(name.get_ref().to_ascii_lowercase(), setting);
        }
        for name in toml.finish.iter().flat_map(|finish| &finish.require) {
            self.finish_requires.push(condition(file, name)?);
        }
        for name in toml.context.iter().flat_map(|context| &context.include) {
            let place = file.place(name.span().start);
            self.context_includes.push((name.get_ref().trim().to_owned(), place));
        }
        if let Some(shared) = &toml.shared {
            self.shared = Some(shared.check(file)?);
        }
        self.subsystems = toml.subsystems;
        Ok(())
    }

    fn add_source(&mut self, file: &Source, source: &SourceTable) -> Result<()> {
        let name = source.format.get_ref().trim();
        let Some(row) = FORMATS.iter().find(|row| row.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = FORMATS.iter().map(|row| row.name).collect();
            return Err(wrong_at(file, &source.format, &format!("there is no format `{name}`"))
                .with_hint(suggest(name, &names)));
        };
        let dir = folder(file, &source.dir)?;
        if self.sources.iter().any(|(_, earlier)| *earlier == dir) {
            return Err(wrong_at(
                file,
                &source.dir,
                &format!("the folder `{dir}` is a source already"),
            ));
        }
        if self.sources.len() == limits::DECLARATIONS {
            let message =
                format!("there are more sources than the limit of {}", limits::DECLARATIONS);
            return Err(wrong_at(file, &source.format, &message));
        }
        self.sources.push((row, dir));
        Ok(())
    }
}

fn parse(file: &Source) -> Result<PlanToml> {
    let wrong = |at: usize, message: &str| {
        Error::new(ErrorCode::InvalidConfig, format!("{}: {message}", file.place(at)))
    };
    if let Some(at) = file.undecodable_at {
        return Err(wrong(at, "the file is not UTF-8").with_hint("save it as UTF-8"));
    }
    toml::from_str(&file.text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        Error { hint: likely_cause(&file.text, at), ..wrong(at, error.message()) }
    })
}

fn folder(file: &Source, given: &Spanned<String>) -> Result<String> {
    path::normalize(given.get_ref().trim()).map_err(|error| wrong_at(file, given, &error.message))
}

fn severity(file: &Source, level: &Spanned<String>) -> Result<Option<Severity>> {
    match level.get_ref().trim().to_lowercase().as_str() {
        "error" => Ok(Some(Severity::Error)),
        "warning" => Ok(Some(Severity::Warning)),
        "info" => Ok(Some(Severity::Info)),
        "off" => Ok(None),
        other => Err(wrong_at(file, level, &format!("`{other}` is not a level"))
            .with_hint("use error, warning, info or off")),
    }
}

fn condition(file: &Source, name: &Spanned<String>) -> Result<Condition> {
    let given = name.get_ref().trim();
    let known = Condition::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(given));
    known.ok_or_else(|| {
        wrong_at(file, name, &format!("`{given}` cannot be required"))
            .with_hint(suggest(given, &Condition::ALL.map(Condition::name)))
    })
}

fn refrakt_dir(file: &Source) -> Result<Option<String>> {
    let wrong =
        |why: String| Error::new(ErrorCode::InvalidConfig, format!("{REFRAKT_JSON}: {why}"));
    let json: serde_json::Value =
        serde_json::from_str(&file.text).map_err(|error| wrong(error.to_string()))?;
    let dir = json["plan"]["dir"].as_str().map(path::normalize);
    dir.transpose().map_err(|error| wrong(error.message))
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
