//! A change set as a unified diff, which is what a dry run shows.

use super::Change;
use crate::graph::Workspace;
use crate::text::{Encoding, Span, diff};

/// How many unchanged lines stand before and after each change.
const CONTEXT: usize = 3;

/// The diff that `git apply` takes in the project root. A file in UTF-16 is shown as its text, which
/// git cannot apply.
pub(crate) fn unified_diff(before: &Workspace, changes: &[Change]) -> String {
    let mut diff = String::new();
    // Only git's own header can name an empty file, and it would claim the lines after it.
    let mut empty_files = String::new();
    for change in changes {
        let path = change.path();
        let old = before.document(path).map(|document| {
            let mark = if document.source.encoding == Encoding::Utf8 { "" } else { "\u{FEFF}" };
            [mark, document.text()].concat()
        });
        let new = change.text();
        let hunks = hunks(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default());
        if !hunks.is_empty() {
            diff += &header("---", old.map(|_| name("a", path)));
            diff += &header("+++", new.map(|_| name("b", path)));
            diff += &hunks;
        } else if old.is_some() != new.is_some() {
            let how = if new.is_some() { "new" } else { "deleted" };
            let names = [name("a", path), name("b", path)].join(" ");
            empty_files += &format!("diff --git {names}\n{how} file mode 100644\n");
        }
    }
    diff + &empty_files
}

fn name(side: &str, path: &str) -> String {
    if !path.contains(['"', '\\', '\t', '\n', '\r']) {
        return format!("{side}/{path}");
    }
    let path = path.replace('\\', "\\\\").replace('"', "\\\"");
    let path = path.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r");
    format!("\"{side}/{path}\"")
}

fn header(sign: &str, name: Option<String>) -> String {
    let name = name.as_deref().unwrap_or("/dev/null");
    // A tab shows where a name with spaces ends.
    format!("{sign} {name}{}\n", if name.contains(' ') { "\t" } else { "" })
}

fn hunks(old: &str, new: &str) -> String {
    let old: Vec<_> = old.split_inclusive('\n').collect();
    let new: Vec<_> = new.split_inclusive('\n').collect();
    let changes = diff::changes(&old, &new);
    let mut text = String::new();
    for near in changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
        let first = &near[0];
        let last = &near[near.len() - 1];
        let above = first.old.start.min(CONTEXT);
        let below = (old.len() - last.old.end).min(CONTEXT);
        let old_lines = first.old.start - above..last.old.end + below;
        let new_lines = first.new.start - above..last.new.end + below;
        text += &format!("@@ -{} +{} @@\n", range(&old_lines), range(&new_lines));
        let mut shown = old_lines.start;
        for change in near {
            push_lines(&mut text, ' ', &old[shown..change.old.start]);
            push_lines(&mut text, '-', &old[change.old.clone()]);
            push_lines(&mut text, '+', &new[change.new.clone()]);
            shown = change.old.end;
        }
        push_lines(&mut text, ' ', &old[shown..old_lines.end]);
    }
    text
}

/// An empty range is named by the line before it.
fn range(lines: &Span) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn push_lines(text: &mut String, sign: char, lines: &[&str]) {
    for line in lines {
        text.push(sign);
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_changed_and_removed_files_are_shown() {
        let files = [("plan/a b.md", "a\nb"), ("plan/c.md", "c\r\n"), ("plan/e.md", "")];
        let plan = Workspace::from_files(files).unwrap();
        let change = |path: &str, text: Option<&str>| {
            Change::new(path.to_owned(), None, text.map(str::to_owned))
        };
        let changes = [
            change("plan/e.md", None),
            change("plan/a b.md", Some("a\nB\n")),
            change("plan/c.md", None),
            change("plan/d.md", Some("d\n")),
        ];
        assert_eq!(
            unified_diff(&plan, &changes),
            "--- a/plan/a b.md\t\n+++ b/plan/a b.md\t\n@@ -1,2 +1,2 @@\n a\n-b\n\
             \\ No newline at end of file\n+B\n\
             --- a/plan/c.md\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-c\r\n\
             --- /dev/null\n+++ b/plan/d.md\n@@ -0,0 +1,1 @@\n+d\n\
             diff --git a/plan/e.md b/plan/e.md\ndeleted file mode 100644\n"
        );
    }
}
