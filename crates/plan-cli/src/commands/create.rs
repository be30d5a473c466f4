use std::path::PathBuf;

use plan_core::ops::{Attributes, CreateInput, CreateOutput, NewItem, PlanSections};
use plan_core::{Error, ErrorCode, Result};

use super::afterword;
use crate::flags::{AttributeFlags, paragraphs};
use crate::host::{Host, read_text};
use crate::style::{self, paint};
use crate::table::table;

/// Create an entity, or several that refer to each other
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plan create work --title 'Add the idle timer' --source SPEC-004 --criterion 'Idle users are signed out'
  plan create work --title 'Show a warning first' --parent WORK-012 --attr due=2027-01-15
  plan create milestone --id v1.0 --title 'First release'
  plan create plan --title 'Expire idle logins' --file 'src/expiry.rs (new) - the timer' \
    --step 'Add the timer. Why: nothing tracks idleness. Verify: its tests pass.'
  plan create --from items.json

In that file, @key stands for the id of another new item:
  {"items": [{"key": "api", "type": "work", "title": "Add the endpoint"},
             {"type": "work", "title": "Call it", "blockedBy": ["@api"]}]}"#)]
pub(crate) struct Args {
    /// spec, work, bug, decision, milestone, plan, or one of the project's own types
    #[arg(value_name = "TYPE", required_unless_present = "from", requires = "title")]
    kind: Option<String>,
    /// Its title, as plain text
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// Its id [default: the next free one, or a plan's title; a milestone needs its name here]
    #[arg(long)]
    id: Option<String>,
    /// Markdown to put under the title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Vec<String>,
    /// An acceptance criterion
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    criterion: Vec<String>,
    /// Make it wait for this id
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    blocked_by: Vec<String>,
    /// Create all the items in this JSON file, or none; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["kind", "title", "id", "body", "criterion", "blocked_by"])]
    from: Option<PathBuf>,
    /// Report what would be created, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    set: AttributeFlags,
    #[command(flatten)]
    plan: PlanFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sections of a plan")]
#[group(conflicts_with = "from")]
struct PlanFlags {
    /// What will be true when it is done
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    objective: Vec<String>,
    /// What a reader must know first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Vec<String>,
    /// A file, as 'PATH (new|modified|deleted|generated) - note'
    #[arg(long, value_name = "TEXT")]
    file: Vec<String>,
    /// A step, as 'Do this. Why: … Verify: …'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    step: Vec<String>,
    /// A test to write
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    test: Vec<String>,
    /// A check of the whole, from end to end
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    verification: Vec<String>,
    /// Something left for later
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next_step: Vec<String>,
    /// Something still undecided
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: Vec<String>,
}

impl From<PlanFlags> for PlanSections {
    fn from(flags: PlanFlags) -> Self {
        let mut plan = Self::default();
        plan.objective = paragraphs(&flags.objective);
        plan.context = paragraphs(&flags.context);
        plan.files = flags.file.into_iter().map(Into::into).collect();
        plan.steps = flags.step.into_iter().map(Into::into).collect();
        plan.tests = flags.test;
        plan.verification = flags.verification;
        plan.next_steps = flags.next_step;
        plan.questions = flags.question;
        plan
    }
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project_or_new()?;
        let set = Attributes::from(self.set);
        let mut input = match (self.kind, self.from) {
            (Some(kind), _) => {
                let mut item = NewItem::of_type(kind.trim(), self.title.unwrap_or_default());
                item.id = self.id;
                item.set = set;
                item.body = paragraphs(&self.body);
                item.criteria = self.criterion;
                item.blocked_by = self.blocked_by;
                item.plan = self.plan.into();
                CreateInput::new([item])
            }
            (None, Some(path)) if set == Attributes::default() => {
                plan_core::internal::parse_input(&read_text(project, &path)?)?
            }
            _ => {
                return Err(Error::new(
                    ErrorCode::InvalidInput,
                    "with --from, attributes go into the file",
                ));
            }
        };
        input.dry_run |= self.dry_run;
        host.print(&project.create(&input)?, text)?;
        Ok(0)
    }
}

fn text(created: &CreateOutput) -> String {
    let rows = created.items.iter().map(|item| {
        let key = item.key.as_ref().map(|key| format!("@{key}")).unwrap_or_default();
        [paint(style::ID, &item.id), key, item.path.clone()]
    });
    table("", rows) + &afterword(&created.warnings, created.dry_run)
}
