//! Adds the plan folder and the other sources that were found to `plan.toml`.

use plan_core::Result;
use plan_core::internal::Config;
use serde_json::json;

use super::{Setup, append, like, refusal};
use crate::layout::Layout;

/// Gives the layout that the project will have afterwards.
pub(super) fn amend(setup: &mut Setup) -> Result<Layout> {
    let layout = setup.layout;
    let must_name_folder = Layout::read(&layout.root, None)?.config.dir() != layout.config.dir();
    let mut amended = layout.clone();
    if !must_name_folder && layout.config.other_sources().is_empty() {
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
        for source in layout.config.other_sources() {
            let gap = if new.is_empty() { "" } else { "\n" };
            let format = json!(source.format);
            let dir = json!(source.dir);
            new = append(&new, &format!("{gap}[[sources]]\nformat = {format}\ndir = {dir}\n"));
        }
        amended = Layout::with_settings(&layout.root, &new)
            .map_err(|error| refusal(format!("the other sources cannot be added: {error}")))?;
        Ok(Some(new))
    });
    Ok(amended)
}
