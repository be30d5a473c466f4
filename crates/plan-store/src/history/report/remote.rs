//! Where a repository's pull requests are made.

use plan_core::Result;
use plan_core::internal::Remote;

use crate::git::Git;

/// In the clone of a fork, that is `upstream`.
pub(super) fn find(git: &Git) -> Result<Option<Remote>> {
    for key in ["remote.upstream.url", "remote.origin.url"] {
        if let Some(remote) = read(git.text(["config", "--default", "", "--get", key])?.trim()) {
            return Ok(Some(remote));
        }
    }
    Ok(None)
}

/// The user, any password and the port are left behind.
fn read(address: &str) -> Option<Remote> {
    let (server, path) = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => address.split_once(':')?,
    };
    let host = server.rsplit('@').next()?.split(':').next()?.to_lowercase();
    let repository = path.trim_matches('/').trim_end_matches(".git").to_owned();
    (!host.is_empty() && repository.contains('/')).then_some(Remote { host, repository })
}

#[test]
fn an_address_gives_its_host_and_its_whole_path() {
    let expected = Remote { host: "example.com".to_owned(), repository: "o/g/r".to_owned() };
    for address in [
        "git@example.com:o/g/r.git",
        "https://u:p@Example.com/o/g/r/",
        "ssh://example.com:22/o/g/r",
    ] {
        assert_eq!(read(address).as_ref(), Some(&expected));
    }
    assert_eq!(["", "/srv/o/r.git", "file:///srv/o/r"].map(read), [None, None, None]);
}
