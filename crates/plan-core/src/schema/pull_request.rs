//! The address of a pull request, as the `org/repo#12` that a file stores.

use super::value::{entries, is_number};

/// `list` with each address of a pull request or a merge request in its short form. Any other
/// entry stays as it is.
pub(crate) fn shortened(list: &str) -> String {
    if entries(list).all(|entry| short_form(entry).is_none()) {
        return list.to_owned();
    }
    let short = |entry: &str| short_form(entry).unwrap_or_else(|| entry.to_owned());
    entries(list).map(short).collect::<Vec<_>>().join(", ")
}

/// The short form has room for two names, so of nested groups only the innermost is kept.
fn short_form(address: &str) -> Option<String> {
    let address = address.trim_start_matches('<').trim_end_matches('>');
    let address = address.split(['?', '#']).next()?;
    let from_host = address.split_once("://").map_or(address, |(_scheme, rest)| rest);
    let path: Vec<_> = from_host.split('/').skip(1).filter(|part| *part != "-").collect();
    path.windows(4).find_map(|parts| {
        let [group, repository, kind, number] = parts else { return None };
        let number = number.trim_end_matches(".diff").trim_end_matches(".patch");
        let is_request = matches!(*kind, "pull" | "pulls" | "merge_requests") && is_number(number);
        is_request.then(|| format!("{group}/{repository}#{number}"))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    #[test]
    fn an_address_gives_its_repository_and_number() {
        for address in [
            "https://github.com/acme/app/pull/12",
            "https://github.com/acme/app/pull/12/files#diff-9",
            "https://github.com/acme/app/pull/12.patch",
            "github.com/acme/app/pull/12/",
            "<http://git.example.com:8443/acme/app/pull/12?w=1>",
            "https://gitlab.com/acme/app/-/merge_requests/12#note_7",
            "https://example.com/gitlab/top/acme/app/-/merge_requests/12/diffs",
            "https://example.com/acme/app/merge_requests/12",
        ] {
            assert_eq!(shortened(address), "acme/app#12", "{address}");
        }
        assert_eq!(shortened("a/b#1,https://github.com/pull/pull/pull/2"), "a/b#1, pull/pull#2");
        assert_eq!(shortened("a/b#1,a/b#2"), "a/b#1,a/b#2");
    }

    #[test]
    fn any_other_address_is_refused() {
        let mut plan = workspace(&[item("WORK-001", "", "")]);
        for address in [
            "https://github.com/acme/app/issues/12",
            "https://github.com/acme/app/pull/new/topic",
            "https://github.com/app/pull/12",
            "https://github.com/a b/app/pull/12",
        ] {
            let refused = try_call(&mut plan, "update", json!({ "id": "WORK-001", "pr": address }));
            assert!(refused.unwrap_err().message.contains("is not a valid pr"), "{address}");
        }
        let input = json!({ "id": "WORK-001", "pr": "https://github.com/acme/app/pull/12" });
        call(&mut plan, "update", input);
        assert!(text_of(&plan, "WORK-001").contains(r#"pr="acme/app#12""#));
    }
}
