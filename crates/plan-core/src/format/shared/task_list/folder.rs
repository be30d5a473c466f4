//! Which feature a file belongs to, by its path.

use super::{Features, TASKS_FILE};
use crate::text::path;

/// The folders in a feature whose files are no features of their own, whatever they are called.
const SUPPORTING: [&str; 2] = ["checklists", "contracts"];

impl Features {
    /// The id of the feature that the file at `file` is the spec, the design or the task list of.
    ///
    /// That is the path of its folder from the source's own, since people sort features into groups.
    pub(super) fn feature_of<'a>(&self, file: &'a str) -> Option<&'a str> {
        let layout = self.layout();
        if !is_called(file, layout.spec_files)
            && !is_called(file, &[layout.design_file, TASKS_FILE])
        {
            return None;
        }
        let (folder, _) = file.rsplit_once('/')?;
        let is_inside = path::relative(file, &self.dir).is_some();
        // In an old commit the features may lie elsewhere.
        let feature =
            if is_inside { path::relative(folder, &self.dir)? } else { path::file_name(folder) };
        (!feature.split('/').skip(1).any(|name| SUPPORTING.contains(&name))).then_some(feature)
    }
}

/// Whether a feature lies in a group such as `archive/` or `_archived/`.
pub(super) fn is_archived(feature: &str) -> bool {
    feature.rsplit('/').skip(1).any(|group| {
        let name = group.trim_start_matches(['_', '.']).trim_end_matches(['d', 's']);
        name.eq_ignore_ascii_case("archive")
    })
}

pub(super) fn is_called(file: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(path::file_name(file)))
}

/// The path of the file `name` in the folder of `file`.
pub(super) fn beside(file: &str, name: &str) -> String {
    path::join(path::parent(file), name)
}
