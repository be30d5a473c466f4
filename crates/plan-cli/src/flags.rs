//! Groups of flags that several commands share.

use clap::Args;
use clap::builder::NonEmptyStringValueParser as NonEmpty;
use plan_core::ops::{Attributes, Filter, Include, Page, Sort, Stage};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

pub(crate) const ATTRIBUTES_HEADING: &str = "Attributes";

#[derive(Args)]
#[command(next_help_heading = ATTRIBUTES_HEADING)]
pub(crate) struct AttributeFlags {
    /// For work: draft, ready, in-progress, review, done, blocked, pending, cancelled, superseded. For plans: todo, in-progress, completed. Or one of the project's own
    #[arg(long, value_parser = NonEmpty::new())]
    status: Option<String>,
    /// Work: critical, high, medium, low
    #[arg(long, value_parser = NonEmpty::new())]
    priority: Option<String>,
    /// Work: trivial, simple, moderate, complex, unknown
    #[arg(long, value_parser = NonEmpty::new())]
    complexity: Option<String>,
    /// Bugs: critical, major, minor, cosmetic
    #[arg(long, value_parser = NonEmpty::new())]
    severity: Option<String>,
    /// Who works on it
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    assignee: Option<String>,
    /// The milestone that it belongs to
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    milestone: Option<String>,
    /// The entity that it is a part of
    #[arg(long, value_name = "ID", value_parser = NonEmpty::new())]
    parent: Option<String>,
    /// What it follows from, separated by commas
    #[arg(long, value_name = "IDS", value_parser = NonEmpty::new())]
    source: Vec<String>,
    /// The requirements that it meets, such as SPEC-001#R3, or R3 of its source; separated by commas
    #[arg(long, value_name = "IDS", value_parser = NonEmpty::new())]
    covers: Vec<String>,
    /// What it replaces
    #[arg(long, value_name = "ID", value_parser = NonEmpty::new())]
    supersedes: Vec<String>,
    /// Pull requests as org/repo#12 or by their URL, separated by commas
    #[arg(long, value_parser = NonEmpty::new())]
    pr: Vec<String>,
    /// Tags, separated by commas
    #[arg(long, value_parser = NonEmpty::new())]
    tags: Vec<String>,
    /// Specs: their own version
    #[arg(long, value_parser = NonEmpty::new())]
    version: Option<String>,
    /// Specs: the release that shipped it
    #[arg(long, value_name = "VERSION", value_parser = NonEmpty::new())]
    released_in: Option<String>,
    /// Decisions: when it was made
    #[arg(long, value_parser = NonEmpty::new())]
    date: Option<String>,
    /// Milestones: the date aimed at
    #[arg(long, value_name = "DATE", value_parser = NonEmpty::new())]
    target: Option<String>,
    /// Silence the warning that it has no milestone
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    no_milestone_ok: Option<String>,
    /// Plans: feature, fix, refactor, docs, chore
    #[arg(long, value_name = "TYPE", value_parser = NonEmpty::new())]
    plan_type: Option<String>,
    /// Plans: the research brief behind it
    #[arg(long, value_name = "ID", value_parser = NonEmpty::new())]
    research: Option<String>,
    /// Work: `research` makes it a research task, whose context states the protocol's rules; `none` says that it is not one, whatever its title
    #[arg(long, value_name = "NAME", value_parser = NonEmpty::new())]
    protocol: Option<String>,
    /// Any attribute, by the name that it has in the file, such as a field that plan.toml declares
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    attr: Vec<(String, String)>,
}

impl From<AttributeFlags> for Attributes {
    fn from(flags: AttributeFlags) -> Self {
        let mut set = Self::default();
        set.status = flags.status;
        set.priority = flags.priority;
        set.complexity = flags.complexity;
        set.severity = flags.severity;
        set.assignee = flags.assignee;
        set.milestone = flags.milestone;
        set.parent = flags.parent;
        let list = |parts: Vec<String>| (!parts.is_empty()).then(|| parts.join(", "));
        set.source = list(flags.source);
        set.covers = list(flags.covers);
        set.supersedes = list(flags.supersedes);
        set.pr = list(flags.pr);
        set.tags = list(flags.tags);
        set.version = flags.version;
        set.released_in = flags.released_in;
        set.date = flags.date;
        set.target = flags.target;
        set.no_milestone_ok = flags.no_milestone_ok;
        set.plan_type = flags.plan_type;
        set.research = flags.research;
        set.protocol = flags.protocol;
        set.attrs = flags.attr.into_iter().collect();
        set
    }
}

#[derive(Args)]
pub(crate) struct FilterFlags {
    /// Only these types, separated by commas; a built-in one brings those that are like it
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// Only these statuses, separated by commas
    #[arg(long, value_delimiter = ',')]
    status: Vec<String>,
    /// Only these stages: upcoming, ready, active, blocked, achieved, retired
    #[arg(long, value_delimiter = ',', value_parser = word::<Stage>)]
    stage: Vec<Stage>,
    /// Only those with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only those in this milestone
    #[arg(long, value_name = "NAME")]
    milestone: Option<String>,
    /// Only those with this assignee
    #[arg(long, value_name = "NAME")]
    assignee: Option<String>,
    /// Only the children of this entity
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// Only those whose source is this entity
    #[arg(long, value_name = "ID")]
    source: Option<String>,
    /// Only the items that `next` would offer
    #[arg(long, conflicts_with = "blocked")]
    ready: bool,
    /// Only the items that are marked as blocked, or would be ready but for their blockers
    #[arg(long)]
    blocked: bool,
}

impl From<FilterFlags> for Filter {
    fn from(flags: FilterFlags) -> Self {
        let mut filter = Self::default();
        for name in &flags.types {
            filter.add_type(name.trim());
        }
        filter.statuses = flags.status;
        filter.stages = flags.stage;
        filter.tag = flags.tag;
        filter.milestone = flags.milestone;
        filter.assignee = flags.assignee;
        filter.parent = flags.parent;
        filter.source = flags.source;
        filter.ready = flags.ready;
        filter.blocked = flags.blocked;
        filter
    }
}

#[derive(Args)]
pub(crate) struct SortFlags {
    /// Order by id, title, status, priority, milestone, assignee or progress
    #[arg(long, value_name = "KEY", value_parser = word::<Sort>)]
    pub sort: Option<Sort>,
    /// Turn that order round
    #[arg(long, requires = "sort")]
    pub descending: bool,
}

#[derive(Args)]
pub(crate) struct PageFlags {
    /// At most this many [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Skip this many first
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: usize,
}

impl From<PageFlags> for Page {
    fn from(flags: PageFlags) -> Self {
        let mut page = Self::default();
        page.limit = flags.limit;
        page.offset = flags.offset;
        page
    }
}

#[derive(Args)]
pub(crate) struct ContextFlags {
    /// What the context brings: all, or some of source, plans, deps, decisions, research, milestone, parent, children, requirements, successors, amendments [default: as in plan.toml, or source,parent,deps,requirements]
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = word::<Include>)]
    pub include: Vec<Include>,
    /// How many steps it follows [default: 1]
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
    /// Cut whole sections, farthest first, to fit
    #[arg(long, value_name = "N")]
    pub max_bytes: Option<usize>,
    /// With --format json, add the text as `markdown`
    #[arg(long)]
    pub markdown: bool,
}

/// The texts of a flag that may be repeated, as one text with a paragraph for each.
pub(crate) fn paragraphs(texts: &[String]) -> Option<String> {
    if texts.is_empty() { None } else { Some(texts.join("\n\n")) }
}

/// One of an operation's enums, by the name that it has in JSON.
pub(crate) fn word<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.trim().into_deserializer())
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
