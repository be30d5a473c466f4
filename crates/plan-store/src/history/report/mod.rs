//! `report`: gathers what git knows, for the core to compose.

mod start;

use std::collections::HashSet;

use plan_core::internal::{Period, ReportFacts};
use plan_core::ops::ReportOutput;
use plan_core::{Error, ErrorCode, Result, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;

use self::start::Start;
use super::{changes, log, pull_requests, since};
use crate::Project;
use crate::env::today;
use crate::git::Git;

const USUAL_PERIOD: &str = "7d";

const BY_DATES: &str = "only the dates in the files tell what was finished or added";

/// Asks for a report on a period, on a milestone, or on both. With neither, it is on the last week.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReportInput {
    /// What has changed since then: `7d`, `2w`, `3m`, `1y` or a date.
    pub since: Option<String>,
    /// Only the items of this milestone.
    pub milestone: Option<String>,
}

impl Project {
    /// What was finished, begun, blocked, added and dropped, also as Markdown that is fit to paste.
    pub fn report(&self, input: &ReportInput) -> Result<ReportOutput> {
        let usual = input.milestone.is_none().then_some(USUAL_PERIOD);
        let since = input.since.as_deref().or(usual).map(start_of_period).transpose()?;
        let layout = self.layout()?;
        let plan = self.scan(&layout)?;
        let mut repositories = Git::all(&layout);
        repositories.retain(|git| git.checkout.is_real());

        let mut facts =
            ReportFacts { milestone: input.milestone.clone(), ..ReportFacts::default() };
        let mut period = Period::default();
        let mut versioned = HashSet::new();
        for (index, git) in repositories.iter().enumerate() {
            let mut commits = HashSet::new();
            if let Some(since) = since {
                let start = Start::find(git, since)?;
                let files = start.files(git, &plan)?;
                if let Some(day) = &start.cut_on {
                    period.too_late.extend(files.iter().map(|file| file.path().to_owned()));
                    let warning = format!("this clone is shallow, so before {day} {BY_DATES}");
                    facts.warnings.push(warning);
                }
                period.files.extend(files);
                versioned.extend(start::versioned_paths(git, &plan)?);
                commits = start.later_commits;
            }
            let is_first = index == 0;
            match add_history(git, &plan, &commits, &mut period, is_first.then_some(&mut facts)) {
                Err(error) => facts.warnings.push(format!("pull requests may be missing: {error}")),
                Ok(()) if since.is_none() && git.checkout.is_shallow() => {
                    let warning = "this clone is shallow, so pull requests may be missing";
                    facts.warnings.push(warning.to_owned());
                }
                Ok(()) => {}
            }
        }
        if let Some(since) = since {
            period.first_day = day_of(since);
            facts.warnings.extend(add_unversioned(&mut period, &plan, &versioned));
            facts.period = Some(period);
        }
        facts.compose(&plan)
    }
}

fn start_of_period(text: &str) -> Result<i64> {
    let today = today();
    let start = since::parse(text, &today)?;
    if day_of(start) > today {
        let message = format!("`{text}` is after today, which is {today}");
        return Err(Error::new(ErrorCode::InvalidInput, message));
    }
    Ok(start)
}

/// The day in UTC, for a time in seconds since 1970.
fn day_of(seconds: i64) -> String {
    let time = jiff::Timestamp::from_second(seconds).unwrap_or_default();
    jiff::tz::Offset::UTC.to_datetime(time).date().to_string()
}

/// Adds what the period's `commits` did. Pull requests are those of the plan folder's repository.
fn add_history(
    git: &Git,
    plan: &Workspace,
    commits: &HashSet<String>,
    period: &mut Period,
    facts: Option<&mut ReportFacts>,
) -> Result<()> {
    let log = log::commits(git, plan)?;
    let events = changes(git, plan.config(), &log)?;
    if let Some(facts) = facts {
        // In the clone of a fork, pull requests are made at `upstream`.
        facts.remote = match git.remote("upstream")? {
            Some(upstream) => Some(upstream),
            None => git.remote("origin")?,
        };
        facts.pull_requests = pull_requests::numbers(git, &events)?;
    }
    let within = events.into_iter().filter(|(commit, _)| commits.contains(&commit.hash));
    period.changes.extend(within.map(|(_, change)| change));
    Ok(())
}

/// A file that git does not keep stands for its own earlier version. Gives the warning about that.
fn add_unversioned(
    period: &mut Period,
    plan: &Workspace,
    versioned: &HashSet<String>,
) -> Option<String> {
    let files: Vec<_> = plan.documents().filter(|file| !versioned.contains(file.path())).collect();
    period.too_late.extend(files.iter().map(|file| file.path().to_owned()));
    period.files.extend(files.iter().map(|&file| file.clone()));
    let what = match files[..] {
        [] => return None,
        _ if versioned.is_empty() => "the plan is not in git".to_owned(),
        [file] => format!("{} is not in git", file.path()),
        [file, ..] => format!("{} files such as {} are not in git", files.len(), file.path()),
    };
    Some(format!("{what}, so {BY_DATES}, and what began or was dropped may be missing"))
}
