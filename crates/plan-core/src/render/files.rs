//! A plan's files as a tree of folders.

use std::collections::HashMap;

use super::Article;
use super::html::escape;
use crate::model::{Badge, PlannedFile};

/// Below this many folders, the rest of a path stays in one piece. It bounds the recursion.
const MAX_DEPTH: usize = 8;

/// A file, and what is left of its path below the folder being drawn.
type Entry<'a> = (&'a str, &'a PlannedFile);

impl Article<'_> {
    pub(super) fn file_tree(&mut self, files: &[PlannedFile]) {
        let entries = files.iter().map(|file| (file.path.trim_start_matches("./"), file));
        self.out.push_str("<div class=\"pg-files\">\n");
        self.folder(entries.collect(), 0);
        self.out.push_str("</div>\n");
    }

    /// Entries keep the plan's order, except that those of one folder are drawn together.
    fn folder(&mut self, entries: Vec<Entry>, depth: usize) {
        let mut groups = Vec::<Vec<Entry>>::new();
        let mut places = HashMap::new();
        for entry in entries {
            let folder = first_folder(entry.0).filter(|_| depth < MAX_DEPTH);
            let place =
                folder.map_or(groups.len(), |name| *places.entry(name).or_insert(groups.len()));
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(entry);
        }
        self.out.push_str("<ul>\n");
        for group in groups {
            self.out.push_str("<li>");
            if let [(rest, file)] = group[..] {
                self.file_row(rest, Some(file));
            } else {
                let name = shared_folders(&group);
                let below = group.iter().map(|(rest, file)| (&rest[name.len()..], *file));
                let (mut own, mut below): (Vec<_>, Vec<_>) =
                    below.partition(|(rest, _)| rest.is_empty());
                below.extend(own.drain(own.len().min(1)..).map(|(_, file)| ("./", file)));
                self.file_row(name, own.first().map(|(_, file)| *file));
                self.folder(below, depth + 1);
            }
            self.out.push_str("</li>\n");
        }
        self.out.push_str("</ul>\n");
    }

    fn file_row(&mut self, name: &str, file: Option<&PlannedFile>) {
        self.out.push_str("<div class=\"pg-file\">");
        let criteria = &self.entity.criteria;
        if let Some(file) = file {
            let index =
                criteria.partition_point(|criterion| criterion.mark.start < file.span.start);
            if criteria.get(index).is_some_and(|criterion| criterion.mark.start < file.name.start) {
                self.out.push_str(&self.checkbox(index));
            }
        }
        let (folders, leaf) = name.split_at(name.rfind('/').map_or(0, |at| at + 1));
        let folders = escape(folders);
        let leaf = escape(leaf);
        self.out.push_str(&format!(
            "<span class=\"pg-name\"><span class=\"pg-muted\">{folders}</span>{leaf}</span>"
        ));
        if let Some(badge) = file.and_then(|file| file.badge) {
            let tone = match badge {
                Badge::New => " pg-good",
                Badge::Modified => " pg-busy",
                Badge::Deleted => " pg-bad",
                Badge::Generated => "",
            };
            self.out
                .push_str(&format!(" <span class=\"pg-badge{tone}\">{}</span>", badge.as_str()));
        }
        if let Some(file) = file.filter(|file| !file.note.is_empty()) {
            self.out.push_str(" <div class=\"pg-note\">");
            self.item_part(file.note.clone());
            self.out.push_str("</div>");
        }
        self.out.push_str("</div>\n");
    }
}

/// With its slash.
fn first_folder(path: &str) -> Option<&str> {
    path.find('/').map(|at| &path[..=at])
}

/// The folders that all of `group` lie in, as far as the first one that is itself listed.
fn shared_folders<'a>(group: &[Entry<'a>]) -> &'a str {
    let first = group[0].0;
    let shared =
        |(rest, _): &Entry| first.bytes().zip(rest.bytes()).take_while(|(a, b)| a == b).count();
    let length = group.iter().map(shared).min().unwrap_or(0);
    &first
        [..first.as_bytes()[..length].iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1)]
}
