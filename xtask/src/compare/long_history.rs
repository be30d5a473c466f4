//! A made-up project with a long history, as input for `git fast-import`.
//!
//! It has the proportions of refrakt's: for every five commits one work item and one merge, and
//! about seven changed files in a commit. Its plan and its code grow with it.

/// A branch has this many commits, and its merge is one more.
const BRANCH: usize = 4;
const FILES_IN_A_COMMIT: usize = 7;
const ITEMS_OF_A_SPEC: usize = 5;

/// The commands that make about this many commits on `main`.
pub(super) fn commands(commits: usize) -> String {
    let mut history = History::default();
    for item in 1..=commits / (BRANCH + 1) {
        history.work_on(item);
    }
    history.commands
}

#[derive(Default)]
struct History {
    commands: String,
    commits: usize,
    /// The mark of the last commit on `main`.
    main: Option<usize>,
    /// The folder of each file of code.
    folders: Vec<&'static str>,
}

impl History {
    /// Plans an item on `main`, does it on a branch, and merges that.
    fn work_on(&mut self, item: usize) {
        let spec = (item - 1) / ITEMS_OF_A_SPEC + 1;
        self.folders.extend(["src"; 3]);
        let mut planning = self.item(item, spec, "ready");
        if item % ITEMS_OF_A_SPEC == 1 {
            planning += &spec_file(spec, 100);
        } else if item.is_multiple_of(50) {
            planning += &spec_file(spec - 1, 500);
        }
        self.main = Some(self.commit("main", "Plan more", &planning, self.main, None));

        let mut tip = self.main;
        let mut all = String::new();
        for step in 1..BRANCH {
            let mut changes = self.code(self.folders.len() - step, item);
            for other in 1..FILES_IN_A_COMMIT {
                changes +=
                    &self.code((self.commits * 7919 + other * 613) % self.folders.len(), item);
            }
            if step == BRANCH - 1 && item.is_multiple_of(10) {
                // Every tenth item stays open, and the file that it names moves.
                let file = self.folders.len() - 1;
                changes += &format!("D {}\n", self.path(file));
                self.folders[file] = "lib";
                changes += &self.code(file, item);
            } else if step == BRANCH - 1 {
                changes += &self.item(item, spec, "done");
            }
            tip =
                Some(self.commit("topic", &format!("Work on WORK-{item:03}"), &changes, tip, None));
            all += &changes;
        }
        let subject = format!("Merge pull request #{item} from example/topic");
        self.main = Some(self.commit("main", &subject, &all, self.main, tip));
    }

    /// Gives the mark of the new commit.
    fn commit(
        &mut self,
        branch: &str,
        subject: &str,
        changes: &str,
        parent: Option<usize>,
        merged: Option<usize>,
    ) -> usize {
        self.commits += 1;
        let mark = self.commits;
        let time = 1_600_000_000 + 600 * mark;
        self.commands += &format!("commit refs/heads/{branch}\nmark :{mark}\n");
        self.commands +=
            &format!("committer Test <test@example.com> {time} +0000\n{}", data(subject));
        self.commands.extend(parent.map(|parent| format!("from :{parent}\n")));
        self.commands.extend(merged.map(|merged| format!("merge :{merged}\n")));
        self.commands += changes;
        mark
    }

    fn path(&self, file: usize) -> String {
        format!("{}/part{}/file{file}.rs", self.folders[file], file / 30)
    }

    fn code(&self, file: usize, item: usize) -> String {
        let lines: String =
            (0..60).map(|line| format!("let value_{file}_{line} = {line};\n")).collect();
        write(&self.path(file), &format!("// For WORK-{item:03}, step {}.\n{lines}", self.commits))
    }

    fn item(&self, item: usize, spec: usize, status: &str) -> String {
        let requirement = item % ITEMS_OF_A_SPEC + 1;
        let mark = if status == "done" { 'x' } else { ' ' };
        let text = format!(
            "{{% work id=\"WORK-{item:03}\" status=\"{status}\" source=\"SPEC-{spec:03}\" \
             covers=\"SPEC-{spec:03}#R{requirement}\" %}}\n\n# Item {item}\n\n{}\n\n\
             ## Acceptance Criteria\n\n- [{mark}] Create `{}`\n\n{{% /work %}}\n",
            prose(item),
            self.path(self.folders.len() - 1),
        );
        write(&format!("plan/work/WORK-{item:03}-item.md"), &text)
    }
}

fn spec_file(spec: usize, rows: usize) -> String {
    let requirement =
        |number| format!("- **R{number}:** Table {number} has at most {} rows.\n", rows * number);
    let requirements: String = (1..=ITEMS_OF_A_SPEC).map(requirement).collect();
    let text = format!(
        "{{% spec id=\"SPEC-{spec:03}\" status=\"accepted\" %}}\n\n# Spec {spec}\n\n{}\n\n\
         {requirements}\n{{% /spec %}}\n",
        prose(spec)
    );
    write(&format!("plan/specs/SPEC-{spec:03}-spec.md"), &text)
}

fn prose(number: usize) -> String {
    format!("Part {number} keeps each row with its date, so that a reader can find it again.\n")
        .repeat(30)
}

fn write(path: &str, text: &str) -> String {
    format!("M 100644 inline {path}\n{}", data(text))
}

fn data(text: &str) -> String {
    format!("data {}\n{text}\n", text.len())
}
