//! `render`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::graph::Workspace;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::{Error, Result, render};

/// Asks for an entity as HTML.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RenderInput {
    /// Its exact id.
    pub id: String,
    /// Give just the `<article>`, to put into a page of your own, with its stylesheet in `css`.
    #[serde(default)]
    pub fragment: bool,
    /// The address of an entity, with `{id}` for its id, such as `#/e/{id}`. Without it, references
    /// are labels and not links.
    pub href: Option<String>,
}

/// An entity as HTML.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RenderOutput {
    /// Its id.
    pub id: String,
    /// Its title as plain text, or else its id.
    pub title: String,
    /// A page that needs no other file, or the fragment. A fragment has no script and no inline style.
    /// Each criterion's checkbox has its index among the `criteria` of `show` in `data-criterion`.
    pub html: String,
    /// With `fragment`: the stylesheet. It is the same for every entity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl RenderInput {
    /// Asks for the whole page of the entity with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

impl RenderOutput {
    /// The stylesheet of every fragment. It styles nothing outside the class `plangraph`.
    pub const STYLESHEET: &str = render::STYLESHEET;
}

impl Query for RenderInput {
    type Output = RenderOutput;

    fn run(&self, plan: &Workspace) -> Result<RenderOutput> {
        let node = plan.find(&self.id)?;
        let href = self.href.as_deref();
        if let Some(href) = href.filter(|href| !href.contains("{id}")) {
            return Err(Error::invalid(format!("the href `{href}` has no `{{id}}`"))
                .with_hint("write it as #/e/{id} or {id}.html"));
        }
        let entity = &plan.entity_graph()[node];
        let write = if self.fragment { render::fragment } else { render::page };
        Ok(RenderOutput {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            html: write(plan, node, href),
            css: self.fragment.then(|| render::STYLESHEET.to_owned()),
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// An entity as one self-contained HTML page, or as a fragment of one.
    pub fn render(&self, input: &RenderInput) -> Result<RenderOutput> {
        input.run(self)
    }
}
