//! Adds the plan folder, the other sources that were found and the shared remote to `plan.toml`.

use plan_core::internal::Config;
use plan_core::{Error, ErrorCode, Result};
use serde_json::json;

use super::{Setup, append, like, refusal};
use crate::layout::Layout;
use crate::remote::Remote;

/// Gives the layout that the project will have afterwards.
pub(super) fn amend(setup: &mut Setup, remote: Option<&str>) -> Result<Layout> {
    let layout = setup.layout;
    let must_name_folder = Layout::read(&layout.root, None)?.config.dir() != layout.config.dir();
    let mut amended = layout.clone();
    let shared = remote.map(|remote| shared_table(layout, remote)).transpose()?.flatten();
    let unlisted = [layout.config.other_sources(), &layout.config.lenient_sources()].concat();
    if !must_name_folder && unlisted.is_empty() && shared.is_none() {
        return Ok(amended);
    }
    setup.amend(Config::FILE, |old| {
        let mut new = old.to_owned();
        if must_name_folder {
            // A JSON string is a TOML string too.
            new.insert_str(0, &like(old, &format!("dir = {}\n", json!(layout.config.dir()))));
            Layout::with_settings(&layout.root, &new)
                .map_err(|_| refusal("it names another plan folder"))?;
        }
        for source in &unlisted {
            let format = json!(source.format);
            let dir = json!(source.dir);
            new = with_table(&new, &format!("[[sources]]\nformat = {format}\ndir = {dir}\n"));
        }
        if let Some(table) = &shared {
            new = with_table(&new, table);
        }
        amended = Layout::with_settings(&layout.root, &new)
            .map_err(|error| refusal(format!("the settings cannot be added: {error}")))?;
        Ok(Some(new))
    });
    Ok(amended)
}

/// `settings`, and then `table` after an empty line.
fn with_table(settings: &str, table: &str) -> String {
    let gap = if settings.is_empty() { "" } else { "\n" };
    append(settings, &format!("{gap}{table}"))
}

/// The table that names `remote`, unless the settings have it already.
fn shared_table(layout: &Layout, remote: &str) -> Result<Option<String>> {
    let invalid = |message| Error::new(ErrorCode::InvalidInput, message);
    if let Some(shared) = layout.config.shared() {
        if shared.remote == remote {
            return Ok(None);
        }
        return Err(invalid(format!(
            "{} shares the claims through {}",
            Config::FILE,
            shared.remote
        ))
        .with_hint("to use another remote, change `remote` under `[shared]` there"));
    }
    let table = format!("[shared]\nremote = {}\n", json!(remote));
    let dir = json!(layout.config.dir());
    let sharing = Layout::with_settings(&layout.root, &format!("dir = {dir}\n{table}"));
    let sharing = sharing.map_err(|error| {
        let mut refusal = invalid(format!("`{remote}` is not the name of a remote"));
        refusal.hint = error.hint;
        refusal
    })?;
    Remote::of(&sharing)?.check_name()?;
    Ok(Some(table))
}
