use plan_core::Result;
use plan_core::ops::{NextInput, NextItem, NextOutput};
use plan_store::ops::ClaimInput;

use super::claim::ClaimFlags;
use super::{readiness, sync};
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{ALL_IN_JSON, first_rows, place, table};

/// Say what to work on next
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan next
  plan next --milestone v1.0 --count 5
  plan next --claim --as ada --ttl 2h

Exits with 1 when nothing is ready, and says what each candidate waits for.")]
pub(crate) struct Args {
    /// Only items in this milestone
    #[arg(long, value_name = "NAME")]
    milestone: Option<String>,
    /// Only items with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only items with this assignee
    #[arg(long, value_name = "NAME")]
    assignee: Option<String>,
    /// Only the children of this entity
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// work, bug, all, or one of the project's own types
    #[arg(long = "type", value_name = "TYPE", default_value = "all")]
    kind: String,
    /// How many to give [default: 1]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Take the first, so that no other agent does, set it in progress and print its context
    #[arg(long, requires = "holder", conflicts_with = "count", help_heading = "Claiming")]
    claim: bool,
    /// The name to hold it under
    #[arg(long = "as", value_name = "NAME", requires = "claim", help_heading = "Claiming")]
    holder: Option<String>,
    #[command(flatten, next_help_heading = "Claiming")]
    flags: ClaimFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        if let Some(holder) = self.holder.filter(|_| self.claim) {
            let mut input = ClaimInput::new(holder);
            input.milestone = self.milestone;
            input.tag = self.tag;
            input.assignee = self.assignee;
            input.parent = self.parent;
            input.type_name = Some(self.kind.trim().to_owned());
            return self.flags.run(host, input);
        }
        let mut input = NextInput::default();
        input.milestone = self.milestone;
        input.tag = self.tag;
        input.assignee = self.assignee;
        input.parent = self.parent;
        input.set_type(self.kind.trim());
        input.count = self.count;
        let next = host.project()?.next(&input)?;
        host.print(&next, |next| sync::with_age(text(next), next.shared.as_ref()))?;
        Ok(u8::from(next.items.is_empty()))
    }
}

fn text(next: &NextOutput) -> String {
    let Some(first) = next.items.first() else { return waiting(next) };
    let row = |item: &NextItem| {
        let complexity = paint(style::DIM, &item.complexity);
        [
            paint(style::ID, &item.id),
            style::own_type(item.kind, &item.classification),
            style::priority(&item.priority),
            complexity,
            item.title.clone(),
        ]
    };
    let mut text = table("", next.items.iter().map(row));
    if next.items.len() == 1 {
        text += &format!("{}\n", paint(style::DIM, place(&first.path, first.start_line)));
        if let Some(parent) = &first.classification.parent {
            text += &format!("{}\n", paint(style::DIM, format!("part of {parent}")));
        }
        for criterion in &first.criteria {
            text +=
                &format!("  [{}] {}\n", if criterion.checked { 'x' } else { ' ' }, criterion.text);
        }
    }
    text.extend(next.items.iter().map(replaced));
    let more = if next.total > next.items.len() {
        format!("{0} are ready; --count {0} lists them. ", next.total)
    } else {
        String::new()
    };
    format!("{text}\n{}", paint(style::DIM, format!("{more}To start: plan context {}", first.id)))
}

/// A line for the item if it has been replaced, and one for each such thing that it refers to.
fn replaced(item: &NextItem) -> String {
    let mut lines = String::new();
    let mut add = |subject: &str, successors: &[String]| {
        let line = format!("{subject} is superseded by {}", successors.join(", "));
        lines += &(paint(style::WARNING, line) + "\n");
    };
    if !item.superseded_by.is_empty() {
        add(&item.id, &item.superseded_by);
    }
    for old in &item.replaced {
        add(&format!("{} refers to {}, which", item.id, old.id), &old.superseded_by);
    }
    lines
}

pub(super) fn waiting(next: &NextOutput) -> String {
    let rows = next.waiting.iter().map(|item| {
        [paint(style::ID, &item.id), format!("waits for {}", readiness::blockers(&item.waits_for))]
    });
    let claims =
        next.claims.iter().map(|item| [paint(style::ID, &item.id), format!("is {}", item.claim)]);
    let finished = next
        .finished
        .iter()
        .map(|item| [paint(style::ID, &item.id), format!("is {}", item.finish)]);
    let rows: Vec<_> = claims.chain(finished).chain(rows).collect();
    if rows.is_empty() {
        return "Nothing is ready: no item has a status that lets it start, such as `ready` for work.\n\
                Only work and bugs are offered. To offer a draft of one: plan update ID --status ready"
            .to_owned();
    }
    format!("Nothing is ready.\n{}", first_rows(rows, ALL_IN_JSON))
}
