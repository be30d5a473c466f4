//! What takes all the files of a feature to know: its status, and what its tasks' citations lead to.

use std::collections::HashMap;
use std::sync::Arc;

use super::remarks::{Remark, RemarkKind, Remarks};
use super::{Defined, Features, TASKS_FILE, Verdict, folder, read, superseded, types};
use crate::format::{Document, Linked};
use crate::model::{Entity, Excerpt, FormatData, Reference};
use crate::schema::{Relation, Stage};
use crate::text::path;
use crate::text::words::count;

/// How many criteria come with a story that is cited as a whole.
const MOST_CRITERIA: usize = 30;

pub(super) fn features(features: &Features, files: &[&Document], linked: &mut Linked) {
    let mut by_folder: HashMap<String, usize> = HashMap::new();
    let mut groups = Vec::new();
    for file in files {
        if let Some(id) = features.feature_of(file.path()) {
            by_folder.entry(path::parent(file.path()).to_owned()).or_insert_with(|| {
                groups.push((id, Vec::new()));
                groups.len() - 1
            });
        }
    }
    for &file in files {
        let mut above = path::parent(file.path());
        while !above.is_empty() && !by_folder.contains_key(above) {
            above = path::parent(above);
        }
        if let Some(&index) = by_folder.get(above) {
            groups[index].1.push(file);
        }
    }
    for (id, files) in groups {
        feature(features, id, &files, linked);
    }
}

fn feature(features: &Features, id: &str, files: &[&Document], linked: &mut Linked) {
    let layout = features.layout();
    let called = |name: &str| {
        let mut own = files.iter().filter(|file| features.feature_of(file.path()) == Some(id));
        own.find(|file| folder::is_called(file.path(), &[name])).copied()
    };
    let specs = || layout.spec_files.iter().filter_map(|name| called(name));
    let spec = specs().find(|file| !file.parsed.requirements.is_empty()).or_else(|| specs().next());
    let list = called(TASKS_FILE);
    let Some(home) = spec.or_else(|| called(layout.design_file)).or(list) else { return };
    let mut feature = match spec.and_then(|file| file.entities().first()) {
        Some(read) => Entity::clone(read),
        None => read::bare_feature(features, &home.source, id),
    };
    if feature.title.is_none() {
        feature.title = list.and_then(|file| read::title_of_list(file.text()));
    }
    let own_folder = path::parent(home.path());
    for file in files.iter().filter(|file| spec.is_none_or(|spec| spec.path() != file.path())) {
        let name = path::relative(file.path(), own_folder).unwrap_or_default();
        feature.attachments.push(Excerpt::whole(name, &file.source));
    }

    let mut remarks = Remarks::default();
    for file in spec.into_iter().chain(list) {
        let own = file.parsed.format_data.as_ref().and_then(|data| data.get::<Vec<Remark>>());
        remarks.0.extend(own.into_iter().flatten().map(|one| (file.source.clone(), one.clone())));
    }
    let requirements = spec.map_or(&[][..], |file| &file.parsed.requirements);
    let mut tasks = list.map(Document::entities).unwrap_or_default().to_vec();
    let unchecked = settle_citations(features, id, &mut tasks, requirements);
    if let Some(first) = unchecked.first() {
        let says = format!(
            "has {} that cannot be checked against its spec, such as {}",
            count(unchecked.len(), "citation", "citations"),
            path::file_name(&first.target)
        );
        let hint =
            format!("write them in {} as {}", layout.spec_files[0], layout.sample_requirement);
        let remark = RemarkKind::UncheckedCitations.at(first.span.clone(), says, hint);
        remarks.0.push((first.source.clone(), remark));
    }
    feature.derived_status = Some(status(&tasks));
    if feature.is_shelved && !feature.is_achieved() {
        feature.fixed_stage = Some(Stage::Retired);
    }
    feature.format_data = Some(FormatData::new(remarks));

    linked.entities.push(Arc::new(feature));
    linked.entities.extend(tasks);
    linked.requirements.extend_from_slice(requirements);
}

/// No tool keeps a spec's own status line up to date, so the required tasks decide.
fn status(tasks: &[Arc<Entity>]) -> &'static str {
    let is_given_up =
        |task: &Entity| matches!(task.status(), superseded::STATUS | types::CANCELLED);
    let counted = || tasks.iter().filter(|task| !is_given_up(task));
    if tasks.is_empty() {
        types::DRAFT
    } else if counted().all(|task| task.status() == types::READY) {
        types::READY
    } else if counted().all(|task| task.is_achieved() || task.is_optional) {
        types::DONE
    } else {
        types::IN_PROGRESS
    }
}

/// Leads each citation to the requirement that it means. Those that cannot be checked are taken out
/// and returned. One that is plainly missing stays, and is a broken reference.
fn settle_citations(
    features: &Features,
    feature: &str,
    tasks: &mut [Arc<Entity>],
    requirements: &[Arc<Entity>],
) -> Vec<Reference> {
    let name_of = |id: &'_ str| id.get(feature.len() + 1..).unwrap_or_default().to_owned();
    let mut defined = Defined::default();
    // The index of the first criterion of each story that has some.
    let mut first_criterion: HashMap<String, usize> = HashMap::new();
    for (index, requirement) in requirements.iter().enumerate() {
        defined.add(&name_of(&requirement.id));
        if let Some(story) = requirement.owner().filter(|owner| *owner != feature) {
            first_criterion.entry(story.to_owned()).or_insert(index);
        }
    }
    let is_settled = |r: &Reference| {
        r.relation != Relation::Covers
            || defined.has(&name_of(&r.target)) && !first_criterion.contains_key(&r.target)
    };

    let mut in_list = Defined::default();
    if let Some(task) = tasks.iter().find(|task| !task.references.iter().all(is_settled)) {
        for story in features.tool.stories_in_list(&task.source.text) {
            in_list.add(&story);
        }
    }

    let mut unchecked = Vec::new();
    for task in tasks.iter_mut().filter(|task| !task.references.iter().all(is_settled)) {
        let references = &mut Arc::make_mut(task).references;
        for mut reference in std::mem::take(references) {
            let name = name_of(&reference.target);
            if reference.relation == Relation::Covers && !defined.has(&name) {
                match features.tool.judge(&name, &defined) {
                    Verdict::Means(other) => reference.target = format!("{feature}/{other}"),
                    _ if reference.span.is_empty() => continue,
                    Verdict::Missing if !in_list.has(&name) => {}
                    Verdict::Missing | Verdict::Unknown => {
                        unchecked.push(reference);
                        continue;
                    }
                }
            }
            references.push(reference.clone());
            // A story that is cited as a whole stands for its criteria.
            if let Some(&first) = first_criterion.get(&reference.target) {
                let later = requirements[first..].iter().take(MOST_CRITERIA);
                for criterion in later.filter(|one| one.owner() == Some(&reference.target)) {
                    references
                        .push(Reference { target: criterion.id.clone(), ..reference.clone() });
                }
            }
        }
    }
    unchecked
}
