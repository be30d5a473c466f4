use plan_core::ops::{EditInput, EditOutput, Replacement, SectionText, StepMove, StepText};
use plan_core::{Error, ErrorCode, Result};

use super::update::change;
use super::{afterword, diff, unblocked};
use crate::host::Host;
use crate::style::{self, paint};

/// Change what one entity says: title, prose, criteria, and a plan's steps and files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan edit WORK-012 --title 'Expire idle sessions' --add-criterion 'A warning comes first'
  plan edit WORK-012 --reword-criterion 'signed out' 'An idle reader is signed out after 20 minutes'
  plan edit SPEC-003 --replace '30 minutes' '20 minutes' --dry-run
  plan edit SPEC-003 --set-section 'Out of scope' 'Single sign-on.'
  plan edit expire-idle-logins --add-step 'Log it. Verify: the log has a line.' --move-step 3 1

Every flag but --title may repeat. Texts and numbers refer to the entity as it was before the call. \
If one of them names nothing, or several things, nothing is written.

To change a status, a tick or a dependency, use `plan update`.")]
pub(crate) struct Args {
    /// The id
    id: String,
    /// Give it this title; its file keeps its name
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Replace all that stands under a heading, or start that section
    #[arg(long, value_names = ["NAME", "TEXT"], num_args = 2, allow_hyphen_values = true)]
    set_section: Vec<String>,
    /// Remove a section
    #[arg(long, value_name = "NAME")]
    remove_section: Vec<String>,
    /// Replace words that occur exactly once, however the file wraps them
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2, allow_hyphen_values = true)]
    replace: Vec<String>,
    /// Add a criterion
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_criterion: Vec<String>,
    /// Reword a criterion, named by its whole text or a part that only it has; its tick stays
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2, allow_hyphen_values = true)]
    reword_criterion: Vec<String>,
    /// Remove a criterion, named in the same way
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remove_criterion: Vec<String>,
    /// Add a step to the end of a plan: 'Do this. Why: … Verify: …'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    add_step: Vec<String>,
    /// Reword a plan's step, counted from 1 through the whole plan
    #[arg(long, value_names = ["N", "TEXT"], num_args = 2, allow_hyphen_values = true)]
    reword_step: Vec<String>,
    /// Remove a plan's step, with its details
    #[arg(long, value_name = "N", value_delimiter = ',')]
    remove_step: Vec<usize>,
    /// Move a plan's step to the place of another
    #[arg(long, value_names = ["FROM", "TO"], num_args = 2)]
    move_step: Vec<usize>,
    /// List a file in a plan: a path, or 'src/a.rs (new) — why'
    #[arg(long, value_name = "TEXT")]
    add_file: Vec<String>,
    /// Give a plan's file another path, or another whole line
    #[arg(long, value_names = ["PATH", "NEW"], num_args = 2)]
    reword_file: Vec<String>,
    /// List a file no longer
    #[arg(long, value_name = "PATH")]
    remove_file: Vec<String>,
    /// Refuse unless the file still has this revision, as `show` gave it
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let replacements =
            |words: &[String]| pairs(words).map(|[old, new]| Replacement::new(old, new)).collect();
        let mut input = EditInput::new(self.id);
        input.title = self.title;
        input.set_section =
            pairs(&self.set_section).map(|[name, text]| SectionText::new(name, text)).collect();
        input.remove_section = self.remove_section;
        input.replace = replacements(&self.replace);
        input.add_criterion = self.add_criterion;
        input.reword_criterion = replacements(&self.reword_criterion);
        input.remove_criterion = self.remove_criterion;
        input.add_step = self.add_step;
        input.reword_step = pairs(&self.reword_step).map(step_text).collect::<Result<_>>()?;
        input.remove_step = self.remove_step;
        input.move_step =
            pairs(&self.move_step).map(|&[from, to]| StepMove::new(from, to)).collect();
        input.add_file = self.add_file;
        input.reword_file = replacements(&self.reword_file);
        input.remove_file = self.remove_file;
        input.if_revision = self.if_revision;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.edit(&input)?, text)?;
        Ok(0)
    }
}

/// The two values of each use of a flag.
fn pairs<T>(values: &[T]) -> impl Iterator<Item = &[T; 2]> {
    values.as_chunks().0.iter()
}

fn step_text([number, text]: &[String; 2]) -> Result<StepText> {
    let step = number.parse().map_err(|_| {
        let message =
            format!("--reword-step takes the number of a step first, and `{number}` is none");
        Error::new(ErrorCode::InvalidInput, message).with_hint("`plan show` gives the numbers")
    })?;
    Ok(StepText::new(step, text))
}

fn text(edited: &EditOutput) -> String {
    let paths = if edited.changed_paths.is_empty() {
        edited.path.clone()
    } else {
        edited.changed_paths.join(", ")
    };
    let mut text = format!("{}  {}\n", paint(style::ID, &edited.id), paint(style::DIM, paths));
    text.extend(edited.changes.iter().map(|one| format!("  {}\n", change(one))));
    if edited.changed_paths.is_empty() {
        text += "  no change\n";
    }
    text += &diff(edited.diff.as_deref());
    text + &unblocked(&edited.unblocked) + &afterword(&edited.warnings, edited.dry_run)
}
