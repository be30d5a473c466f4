//! The changes that an edit can ask of any format.

use std::collections::BTreeMap;

use super::Content;
use crate::schema::{Relation, SectionRole};
use crate::text::Splice;

/// One change to one entity. A format says how to write it, and the editor checks how it reads back.
#[derive(Debug)]
pub(crate) enum Intent<'a> {
    /// Sets a field, given by its name in the file, or removes it for `None`.
    SetField {
        name: &'a str,
        value: Option<&'a str>,
    },
    /// Ticks or clears criteria or steps, given by index.
    Tick {
        boxes: Boxes,
        marks: &'a BTreeMap<usize, bool>,
    },
    /// Adds text to the last section with this role, or starts that section.
    Append {
        role: SectionRole,
        text: &'a str,
    },
    /// Declares in the prose that the entity waits for `id`.
    AddBlocker {
        id: &'a str,
    },
    /// Makes each tag by which it waits for `old` name `new`. The words around it stay.
    ReplaceBlocker {
        old: &'a str,
        new: &'a str,
    },
    /// Removes every such dependency on `id` from the prose.
    RemoveDependency {
        relation: Relation,
        id: &'a str,
    },
    /// Gives the section at `index` the usual heading of its role.
    RetitleSection {
        index: usize,
        role: SectionRole,
    },
    RemoveSection {
        index: usize,
    },
    /// Changes text that means nothing to the graph.
    Reword(Splice),
    /// Changes its title, its prose or one of its parts.
    Content(Content<'a>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Boxes {
    Criteria,
    Steps,
}
