//! The file, and the place in it, that an editor asks about.

use std::sync::Arc;

use crate::graph::{Need, Workspace};
use crate::text::{ColumnUnit, Source, TextPosition, path, position};
use crate::{Error, Result};

pub(super) struct Cursor {
    pub source: Arc<Source>,
    pub at: usize,
}

impl Cursor {
    /// Asks the host for the file, unless it is one of the plan's.
    pub(super) fn needs(plan: &Workspace, given: &str) -> Vec<Need> {
        let is_known = path::normalize(given).is_ok_and(|path| plan.document(&path).is_some());
        Vec::from_iter(Need::content(given).filter(|_| !is_known))
    }

    pub(super) fn new(
        plan: &Workspace,
        path: &str,
        position: TextPosition,
        unit: ColumnUnit,
    ) -> Result<Self> {
        if position.line == 0 || position.column == 0 {
            return Err(Error::invalid("lines and columns count from 1"));
        }
        let source = plan.source(path)?;
        match position::offset(&source.text, position, unit) {
            Some(at) => Ok(Self { source, at }),
            None => Err(Error::invalid(format!("{} has no line {}", source.path, position.line))),
        }
    }
}
