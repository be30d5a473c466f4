//! `complete`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::expected::{self, Expected, Typing};
use super::{located, naming};
use crate::Result;
use crate::graph::{Need, NodeId, Workspace};
use crate::model::Entity;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::schema::{Conventions, EntityType, FieldKind, Relation, TypeSchema};
use crate::syntax::tag;
use crate::text::{ColumnUnit, TextPosition, TextRange, sorted_set};

/// How many completions one answer has.
const MOST: usize = 100;

/// Asks what could be typed at a position.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CompleteInput {
    /// The file, from the project root. One that is no part of the plan gets nothing.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    /// What columns count, here and in the output.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// What could be typed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CompleteOutput {
    /// The word at the position, which a completion replaces.
    pub range: TextRange,
    /// The first 100 that fit what is typed, likeliest first.
    pub items: Vec<Completion>,
    /// How many fit.
    pub total: usize,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// One thing that could be typed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Completion {
    /// What it is.
    pub kind: CompletionKind,
    /// The id, the value or the name of the field.
    pub label: String,
    /// The title and the status that go with an id, or the stage of a status.
    pub detail: String,
    /// What to write, such as a whole tag for an id in prose.
    pub text: String,
    /// What to write after that, with the cursor left between the two.
    pub suffix: String,
}

/// The kind of a [`Completion`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CompletionKind {
    /// The id of an entity or a requirement.
    Id,
    /// The name of a field.
    Field,
    /// A status, or another value of a field.
    Value,
}

impl CompleteInput {
    /// Asks about this line and column, both from 1.
    pub fn new(path: impl Into<String>, line: usize, column: usize) -> Self {
        Self { path: path.into(), line, column, column_unit: ColumnUnit::default() }
    }
}

impl Query for CompleteInput {
    type Output = CompleteOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        Cursor::needs(plan, &self.path)
    }

    fn run(&self, plan: &Workspace) -> Result<CompleteOutput> {
        let position = TextPosition { line: self.line, column: self.column };
        let Cursor { source, at } = Cursor::new(plan, &self.path, position, self.column_unit)?;
        let (path, text) = (source.path.as_str(), source.text.as_str());
        let entity = located::entity_at(plan.entity_graph(), path, at);
        let typing = expected::at(text, at, entity.filter(|entity| entity.path() == path));
        let mut word = at..at;
        let mut items = Vec::new();
        if let Some(typing) = typing.filter(|_| plan.config().reads(path)) {
            word.start -= typing.typed.len();
            if typing.expected != Expected::Mention {
                let is_in_word = |c| naming::is_id_character(c) && c != ':';
                word.end = text.len() - text[at..].trim_start_matches(is_in_word).len();
            }
            items = Completer { plan, path, entity, typing }.completions();
        }
        let total = items.len();
        items.truncate(MOST);
        let range = source.range(&word, self.column_unit);
        Ok(CompleteOutput { range, items, total, unreadable: plan.unreadable_files() })
    }
}

struct Completer<'a> {
    plan: &'a Workspace,
    path: &'a str,
    entity: Option<&'a Entity>,
    typing: Typing<'a>,
}

impl Completer<'_> {
    fn completions(&self) -> Vec<Completion> {
        let mut items = match (&self.typing.expected, self.schema()) {
            (Expected::Id, _) => self.ids(Relation::Mention),
            // A file that holds nothing of the plan may be any Markdown.
            (Expected::Mention, _) if self.entity.is_some() => self.ids(Relation::Mention),
            (Expected::Attribute, Some(schema)) => self.fields(schema, "=\"", "\""),
            (Expected::Key, Some(schema)) => self.fields(schema, ": ", ""),
            (Expected::Value(field), Some(schema)) => self.values(schema, field),
            _ => Vec::new(),
        };
        let typed = self.typing.typed.to_lowercase();
        items.retain(|item| {
            item.kind == CompletionKind::Id || item.label.to_lowercase().starts_with(&typed)
        });
        items
    }

    /// The type whose fields are being written. While a tag is typed, only its name tells.
    fn schema(&self) -> Option<&TypeSchema> {
        let Some(tag) = self.typing.tag else {
            let own = &self.entity?.schema;
            return (own.conventions != Conventions::Required).then_some(own);
        };
        let types = self.plan.entity_graph().schema().types();
        types.iter().find(|known| known.name == tag).map(|known| &**known)
    }

    fn fields(&self, schema: &TypeSchema, opening: &str, suffix: &str) -> Vec<Completion> {
        let is_set = |name| self.entity.is_some_and(|entity| entity.attribute(name).is_some());
        let absent = schema.settable_fields().filter(|name| !is_set(*name));
        let completion = |name: &str| Completion {
            text: format!("{name}{opening}"),
            suffix: suffix.to_owned(),
            ..Completion::new(CompletionKind::Field, name, String::new())
        };
        absent.map(completion).collect()
    }

    fn values(&self, schema: &TypeSchema, name: &str) -> Vec<Completion> {
        let field = schema.field(name);
        if let Some(relation) = field.and_then(|field| field.relation()) {
            return self.ids(relation);
        }
        let values = match schema.choices(name) {
            Some(choices) => choices,
            // Tags and the like have no list of their own, so those in use are offered.
            None if field.is_some_and(|field| field.kind == FieldKind::List) => {
                let all = self.plan.entity_graph().entities().map(|(_, entity)| entity);
                let others = all.filter(|other| other.path() != self.path);
                sorted_set(others.flat_map(|other| other.entries(name)))
            }
            None => Vec::new(),
        };
        let completion = |value: &str| {
            let detail = if name == "status" { schema.stage_of(value).as_str() } else { "" };
            Completion::new(CompletionKind::Value, value, detail.to_owned())
        };
        values.into_iter().map(completion).collect()
    }

    /// Ids that start with what is typed come first. In a field or a tag, a part of the title will do too.
    fn ids(&self, relation: Relation) -> Vec<Completion> {
        let graph = self.plan.entity_graph();
        let typed = self.typing.typed.to_lowercase();
        let is_prose = self.typing.expected == Expected::Mention;
        let mut ranks: [Vec<Completion>; 4] = Default::default();
        for (node, other) in graph.entities().chain(graph.requirements()) {
            let mut name = naming::name_in(self.plan, self.path, other);
            // A list cites requirement `R1.2` by its number alone.
            if graph.is_requirement(node) && typed.starts_with(|c: char| c.is_ascii_digit()) {
                name = name.strip_prefix('R').unwrap_or(name);
            }
            let has_typed = |text: &str| text.to_lowercase().contains(&typed);
            let starts_so = name.to_lowercase().starts_with(&typed);
            let fits = starts_so || !is_prose && (has_typed(name) || has_typed(other.label()));
            if !fits || !self.can_name(node, relation, name) {
                continue;
            }
            let mut detail = other.label().to_owned();
            if !graph.is_requirement(node) {
                detail += &format!(" ({})", other.status());
            }
            let mut item = Completion::new(CompletionKind::Id, name, detail);
            let needs_tag = |own: &Entity| own.schema.conventions == Conventions::Required;
            if is_prose && self.entity.is_some_and(needs_tag) {
                item.text = tag::reference(name);
            }
            let is_over = other.is_retired() || other.kind.is_task() && other.is_achieved();
            ranks[2 * usize::from(!starts_so) + usize::from(is_over)].push(item);
        }
        ranks.concat()
    }

    /// Whether a reference of this kind may lead to `node`, which this file calls `name`.
    fn can_name(&self, node: NodeId, relation: Relation, name: &str) -> bool {
        let graph = self.plan.entity_graph();
        let other = &graph[node];
        match relation {
            _ if self.entity.is_some_and(|own| own.id == other.id) => false,
            Relation::Covers => graph.is_requirement(node),
            // There are many requirements, so they come only once their spec is typed or is this one.
            _ if graph.is_requirement(node) => {
                self.typing.typed.contains(['#', '/']) || name.len() < other.own_id().len()
            }
            Relation::Milestone => other.kind == EntityType::Milestone,
            Relation::Research => other.kind == EntityType::Research,
            Relation::Mention | Relation::Related => true,
            _ => other.kind != EntityType::Milestone,
        }
    }
}

impl Completion {
    fn new(kind: CompletionKind, label: &str, detail: String) -> Self {
        Self {
            kind,
            label: label.to_owned(),
            detail,
            text: label.to_owned(),
            suffix: String::new(),
        }
    }
}

impl Workspace {
    /// The ids, values and fields that could be typed at a position.
    pub fn complete(&self, input: &CompleteInput) -> Result<CompleteOutput> {
        input.run(self)
    }
}
