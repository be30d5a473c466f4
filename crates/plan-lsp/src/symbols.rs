//! Lists of what a file or a plan holds: symbols, inlay hints, and the items that are ready.

use std::cmp::Reverse;

use plan_core::Result;
use plan_core::graph::EntityView;
use plan_core::ops::{
    LocatedCheckbox, LocatedEntity, NextInput, OutlineInput, OutlineOutput, TextPosition, TextRange,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::projects::Served;
use crate::protocol::{self, InDocument, InRange, label, name_of};
use crate::server::Server;

// The protocol's kinds of symbol, which choose an icon.
const ENTITY: u8 = 5;
const BOX: u8 = 17;

const NAME_CHARACTERS: usize = 120;
const HINT_CHARACTERS: usize = 50;

/// How many symbols or ready items one project gives. A longer query finds the rest.
const MOST: usize = 500;

#[derive(Deserialize)]
pub(crate) struct SymbolQuery {
    query: String,
}

impl Server {
    fn outline(&self, uri: &str) -> Result<OutlineOutput> {
        let Some(file) = self.plan_file(uri)? else { return Ok(OutlineOutput::default()) };
        let mut input = OutlineInput::new(file.path);
        input.column_unit = self.client.column_unit();
        file.home.project.outline(&input)
    }

    pub(crate) fn document_symbols(&self, request: InDocument) -> Result<Value> {
        let uri = request.text_document.uri;
        let outline = self.outline(&uri)?;
        let mut symbols: Vec<_> = outline.entities.iter().map(entity_symbol).collect();
        symbols.extend(outline.steps.iter().chain(&outline.criteria).map(box_symbol));
        symbols.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        if self.client.can("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
            return Ok(nested(&symbols).into());
        }
        let flat = |(_, symbol): &(_, Value)| {
            let location = json!({ "uri": uri, "range": symbol["range"] });
            json!({ "name": symbol["name"], "kind": symbol["kind"], "location": location })
        };
        Ok(symbols.iter().map(flat).collect())
    }

    /// The title of each target, after its reference.
    pub(crate) fn inlay_hints(&self, request: InRange) -> Result<Value> {
        let mut hints = Vec::new();
        for reference in self.outline(&request.text_document.uri)?.references {
            let target = reference.target.filter(|target| !target.id.ends_with(&target.title));
            let Some(target) = target.filter(|_| request.range.has_line(reference.range.end.line))
            else {
                continue;
            };
            hints.push(json!({
                "position": protocol::position(reference.range.end),
                "label": label(&target.title, HINT_CHARACTERS),
                "paddingLeft": true,
            }));
        }
        Ok(hints.into())
    }

    /// The entities whose id and title have every word of the query.
    pub(crate) fn workspace_symbols(&self, request: SymbolQuery) -> Value {
        let query = request.query.to_lowercase();
        let mut symbols = Vec::new();
        for served in self.projects.all() {
            let Ok(plan) = served.project.load() else { continue };
            let graph = plan.graph_view();
            let named = graph.entities().chain(graph.requirements()).filter_map(|entity| {
                let name = label(&name_of(entity.id(), entity.title()), NAME_CHARACTERS);
                let lower = name.to_lowercase();
                query.split_whitespace().all(|word| lower.contains(word)).then_some((name, entity))
            });
            for (name, entity) in named.take(MOST) {
                symbols.push(json!({
                    "name": name,
                    "kind": ENTITY,
                    "containerName": entity.status(),
                    "location": start_of(served, entity),
                }));
            }
        }
        symbols.into()
    }

    /// `plangraph/ready`: for each project, what `next` offers, or why it cannot say.
    pub(crate) fn ready(&self) -> Value {
        let of = |served: &Served| {
            let root = served.uri("");
            match ready_items(served) {
                Ok((items, total)) => json!({ "root": root, "items": items, "total": total }),
                Err(error) => {
                    json!({ "root": root, "items": [], "total": 0, "error": error.message })
                }
            }
        };
        self.projects.all().map(of).collect()
    }
}

/// The first of the items that are ready, and how many there are.
fn ready_items(served: &Served) -> Result<(Vec<Value>, usize)> {
    let plan = served.project.load()?;
    let mut input = NextInput::default();
    input.count = Some(MOST);
    let next = plan.next(&input)?;
    let mut items = Vec::new();
    for item in &next.items {
        // An id that two files have is an error of its own, and has no one place.
        let Ok(entity) = plan.graph_view().entity(&item.id) else { continue };
        let title = label(entity.title(), NAME_CHARACTERS);
        items.push(json!({ "id": item.id, "title": title, "location": start_of(served, entity) }));
    }
    Ok((items, next.total))
}

/// The start of the line on which an entity is declared, which is the same in every unit.
fn start_of(served: &Served, entity: EntityView) -> Value {
    let place = entity.node().location();
    let start = TextPosition::new(place.line, 1);
    served.location(&place.path, TextRange::new(start, start))
}

fn entity_symbol(entity: &LocatedEntity) -> (TextRange, Value) {
    let symbol = json!({
        "name": label(&name_of(&entity.id, &entity.title), NAME_CHARACTERS),
        "detail": entity.status,
        "kind": ENTITY,
        "range": protocol::range(entity.range),
        "selectionRange": protocol::range(entity.name_range),
    });
    (entity.range, symbol)
}

fn box_symbol(found: &LocatedCheckbox) -> (TextRange, Value) {
    let mark = if found.checked { "[x]" } else { "[ ]" };
    let name = label(&format!("{mark} {}", found.text), NAME_CHARACTERS);
    let range = protocol::range(found.range);
    (found.range, json!({ "name": name, "kind": BOX, "range": range, "selectionRange": range }))
}

/// Puts each symbol under the one that it lies in. They come in order, with the outer one first.
fn nested(mut symbols: &[(TextRange, Value)]) -> Vec<Value> {
    let mut outermost = Vec::new();
    while let Some(((outer, symbol), later)) = symbols.split_first() {
        let is_within = |(inner, _): &&(TextRange, Value)| inner.end <= outer.end && inner != outer;
        let (children, rest) = later.split_at(later.iter().take_while(is_within).count());
        let mut symbol = symbol.clone();
        symbol["children"] = nested(children).into();
        outermost.push(symbol);
        symbols = rest;
    }
    outermost
}
