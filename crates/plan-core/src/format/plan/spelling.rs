//! The table of spellings: what the dialects call their sections, labels, steps and statuses.
//!
//! Each entry lists its spellings with `|` between them. A `*` stands for any further words.

use crate::model::Badge;
use crate::schema::Stage;
use crate::text::words::squeeze;

/// What a heading or a label announces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    /// A checklist that keeps the score for the whole plan.
    Progress,
    Steps,
    /// The work, told in a way that need not be step by step. A numbered list there is no steps.
    Solution,
    /// Files, and what is done to all of them.
    Files(Option<Badge>),
    Criteria,
    /// Criteria for a plan that has no others.
    Requirements,
    Checks,
    Tests,
    Why,
    Run,
    Expected,
    Status,
    /// Anything else that is known to hold no steps.
    Aside,
}

/// The first entry that fits a name decides.
const TOPICS: &[(Topic, &str)] = &[
    (Topic::Progress, "progress|progress tracking|progress checklist|to dos"),
    (Topic::Files(Some(Badge::New)), "new file|new files|new files to create|files to create"),
    (Topic::Files(Some(Badge::Deleted)), "files to delete|files to remove|deleted files"),
    (
        Topic::Files(Some(Badge::Modified)),
        "modified files|files modified|files to modify|files to update|files to edit",
    ),
    (Topic::Aside, "files to read *|files to read|files not *"),
    (
        Topic::Files(None),
        "file|file s|files|files *|critical files|critical files *|key files|key files *|\
         affected files|changed files|target files|file map|file changes|file change *|\
         file structure|file summary",
    ),
    (
        Topic::Criteria,
        "acceptance|criteria|* criteria|definition of done|done definition|done when|acceptance checklist",
    ),
    (Topic::Requirements, "requirements trace"),
    (
        Topic::Checks,
        "verify|verification|verification *|* verification|validation|validation *|checks|\
         how to verify|quality gates",
    ),
    (Topic::Tests, "test|tests|testing|test *|tests *|testing *|* tests|* testing|* scenarios"),
    (Topic::Why, "why|goal|rationale"),
    (Topic::Run, "run"),
    (Topic::Expected, "expected|expect"),
    (Topic::Status, "status|current status"),
    (
        Topic::Aside,
        "context|context *|background|overview|summary|* summary|problem|problems|problem *|\
         problems *|current *|root cause|root cause *|research|research *|architecture|\
         alternative *|alternatives|alternatives *|risk *|risks|risks *|* risks|notes|* notes|\
         decisions|* decisions|decision *|questions|* questions|references|sources|sources *|\
         next steps|future *|follow ups|follow up *|deferred|deferred *|out of scope|\
         out of scope *|non goals|goals|rollback|rollback *|reproduction *|steps to reproduce|\
         * considerations|constraints|edge cases|appendix|appendix *|example|examples|* flow|\
         * flows|how it works|completion report|requirements|dependencies|* learnings",
    ),
    (
        Topic::Steps,
        "steps|* steps|step by step|step by step *|tasks|* tasks|task list|task breakdown|todo|\
         todos|to do|todo list|plan|the plan|implementation|implementation plan|\
         implementation units|implementation order|implementation sequence|\
         implementation roadmap|implementation checklist|phases|* phases|milestones|\
         plan of work|work plan|work items|work breakdown|action plan|action items|execution|\
         execution plan|execution order|migration plan|changes|proposed changes",
    ),
    (
        Topic::Solution,
        "solution|* solution|approach|* approach|* changes|changes *|implementation *|\
         * implementation|what to *|fix|fixes|proposed fix|mvp|deliverables|checklist",
    ),
];

/// The topic of a name such as "4. Files to Modify (backend)".
pub(super) fn topic(name: &str) -> Option<Topic> {
    let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
    let name = name.split(['(', ':', '—', '–']).next().unwrap_or_default();
    let name = name.split(" - ").next().unwrap_or_default();
    let words = plain_words(name);
    let fits = |spelling: &str| {
        if let Some(start) = spelling.strip_suffix('*') {
            return words.starts_with(start);
        }
        spelling.strip_prefix('*').map_or(words == spelling, |end| words.ends_with(end))
    };
    let entry = TOPICS.iter().find(|(_, spellings)| spellings.split('|').any(fits))?;
    Some(entry.0)
}

/// `text` in lower case, with one space for all that stands between its words.
pub(super) fn plain_words(text: &str) -> String {
    squeeze(&text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "))
}

/// What a dialect numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    /// It holds tasks or steps, which may be a numbered list.
    Phase,
    Task,
    Step,
    /// It is a step, whatever it holds.
    Whole,
    /// It has only a number, as the chapters of any document may.
    Bare,
}

/// The words that stand before a number. Of two that start alike, the longer comes first.
pub(super) const UNITS: &[(Unit, &str)] = &[
    (
        Unit::Phase,
        "phase|sub-phase|chunk|milestone|stage|wave|lane|workstream|track|slice|sprint|pr|\
         commit|fix|change|fase|Этап|Фаза|阶段|フェーズ",
    ),
    (Unit::Task, "task|tarea|tarefa|aufgabe|Задача|任务|タスク|t"),
    (Unit::Step, "step|paso|passo|schritt|Étape|Шаг|步骤|ステップ"),
    (Unit::Whole, "unit|u"),
    (Unit::Bare, "part"),
];

/// What people put after the title of a step that is done, beside a tick such as ✅.
pub(super) const DONE_SUFFIXES: &str = "[DONE]|[done]|[COMPLETE]|[COMPLETED]|(DONE)|(Done)|(done)|\
    (COMPLETE)|(Complete)|(complete)|(COMPLETED)|(Completed)|(completed)|✅ Done|✅ Complete|\
    ✅ Completed| DONE| COMPLETE| COMPLETED";

pub(super) const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];

/// Headings that have only numbers are steps if most of them start with one of these.
pub(super) const VERBS: &str = "add|build|bump|change|configure|convert|create|define|delete|\
    deploy|document|drop|enable|expose|extend|extract|fix|implement|install|integrate|introduce|\
    make|migrate|modify|move|refactor|register|release|remove|rename|replace|rewrite|rework|run|\
    set|split|switch|update|upgrade|verify|wire|write";

/// The words that a status starts with. Of two that start alike, the longer comes first.
pub(super) const STATUSES: &[(Stage, &str)] = &[
    (
        Stage::Active,
        "in progress|active|wip|started|ongoing|implementing|partial|partially|in review|\
         ready for review|review",
    ),
    (
        Stage::Ready,
        "todo|to do|ready|approved|accepted|planned|pending|open|not started|not yet started|\
         not implemented|not yet implemented",
    ),
    (Stage::Upcoming, "draft|proposed|proposal|backlog|deferred"),
    (Stage::Blocked, "blocked|on hold|paused"),
    (
        Stage::Achieved,
        "completed|complete|done|finished|implemented|shipped|merged|landed|released|closed",
    ),
    (
        Stage::Retired,
        "cancelled|canceled|abandoned|superseded|obsolete|deprecated|rejected|dropped|skipped",
    ),
];

/// The words after "Completed" which say that only some of a plan is.
pub(super) const PARTS: &str = "phase|phases|step|steps|task|tasks|through|except";

/// The words before a path, as in "Create: `a.rs`", that no badge is named for.
pub(super) const FILE_VERBS: &[(Option<Badge>, &str)] = &[
    (Some(Badge::New), "add"),
    (Some(Badge::Modified), "edit|update|change|rewrite|replace|extend"),
    (Some(Badge::Deleted), "remove"),
    (None, "test|tests|move|rename|file"),
];

/// Whether `word` is among the spellings of an entry, in any case.
pub(super) fn is_among(word: &str, spellings: &str) -> bool {
    spellings.split('|').any(|spelling| spelling.eq_ignore_ascii_case(word))
}
