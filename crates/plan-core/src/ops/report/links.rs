//! The pull requests of an item, with their addresses where those are known.

use super::{ReportFacts, ReportPullRequest};
use crate::model::Entity;
use crate::schema::value;

const GITHUB: &str = "github.com";
const GITLAB: &str = "gitlab.com";

/// The repository in which a project's pull requests are made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remote {
    /// Such as `github.com`.
    pub host: String,
    /// Such as `org/repo`.
    pub repository: String,
}

impl Remote {
    /// A file has only the last two parts of a path that goes through groups.
    fn is_called(&self, name: &str) -> bool {
        let path = format!("/{}", self.repository.to_lowercase());
        name.is_empty() || path.ends_with(&format!("/{}", name.to_lowercase()))
    }
}

/// Those that the item names. Failing that, for one that `is_finished`, those that git knows.
pub(super) fn of(
    entity: &Entity,
    facts: &ReportFacts,
    is_finished: bool,
) -> Vec<ReportPullRequest> {
    let remote = facts.remote.as_ref();
    if let Some(list) = entity.pull_requests() {
        let names = value::entries(&list).filter_map(name_in);
        return names.map(|name| link(name, remote)).collect();
    }
    // On GitLab, `(#12)` at the end of a subject is an issue.
    if !is_finished || remote.is_some_and(|remote| remote.host == GITLAB) {
        return Vec::new();
    }
    let numbers = facts.pull_requests.get(entity.own_id()).into_iter().flatten();
    numbers.map(|number| link(&format!("#{number}"), remote)).collect()
}

/// The word of an entry that names a pull request. A `PR:` line may say more, as in `#12 (merged)`.
fn name_in(entry: &str) -> Option<&str> {
    let mut words = entry.split([' ', '(', ')', '[', ']', '<', '>', '`']);
    words.find(|word| word.starts_with("https://") || split_number(word).is_some())
}

/// The repository, which may be empty, and the number of a name such as `org/repo#12`.
fn split_number(name: &str) -> Option<(&str, &str)> {
    let (repository, number) = name.rsplit_once(['#', '!']).unwrap_or(("", name));
    value::is_number(number).then_some((repository, number))
}

fn link(name: &str, remote: Option<&Remote>) -> ReportPullRequest {
    if let Some(address) = name.strip_prefix("https://") {
        let parts =
            address.split_once("/pull/").or_else(|| address.split_once("/-/merge_requests/"));
        let short = parts.and_then(|(place, rest)| {
            let number = rest.split(['/', '#', '?']).next().filter(|it| value::is_number(it))?;
            Some(short_name(place.split_once('/')?.1, number, remote))
        });
        let url = Some(name.to_owned()).filter(|_| is_plain(address));
        return ReportPullRequest { name: short.unwrap_or_else(|| name.to_owned()), url };
    }
    let (repository, number) = split_number(name).unwrap_or_default();
    let url = remote.and_then(|remote| address(remote, repository, number));
    ReportPullRequest { name: short_name(repository, number, remote), url }
}

fn short_name(repository: &str, number: &str, remote: Option<&Remote>) -> String {
    let is_own = remote.is_some_and(|remote| remote.is_called(repository));
    format!("{}#{number}", if is_own { "" } else { repository })
}

/// The name of any other host does not say how it writes its addresses.
fn address(remote: &Remote, repository: &str, number: &str) -> Option<String> {
    let is_own = remote.is_called(repository);
    let kind = match remote.host.as_str() {
        GITHUB => "pull",
        // The groups above any other repository are not known.
        GITLAB if is_own => "-/merge_requests",
        _ => return None,
    };
    let repository = if is_own { &remote.repository } else { repository };
    let is_whole = repository.contains('/') && is_plain(repository);
    is_whole.then(|| format!("https://{}/{repository}/{kind}/{number}", remote.host))
}

/// Whether it can stand in a link as it is.
fn is_plain(address: &str) -> bool {
    address.chars().all(|c| c.is_ascii_alphanumeric() || "-._/:#?=%".contains(c))
}
