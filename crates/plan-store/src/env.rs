//! Answers what an operation needs to know about the world.

use std::fs::File;
use std::io::{BufRead, BufReader};

use plan_core::internal::{HostFile, Need};
use plan_core::{Error, ErrorCode, Result, Workspace, limits};

use crate::drift::{self, glance};
use crate::error::Describe;
use crate::git::absent;
use crate::history::pull_requests;
use crate::layout::{self, Layout};
use crate::reserved::Reserved;
use crate::shared::Shared;
use crate::{claims, folders, mentions, overlay, pages, past, tree};

/// Today in UTC, as `YYYY-MM-DD`. `SOURCE_DATE_EPOCH` pins it.
fn now() -> jiff::civil::DateTime {
    let pinned = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
    let now = pinned.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    jiff::tz::Offset::UTC.to_datetime(now.unwrap_or_else(jiff::Timestamp::now))
}

pub(crate) fn today() -> String {
    now().date().to_string()
}

/// Gives the plan today's date and the time.
pub(crate) fn set_clock(plan: &mut Workspace) {
    let now = now();
    plan.env_mut().today = Some(now.date().to_string());
    plan.env_mut().now = Some(now.strftime("%Y-%m-%d %H:%M").to_string());
}

/// Gives back the result of a search for ids, if it made one, so that a writer can save it.
pub(crate) fn supply(
    shared: &Shared,
    needs: &[Need],
    plan: &mut Workspace,
) -> Result<Option<Reserved>> {
    let layout = shared.layout;
    let mut searched = None;
    for need in needs.iter().cloned() {
        let env = plan.env_mut();
        match need {
            Need::Claims => claims::supply(shared, plan)?,
            Need::ClaimsIfReadable => {
                plan.env_mut().are_claims_unreadable = claims::supply(shared, plan).is_err();
            }
            Need::Holder(id) => {
                let state = claims::holder(shared, plan, &id);
                plan.env_mut().claims.extend(state.map(|state| (id, state)));
            }
            Need::ReservedIds => {
                let reserved: &mut Reserved = searched.insert(shared.read()?);
                let warnings = reserved.search(shared, plan);
                plan.env_mut().warnings.extend(warnings);
                plan.env_mut().reserved_ids.extend(reserved.ids.iter().cloned());
            }
            Need::EveryMention(id) => absent::check_none_has(layout, &id)?,
            Need::Past(id) => env.past = past::commits(layout, &id)?,
            Need::Revision(name) => {
                let files = tree::committed(layout, &name)?;
                env.revisions.insert(name, files);
            }
            Need::Staged => env.staged = Some(tree::staged(layout)?),
            Need::Drift(ids) => plan.env_mut().drift = glance::warnings(layout, plan, &ids),
            Need::DriftFindings(id) => {
                plan.env_mut().drift = drift::findings_about(layout, plan, &id)
            }
            Need::PullRequests => {
                let found = pull_requests::find(layout, plan)?;
                if found.is_shallow {
                    let warning = "this clone is shallow, so older pull requests were not seen";
                    plan.env_mut().warnings.push(warning.to_owned());
                }
                plan.env_mut().pull_requests = Some(found);
            }
            Need::Evidence if env.mentions.is_none() => {
                plan.env_mut().mentions = Some(mentions::of_project(layout, plan).into());
            }
            Need::Origins(path) => {
                plan.env_mut().mentions = Some(mentions::of_path(layout, plan, &path).into());
            }
            Need::Exists(path) => {
                let exists = overlay::within(&layout.overlays, &path).next().is_some()
                    || layout.place(&path).is_ok_and(|place| place.exists());
                env.files.entry(path).or_insert(if exists {
                    HostFile::Exists
                } else {
                    HostFile::Missing
                });
            }
            Need::Content(path) => {
                let file = content(layout, &path)?;
                env.files.insert(path, file);
            }
            Need::Pages(folder) => pages::without_twins(layout, &folder, &mut env.files),
            Need::Listing(folder) => folders::list(layout, &folder, &mut env.files),
            Need::Lines(path) => {
                let file = lines(layout, &path);
                env.files.insert(path, file);
            }
            Need::ChangedFiles(base) => {
                env.changed_files = crate::changed::since(&layout.root, base.as_deref())?;
            }
            _ => {}
        }
    }
    Ok(searched)
}

/// Streams the file, since a researcher may cite one of any size.
fn lines(layout: &Layout, path: &str) -> HostFile {
    let count = |place| {
        let mut file = BufReader::new(File::open(place)?);
        let mut count = 0;
        while file.skip_until(b'\n')? > 0 {
            count += 1;
        }
        std::io::Result::Ok(count)
    };
    match layout.place(path) {
        Ok(place) if place.is_file() => count(place).map_or(HostFile::Exists, HostFile::Lines),
        Ok(place) if place.exists() => HostFile::Exists,
        _ => HostFile::Missing,
    }
}

fn content(layout: &Layout, path: &str) -> Result<HostFile> {
    let bytes = match (layout.overlays.get(path), layout.place(path)) {
        (Some(unsaved), _) => unsaved.to_vec(),
        (_, Ok(place)) if place.is_file() => layout::read(&place).or_cannot("read", &place)?,
        (_, Ok(place)) if place.exists() => return Ok(HostFile::Exists),
        _ => return Ok(HostFile::Missing),
    };
    if bytes.len() > limits::FILE_BYTES {
        let message = format!("{path} is over the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(HostFile::Content(bytes))
}
