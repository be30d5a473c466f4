//! The remotes of a repository, which say where its pull requests are made.

use plan_core::Result;
use plan_core::internal::Remote;

use super::Git;

impl Git {
    /// The remote of this name, unless there is none or it is on this machine.
    pub(crate) fn remote(&self, name: &str) -> Result<Option<Remote>> {
        let key = format!("remote.{name}.url");
        Ok(read(self.text(["config", "--default", "", "--get", &key])?.trim()))
    }

    /// `org/repo`, from the address of `origin`.
    pub(crate) fn origin_name(&self) -> Result<Option<String>> {
        Ok(self.remote("origin")?.as_ref().and_then(short_name))
    }
}

/// The user, any password and the port are left behind.
fn read(address: &str) -> Option<Remote> {
    let (server, path) = match address.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?,
        None => address.split_once(':')?,
    };
    let host = server.rsplit('@').next()?.split(':').next()?.to_lowercase();
    let repository = path.trim_matches('/').trim_end_matches(".git").to_owned();
    (!host.is_empty() && repository.contains('/')).then_some(Remote { host, repository })
}

/// The last two parts of its path.
fn short_name(remote: &Remote) -> Option<String> {
    let (rest, name) = remote.repository.rsplit_once('/')?;
    Some(format!("{}/{name}", rest.rsplit('/').next()?))
}

#[test]
fn an_address_gives_its_host_and_its_whole_path() {
    let expected = Remote { host: "example.com".to_owned(), repository: "o/g/r".to_owned() };
    for address in [
        "git@example.com:o/g/r.git",
        "https://u:p@Example.com/o/g/r/",
        "ssh://git@example.com:22/o/g/r",
    ] {
        assert_eq!(read(address).as_ref(), Some(&expected));
    }
    assert_eq!(short_name(&expected).unwrap(), "g/r");
    for address in ["", "/srv/o/r.git", "file:///srv/o/r", "https://example.com/r"] {
        assert_eq!(read(address), None);
    }
}
