//! The ids, values and fields that fit what is being typed, each as its file would have it.

use super::complete::{Completion, CompletionKind};
use super::expected::{Expected, Stands, Typing};
use super::naming;
use crate::format::yaml_scalar;
use crate::graph::{NodeId, Workspace};
use crate::model::Entity;
use crate::schema::{Conventions, EntityType, FieldKind, Relation, TypeSchema};
use crate::syntax::tag;
use crate::text::sorted_set;

pub(super) struct Choices<'a> {
    pub plan: &'a Workspace,
    pub path: &'a str,
    /// The entity around the cursor. A file that gives none may be any Markdown.
    pub entity: Option<&'a Entity>,
    pub typing: Typing<'a>,
}

impl Choices<'_> {
    pub(super) fn all(&self) -> Vec<Completion> {
        let typed = self.typing.typed.to_lowercase();
        let mut items = self.unfiltered().unwrap_or_default();
        items.retain(|item| {
            item.kind == CompletionKind::Id || item.label.to_lowercase().starts_with(&typed)
        });
        items.iter_mut().for_each(|item| item.text += &self.typing.closing);
        items
    }

    fn unfiltered(&self) -> Option<Vec<Completion>> {
        let types = self.plan.entity_graph().schema().types();
        let of_tag = |tag: &str| types.iter().find(|known| known.name == tag);
        let own = self.entity.map(|entity| &entity.schema);
        let has_tags = own.is_some_and(|own| own.conventions == Conventions::Required);
        Some(match self.typing.expected {
            Expected::Attribute { tag } => self.fields(of_tag(tag)?, |_| ["=\"", "\""]),
            Expected::AttributeValue { tag, field } => self.values(of_tag(tag)?, field),
            Expected::Key => {
                let own = own.filter(|_| !has_tags)?;
                self.fields(own, |name| if own.is_list(name) { [": [", "]"] } else { [": ", ""] })
            }
            Expected::Value { field, stands } => {
                let own = own.filter(|_| !has_tags)?;
                rewritten(self.values(own, field), |value| match stands {
                    Stands::AsItIs => value.to_owned(),
                    Stands::Alone if own.is_list(field) => format!("[{}]", yaml_scalar(value)),
                    _ => yaml_scalar(value),
                })
            }
            Expected::Id(relation) => self.ids(relation),
            Expected::Mention(relation) if has_tags => {
                rewritten(self.ids(relation), tag::reference)
            }
            Expected::Mention(relation) | Expected::Neighbour(relation) => {
                own.map(|_| self.ids(relation))?
            }
            Expected::Code => own.map(|_| self.ids(Relation::Mention))?,
        })
    }

    /// The fields that are not set yet. `around` gives what stands before and after the value of one.
    fn fields(
        &self,
        schema: &TypeSchema,
        around: impl Fn(&str) -> [&'static str; 2],
    ) -> Vec<Completion> {
        let is_set = |name| self.entity.is_some_and(|entity| entity.attribute(name).is_some());
        let mut items = Vec::new();
        for name in schema.settable_fields().filter(|name| !is_set(*name)) {
            let [opening, suffix] = around(name);
            let mut item = completion(CompletionKind::Field, name, String::new());
            item.text += opening;
            item.suffix += suffix;
            items.push(item);
        }
        items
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
        let of_value = |value: &str| {
            let detail = if name == "status" { schema.stage_of(value).as_str() } else { "" };
            completion(CompletionKind::Value, value, detail.to_owned())
        };
        values.into_iter().map(of_value).collect()
    }

    /// Ids that start with what is typed come first. Outside prose, a part of the title will do too.
    fn ids(&self, relation: Relation) -> Vec<Completion> {
        let graph = self.plan.entity_graph();
        let typed = self.typing.typed.to_lowercase();
        let is_prose = matches!(self.typing.expected, Expected::Mention(_) | Expected::Code);
        let is_in_list = matches!(self.typing.expected, Expected::Neighbour(_));
        let mut ranks: [Vec<Completion>; 4] = Default::default();
        for (node, other) in graph.entities().chain(graph.requirements()) {
            let mut name = naming::name_in(self.plan, self.path, other);
            let is_neighbour = name.len() < other.own_id().len();
            if is_in_list && is_neighbour {
                [_, _, name] = naming::spellings(name);
            }
            let has_typed = |text: &str| text.to_lowercase().contains(&typed);
            let starts_so = name.to_lowercase().starts_with(&typed);
            let fits = starts_so || !is_prose && (has_typed(name) || has_typed(other.label()));
            // A list can name a task of another feature, but only in full.
            let is_listed =
                other.is_part_of_file() && (is_neighbour || starts_so && !typed.is_empty());
            if !fits || is_in_list && !is_listed || !self.can_name(node, relation, is_neighbour) {
                continue;
            }
            let mut detail = other.label().to_owned();
            if !graph.is_requirement(node) {
                detail += &format!(" ({})", other.status());
            }
            let is_likely = match relation {
                Relation::BlockedBy | Relation::Blocks => other.is_open_task(),
                Relation::Source => !other.kind.is_task() && !other.is_retired(),
                _ if other.kind.is_task() => other.is_open_task(),
                _ => !other.is_retired(),
            };
            let rank = 2 * usize::from(!starts_so) + usize::from(!is_likely);
            ranks[rank].push(completion(CompletionKind::Id, name, detail));
        }
        ranks.concat()
    }

    /// Whether a reference of this kind may lead to `node`.
    fn can_name(&self, node: NodeId, relation: Relation, is_neighbour: bool) -> bool {
        let graph = self.plan.entity_graph();
        let other = &graph[node];
        if let Some(own) = self.entity {
            let format =
                self.plan.config().format_of(self.path).filter(|_| relation != Relation::Mention);
            let is_refused =
                format.is_some_and(|it| it.check_reference(own, relation, other).is_err());
            if own.id == other.id || is_refused {
                return false;
            }
        }
        match relation {
            Relation::Covers => graph.is_requirement(node),
            // There are many requirements, so they come only once their spec is typed or is this one.
            _ if graph.is_requirement(node) => {
                relation == Relation::Mention
                    && (is_neighbour || self.typing.typed.contains(['#', '/']))
            }
            Relation::Milestone => other.kind == EntityType::Milestone,
            Relation::Research => other.kind == EntityType::Research,
            Relation::Mention | Relation::Related => true,
            _ => other.kind != EntityType::Milestone,
        }
    }
}

fn completion(kind: CompletionKind, label: &str, detail: String) -> Completion {
    Completion {
        kind,
        label: label.to_owned(),
        detail,
        text: label.to_owned(),
        suffix: String::new(),
    }
}

fn rewritten(mut items: Vec<Completion>, written: impl Fn(&str) -> String) -> Vec<Completion> {
    items.iter_mut().for_each(|item| item.text = written(&item.label));
    items
}
