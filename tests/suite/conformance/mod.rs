//! The cases in `tests/conformance`, through the surfaces that need only Rust.

mod cli;
mod mcp;

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::Result;
use plan_core::Workspace;
use plan_store::Project;
use plan_tests::conformance::{
    Call, EPOCH, TODAY, cases, folder_to_open, in_memory, left_out, on_disk, reply,
};
use serde_json::json;

/// With this, a surface that lacks an operation fails a case unless `left-out.json` lists it.
#[test]
fn every_operation_has_a_case_that_runs_on_each_surface_that_has_it() -> Result<()> {
    let operations: BTreeSet<_> = plan_store::signatures().map(|it| it.name()).collect();
    let cases = cases()?;
    let mut surfaces = left_out()?;
    surfaces.entry("rust".into()).or_default();
    for (surface, left_out) in &surfaces {
        let runs = cases
            .iter()
            .filter(|case| case.calls.iter().all(|call| !left_out.contains_key(&call.op)));
        let succeeds = runs.flat_map(|case| &case.calls).filter(|call| call.error.is_none());
        let covered: BTreeSet<_> = succeeds.map(|call| call.op.as_str()).collect();
        for &op in &operations {
            let is_known = covered.contains(op) || left_out.contains_key(op);
            assert!(
                is_known,
                "no case runs `{op}` through {surface}; see tests/conformance/README.md"
            );
        }
        for (op, reason) in left_out {
            assert!(
                operations.contains(op.split('.').next().unwrap_or_default()),
                "{surface} leaves out `{op}`, which does not exist"
            );
            assert!(!reason.is_empty(), "{surface} leaves out `{op}` without a reason");
        }
    }

    let in_memory: Vec<_> =
        cases.iter().filter(|case| !case.needs_disk()).flat_map(|case| &case.calls).collect();
    for op in plan_core::signatures().map(|op| op.name()) {
        let is_covered = in_memory.iter().any(|call| call.op == op && call.error.is_none());
        assert!(is_covered, "every case for `{op}` needs a folder, so none runs through wasm");
    }
    Ok(())
}

#[test]
fn through_rust_in_memory() -> Result<()> {
    in_memory("rust", |files| {
        let mut plan = Workspace::from_files(files.clone())?;
        plan.set_today(TODAY)?;
        Ok(move |call: &Call| reply(plan.call(&call.op, &json!(call.input).to_string())))
    })
}

#[test]
fn through_rust_on_disk() -> Result<()> {
    // The store takes the date from the environment, which only a new process can safely set.
    if std::env::var("SOURCE_DATE_EPOCH").as_deref() != Ok(EPOCH) {
        let mut again = plan_tests::target_program(&std::env::current_exe()?);
        again
            .args(["--exact", "conformance::through_rust_on_disk"])
            .env("SOURCE_DATE_EPOCH", EPOCH);
        let report = String::from_utf8(again.output()?.stdout)?;
        assert!(report.contains("ok. 1 passed"), "{report}");
        for line in report.lines().filter(|line| line.contains("left out")) {
            writeln!(std::io::stdout(), "{line}")?;
        }
        return Ok(());
    }
    on_disk("rust", |root| {
        let project = Project::open(root.join(folder_to_open(root)))?;
        Ok(move |call: &Call| reply(project.call(&call.op, &json!(call.input).to_string())))
    })
}
