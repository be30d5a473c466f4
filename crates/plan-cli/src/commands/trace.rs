use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use plan_core::Result;
use plan_core::ops::{
    Evidence, RequirementState, TraceInput, TraceOutput, TracedItem, TracedRequirement,
};
use plan_store::internal::{real_path, shown_path};

use crate::host::Host;
use crate::style::{self, count, paint};
use crate::table::{ALL_IN_JSON, section, table};

/// How many requirements and items a list shows.
const ROWS: usize = 40;

/// How many commits and lines are shown of one item among several.
const FEW: usize = 3;

/// How many characters of a title or a line are shown.
const WIDTH: usize = 72;

/// Show which work covers each requirement, and the commits and code behind that work
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan trace
  plan trace SPEC-001
  plan trace 'SPEC-001#R3'
  plan trace --path src/queue.ts")]
pub(crate) struct Args {
    /// A spec or feature, a requirement, a milestone or an item [default: the whole plan]
    id: Option<String>,
    /// Say why this file or folder is there
    #[arg(long, value_name = "FILE", conflicts_with = "id")]
    path: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut input = TraceInput::default();
        input.id = self.id;
        input.path = self.path.map(|given| from_root(project.root(), &given));
        host.print(&project.trace(&input)?, |trace| text(trace, &input))?;
        Ok(0)
    }
}

/// A path from the working directory as one from the project root. For someone who stands outside
/// the project, one that does not lead into it starts at the root already.
fn from_root(root: &Path, given: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let mut place = PathBuf::new();
    for part in here.join(given).components() {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
        }
    }
    let real = real_path(&place).unwrap_or_default();
    let path = place.strip_prefix(root).or(real.strip_prefix(root)).unwrap_or(given);
    if path.as_os_str().is_empty() {
        return ".".to_owned();
    }
    shown_path(path)
}

fn text(trace: &TraceOutput, input: &TraceInput) -> String {
    let is_whole = input.id.is_none() && input.path.is_none();
    let parts = if is_whole {
        [requirements(trace, true), without_evidence(trace), totals(trace)]
    } else if input.path.is_some() {
        [origins(trace), requirements(trace, false), String::new()]
    } else {
        [requirements(trace, false), items(trace, trace.items.iter().collect()), totals(trace)]
    };
    let mut text = parts.concat().trim_end().to_owned() + "\n";
    for gap in &trace.not_checked {
        text += &format!("{} {}\n", paint(style::WARNING, "not checked:"), gap.reason);
    }
    text
}

/// Where there are too many to show, or `gaps_first` says so, those without work come first.
fn requirements(trace: &TraceOutput, gaps_first: bool) -> String {
    let mut all: Vec<_> = trace.requirements.iter().collect();
    if gaps_first || all.len() > ROWS {
        all.sort_by_key(|one| one.state != RequirementState::Uncovered);
    }
    let row = |one: &&TracedRequirement| {
        let tone = match one.state {
            RequirementState::Uncovered => style::ERROR,
            RequirementState::Done => style::GOOD,
            RequirementState::InProgress => style::WARNING,
            _ => style::DIM,
        };
        let state = paint(tone, one.state.as_str());
        [paint(style::ID, &one.id), state, short(&one.title), first_few(&one.covered_by)]
    };
    let mut body = table("  ", all.iter().take(ROWS).map(row)) + &more("  ", all.len(), ROWS);
    if !gaps_first {
        all.retain(|one| one.evidence != Evidence::default());
        for one in all.iter().take(FEW) {
            let id = paint(style::ID, &one.id);
            body += &format!("  {id} is named by\n{}", lines(&one.evidence, FEW));
        }
        body += &more("  ", all.len(), FEW);
    }
    section("Requirements", &body)
}

fn without_evidence(trace: &TraceOutput) -> String {
    let mut lacking = trace.without_evidence.iter().peekable();
    let items = trace.items.iter().filter(|item| lacking.next_if_eq(&&item.id).is_some());
    let rows = items.take(ROWS).map(|item| [paint(style::ID, &item.id), short(&item.title)]);
    let body = table("  ", rows) + &more("  ", trace.without_evidence.len(), ROWS);
    section("Finished without evidence", &body)
}

/// Those that the code itself names come first, and then those with the most commits there.
fn origins(trace: &TraceOutput) -> String {
    if trace.items.is_empty() && trace.requirements.is_empty() {
        return "Nothing was found that ties it to the plan.\n".to_owned();
    }
    let mut all: Vec<_> = trace.items.iter().collect();
    all.sort_by_key(|item| (item.evidence.code.is_empty(), Reverse(item.evidence.commits.len())));
    items(trace, all)
}

fn items(trace: &TraceOutput, mut all: Vec<&TracedItem>) -> String {
    let lacking: HashSet<_> = trace.without_evidence.iter().collect();
    if all.len() > ROWS {
        all.sort_by_key(|item| !lacking.contains(&item.id));
    }
    let shown = if all.len() == 1 { ROWS } else { FEW };
    let mut body = String::new();
    for item in all.iter().take(ROWS) {
        let status = style::status(&item.status, item.classification.stage);
        body += &format!("  {}  {status}  {}", paint(style::ID, &item.id), short(&item.title));
        if lacking.contains(&item.id) {
            body += &format!("  {}", paint(style::ERROR, "no evidence"));
        }
        body.push('\n');
        for (label, ids) in [("spec", &item.specs), ("covers", &item.covers)] {
            if !ids.is_empty() {
                body += &detail(label, &first_few(ids));
            }
        }
        if item.lists_path {
            body += &detail("lists", &format!("it, in {}", item.path));
        }
        body += &lines(&item.evidence, shown);
    }
    section("Items", &(body + &more("  ", all.len(), ROWS)))
}

fn lines(evidence: &Evidence, shown: usize) -> String {
    let mut text = String::new();
    if !evidence.pull_requests.is_empty() {
        text += &detail("pr", &first_few(&evidence.pull_requests));
    }
    for run in evidence.runs.iter().rev().take(shown) {
        let commit =
            run.commit.as_deref().map(|hash| format!("{} ", hash.get(..7).unwrap_or(hash)));
        let commit = commit.unwrap_or_default();
        text += &detail("run", &format!("{commit}{} {}", run.date, short(&run.command)));
    }
    text += &more("            ", evidence.runs.len(), shown);
    for commit in evidence.commits.iter().take(shown) {
        let hash = commit.hash.get(..7).unwrap_or(&commit.hash);
        let day = commit.date.get(..10).unwrap_or(&commit.date);
        text += &detail("commit", &format!("{hash} {day} {}", short(&commit.subject)));
    }
    text += &more("            ", evidence.commits.len(), shown);
    for line in evidence.code.iter().take(shown) {
        text += &detail("code", &format!("{}:{}  {}", line.path, line.line, short(&line.text)));
    }
    text + &more("            ", evidence.code.len(), shown)
}

fn totals(trace: &TraceOutput) -> String {
    let uncovered =
        trace.requirements.iter().filter(|one| one.state == RequirementState::Uncovered);
    let mut text = count(trace.requirements.len(), "requirement");
    if !trace.requirements.is_empty() {
        text += &format!(", {} without work", uncovered.count());
    }
    text += &format!("; {}", count(trace.items.len(), "item"));
    // With a gap in the search, "0 without evidence" would claim more than is known.
    if trace.not_checked.is_empty() || !trace.without_evidence.is_empty() {
        text += &format!(", {} finished without evidence", trace.without_evidence.len());
    }
    text + "\n"
}

fn detail(label: &str, text: &str) -> String {
    format!("    {}  {text}\n", paint(style::DIM, format!("{label:6}")))
}

fn more(indent: &str, total: usize, shown: usize) -> String {
    if total <= shown {
        return String::new();
    }
    paint(style::DIM, format!("{indent}and {} more; {ALL_IN_JSON}", total - shown)) + "\n"
}

fn first_few(ids: &[String]) -> String {
    const SHOWN: usize = 5;
    match ids.split_at_checked(SHOWN) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => ids.join(", "),
    }
}

fn short(text: &str) -> String {
    match text.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}
