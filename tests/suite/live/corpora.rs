//! The operations for editors on real plans of every format.

use std::collections::BTreeMap;

use plan_store::Project;
use plan_store::ops::{ColumnUnit, CompleteInput, LocateInput, OutlineInput, ValidateInput};
use plan_tests::corpus;

/// How many files of each plan are tried, spread over all of them.
const FILES: usize = 25;

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn one_file_has_its_share_of_the_issues_and_all_that_it_outlines_can_be_located() {
    let mut located = 0;
    for entry in std::fs::read_dir(corpus("")).unwrap() {
        let root = entry.unwrap().path();
        if !root.is_dir() {
            continue;
        }
        let project = Project::at_root(&root).unwrap();
        let plan = project.load().unwrap();
        let mut input = ValidateInput::default();
        input.column_unit = ColumnUnit::Utf16;
        let mut by_path: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut by_rule = BTreeMap::new();
        for issue in plan.validate(&input).unwrap().issues {
            by_rule.insert(issue.rule.clone(), issue.path.clone());
            by_path.entry(issue.path.clone()).or_default().push(issue);
        }
        let spread = plan.documents().step_by(plan.documents().count().div_ceil(FILES));
        for path in spread.map(|file| file.path()).chain(by_rule.values().map(String::as_str)) {
            input.path = Some(path.to_owned());
            let mut own = plan.validate(&input).unwrap().issues;
            own.iter_mut().for_each(|issue| issue.fixes.clear());
            assert_eq!(own, by_path.get(path).cloned().unwrap_or_default(), "{path}");

            let outline = plan.outline(&OutlineInput::new(path)).unwrap();
            for entity in &outline.entities {
                let (whole, name) = (entity.range, entity.name_range);
                assert!(whole.start <= name.start && name.end <= whole.end, "{entity:?}");
            }
            for reference in outline.references.iter().take(10) {
                let (start, end) = (reference.name_range.start, reference.name_range.end);
                let found = plan.locate(&LocateInput::new(path, start.line, start.column)).unwrap();
                assert_eq!(found.reference.as_ref(), Some(reference));
                plan.complete(&CompleteInput::new(path, end.line, end.column)).unwrap();
                located += 1;
            }
            for criterion in outline.criteria.iter().take(5) {
                let start = criterion.range.start;
                let found = plan.locate(&LocateInput::new(path, start.line, start.column)).unwrap();
                assert_eq!(found.criterion.as_ref(), Some(criterion));
            }
        }
    }
    assert!(located > 200, "{located}");
}
