use plan_core::Result;
use plan_store::ops::{
    ChangeKind, EntityChange, HistoryEvent, HistoryInput, HistoryOutput, ItemAction, ItemChange,
};

use crate::flags::PageFlags;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{rest, table};

/// Show what each commit did to the plan, or to one entity
#[derive(clap::Args)]
#[command(mut_arg("limit", |limit| limit.help("At most this many [default: 20, or all of one entity]")))]
#[command(after_help = "\
Examples:
  plan history WORK-012
  plan history --since 2w --status done

An entity is followed through moves and changes of its id.")]
pub(crate) struct Args {
    /// Only this entity, which may have been deleted
    id: Option<String>,
    /// Only since then: 7d, 2w, 3m, 1y or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only these types, separated by commas
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    types: Vec<String>,
    /// Only commits whose author has this in their name or address
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// Only events that gave an entity this status
    #[arg(long)]
    status: Option<String>,
    /// Include edits of prose alone
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    page: PageFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = HistoryInput::default();
        input.id = self.id;
        input.since = self.since;
        for name in &self.types {
            input.add_type(name.trim());
        }
        input.author = self.author;
        input.status = self.status;
        input.all = self.all;
        input.page = self.page.into();
        host.print(&host.project()?.history(&input)?, text)?;
        Ok(0)
    }
}

fn text(history: &HistoryOutput) -> String {
    let commits = history.events.chunk_by(|a, b| a.hash == b.hash);
    let mut text: String = commits.map(commit).collect();
    if history.shallow {
        text += &super::afterword(
            &["this clone is shallow, so its history is cut short".to_owned()],
            false,
        );
    }
    text + &rest(history.events.len(), history.total, history.next_offset)
}

fn commit(events: &[HistoryEvent]) -> String {
    let HistoryEvent { date, short_hash, author, message, .. } = &events[0];
    let rows = events.iter().flat_map(|event| {
        let ids = std::iter::once(paint(style::ID, &event.change.id))
            .chain(std::iter::repeat(String::new()));
        ids.zip(lines(&event.change)).map(<[_; 2]>::from)
    });
    let when = paint(style::DIM, format!("{} {short_hash}", date.get(..10).unwrap_or(date)));
    format!(
        "{when}  {}  {}\n{}\n",
        paint(style::HEADING, message),
        paint(style::DIM, author),
        table("  ", rows)
    )
}

fn lines(change: &EntityChange) -> Vec<String> {
    let value = |value: &Option<String>| {
        value.as_deref().filter(|value| !value.is_empty()).unwrap_or("(none)").to_owned()
    };
    let item = |item: &ItemChange| {
        let sign = match item.action {
            ItemAction::Checked => paint(style::GOOD, "[x]"),
            ItemAction::Unchecked => "[ ]".to_owned(),
            ItemAction::Added => " + ".to_owned(),
            _ => " - ".to_owned(),
        };
        format!("{sign} {}", item.text.lines().next().unwrap_or_default())
    };
    let what = match change.kind {
        ChangeKind::Created => Some(format!("created as {}: {}", change.status, change.title)),
        ChangeKind::Deleted => Some(format!("deleted: {}", change.title)),
        ChangeKind::Resolution => Some("resolution written".to_owned()),
        ChangeKind::Content if change.previous_title.is_none() => Some("edited".to_owned()),
        _ => None,
    };
    let attributes = change
        .attribute_changes
        .iter()
        .map(|c| format!("{}: {} → {}", c.field, value(&c.from), value(&c.to)));
    // Where the title is a field, that has a line already.
    let has_title_line = change.attribute_changes.iter().any(|c| c.field == "title");
    let old_title = change.previous_title.iter().filter(|_| !has_title_line);
    let retitled = old_title.map(|old| format!("title: {old} → {}", change.title));
    let moved = change.previous_path.iter().map(|old| format!("moved from {old}"));
    let items = change.step_changes.iter().chain(&change.criteria_changes).map(item);
    what.into_iter().chain(retitled).chain(attributes).chain(moved).chain(items).collect()
}
