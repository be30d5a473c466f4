//! The main job on a generated plan of 625 entities: `cargo bench -p plan-benches --bench plan`.

use std::fs;

use criterion::Criterion;
use plan_core::Workspace;
use plan_core::internal::{Edit, count_items};
use plan_core::ops::{ContextInput, RenderInput, UpdateInput, ValidateInput};
use plan_store::Project;

const ITEMS: usize = 500;

fn main() {
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    let files = plan_benches::plan(ITEMS);
    in_memory(&mut criterion, &files);
    outlines(&mut criterion, &files);
    on_disk(&mut criterion, &files);
    criterion.final_summary();
}

/// Ticks or clears all nine criteria of the last item, and sets its status to match.
fn toggle(done: bool) -> UpdateInput {
    let mut input = UpdateInput::new(format!("WORK-{ITEMS}"));
    let texts = if done { &mut input.check } else { &mut input.uncheck };
    texts.extend((1..=9).map(|index| format!("Criterion {index}")));
    input.set.status = Some(if done { "done" } else { "ready" }.to_owned());
    input
}

fn in_memory(criterion: &mut Criterion, files: &[(String, String)]) {
    let load =
        || Workspace::from_files(files.iter().map(|(path, text)| (path, text.as_str()))).unwrap();
    let (mut plan, validate) = (load(), ValidateInput::default());
    assert_eq!(plan.validate(&validate).unwrap().counts.errors, 0);
    let (context, update) = (ContextInput::new("WORK-400"), toggle(true));
    criterion.bench_function("memory/load", |b| b.iter(load));
    criterion.bench_function("memory/validate", |b| b.iter(|| plan.validate(&validate).unwrap()));
    criterion.bench_function("memory/context", |b| b.iter(|| plan.context(&context).unwrap()));
    criterion.bench_function("memory/update", |b| b.iter(|| update.run(&plan).unwrap()));
    let render = RenderInput::new("WORK-400");
    criterion.bench_function("memory/render", |b| b.iter(|| plan.render(&render).unwrap()));
    let (path, text) = &files[files.len() - 1];
    criterion.bench_function("memory/replace one file and validate", |b| {
        b.iter(|| {
            plan.set_file(path, text.as_str()).and_then(|()| plan.validate(&validate)).unwrap()
        });
    });
}

/// The skimmer is worth its code only while it is much faster than the parser that it stands in for.
fn outlines(criterion: &mut Criterion, files: &[(String, String)]) {
    let count = |skims| files.iter().map(|(_, text)| count_items(text, skims)).sum::<usize>();
    assert_eq!(count(true), count(false));
    criterion.bench_function("outline/skimmer", |b| b.iter(|| count(true)));
    criterion.bench_function("outline/parser", |b| b.iter(|| count(false)));
}

fn on_disk(criterion: &mut Criterion, files: &[(String, String)]) {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let open = || Project::open(root.path()).unwrap();
    let (project, mut done) = (open(), false);
    criterion.bench_function("disk/load", |b| b.iter(|| open().load().unwrap()));
    criterion.bench_function("disk/load again", |b| b.iter(|| project.load().unwrap()));
    criterion.bench_function("disk/update", |b| {
        b.iter(|| {
            done = !done;
            project.update(&toggle(done)).unwrap()
        });
    });
}
