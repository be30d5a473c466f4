//! What `create` asks of a format whose tasks are items of a list, and have no file of their own.

use super::{Document, NewEntity};
use crate::model::Entity;
use crate::text::Splice;
use crate::{Error, Result};

/// A new task goes into the list of its parent, which also numbers it.
pub(crate) trait Lists {
    /// The id of the parent for a task that names none, if the tool records what is being worked on.
    fn usual_parent(&self) -> Option<&str>;

    /// The path of the list that holds the children of `parent`. It may not be there yet.
    fn file_under(&self, parent: &Entity) -> String;

    /// The id for the next child of `parent` in that file. `taken` has every id that is or was in use.
    fn next_id(&self, file: &str, parent: &str, taken: &[&str]) -> Result<String>;

    /// The change that adds `new` to the list. A file that is not there yet is given as an empty one.
    fn addition(&self, document: &Document, parent: &str, new: &NewEntity) -> Result<Splice>;

    /// The change that adds a line of detail below a task.
    fn detail(&self, task: &Entity, words: &str) -> Splice;

    /// The refusal to create anything but a task.
    fn no_new_file(&self) -> Error;
}
