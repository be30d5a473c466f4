//! Checks what a finding cites: a path with optional lines, a URL or an entity id.

use crate::graph::{HostFile, Need, Target, Workspace};
use crate::team::escape;
use crate::text::{lines, path};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Never fetched, so neither verified nor unverified.
    Url,
    Entity,
    File,
}

#[derive(Debug)]
pub(super) struct Source {
    pub text: String,
    pub kind: Kind,
    /// Why it is unverified, if it is.
    pub fault: Option<&'static str>,
}

impl Source {
    pub(super) fn check(plan: &Workspace, text: String) -> Self {
        let kind = kind(plan, &text);
        let fault = match kind {
            Kind::Url => None,
            Kind::Entity => {
                (plan.entity_graph().lookup(&text) == Target::Missing).then_some("no such id")
            }
            Kind::File => file_fault(plan, &text),
        };
        Self { text, kind, fault }
    }
}

/// A source as it is compared and shown. Models like to put one in backticks.
pub(super) fn tidy(given: &str) -> String {
    escape::one_line(given.trim().trim_matches('`'))
}

pub(super) fn need(plan: &Workspace, given: &str) -> Option<Need> {
    let source = Some(tidy(given)).filter(|source| kind(plan, source) == Kind::File)?;
    let (path, cited) = split(&source);
    let path = path::normalize(path).ok()?;
    Some(if cited.is_empty() { Need::Exists(path) } else { Need::Lines(path) })
}

fn kind(plan: &Workspace, source: &str) -> Kind {
    if source.starts_with("https://") || source.starts_with("http://") {
        Kind::Url
    } else if plan.entity_graph().lookup(source) != Target::Missing
        || plan.config().schema.leading_id(source) == Some(source)
    {
        Kind::Entity
    } else {
        Kind::File
    }
}

/// The path, and each line number of `a.rs:40`, `a.rs:4-9,12`, `a.rs:40:7` or `a.rs#L4-L9`.
fn split(source: &str) -> (&str, Vec<usize>) {
    let cited = source.split_once([':', '#']).and_then(|(path, rest)| {
        let numbers = rest.split(':').next()?.split(['-', '–', ',']);
        let numbers = numbers.map(|number| number.trim().trim_start_matches('L').parse().ok());
        Some((path, numbers.collect::<Option<_>>()?))
    });
    cited.unwrap_or((source, Vec::new()))
}

fn file_fault(plan: &Workspace, source: &str) -> Option<&'static str> {
    let (path, cited) = split(source);
    let Some(path) = path::normalize(path).ok().filter(|path| !path.is_empty()) else {
        return Some("not a path in the project");
    };
    let length = match (plan.env().files.get(&path), plan.document(&path)) {
        (Some(HostFile::Lines(length)), _) => *length,
        (Some(HostFile::Content(bytes)), _) => {
            lines::split(&String::from_utf8_lossy(bytes)).count()
        }
        (_, Some(document)) => lines::split(document.text()).count(),
        (Some(HostFile::Exists), _) => 0,
        (None, _) if plan.documents().any(|file| path::relative(file.path(), &path).is_some()) => 0,
        _ => return Some("no such file"),
    };
    cited.iter().any(|line| !(1..=length).contains(line)).then_some("no such line")
}
