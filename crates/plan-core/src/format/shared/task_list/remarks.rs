//! What reading a feature has found fault with. It is kept with the feature until `validate` asks.

use std::sync::Arc;

use crate::format::Checked;
use crate::model::{Entity, Finding};
use crate::text::{Source, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum RemarkKind {
    NoTasks,
    UnnumberedBoxes,
    UncheckedCitations,
    RepeatedRequirement,
    BadWaves,
    OpenSubtask,
}

#[derive(Debug, Clone)]
pub(in crate::format) struct Remark {
    kind: RemarkKind,
    span: Span,
    /// It continues a sentence that starts with the feature's id.
    says: String,
    hint: String,
}

/// The remarks on a feature, each with its file.
#[derive(Default)]
pub(super) struct Remarks(pub Vec<(Arc<Source>, Remark)>);

impl RemarkKind {
    pub(in crate::format) fn at(self, span: Span, says: String, hint: String) -> Remark {
        Remark { kind: self, span, says, hint }
    }

    /// The findings of the check for this kind.
    pub(in crate::format) fn findings(self, checked: &Checked) -> Vec<Finding> {
        let mut findings = Vec::new();
        for feature in &checked.entities {
            for (source, remark) in of(feature).iter().filter(|(_, remark)| remark.kind == self) {
                let found = Finding::new(feature, remark.span.clone(), &remark.says, &remark.hint);
                findings.push(Finding { source: source.clone(), ..found });
            }
        }
        findings
    }
}

fn of(feature: &Entity) -> &[(Arc<Source>, Remark)] {
    let remarks = feature.format_data.as_ref().and_then(|data| data.get::<Remarks>());
    remarks.map_or(&[], |remarks| &remarks.0)
}
