//! Fetches and pushes the shared ref. It is always one commit with no parent and one file.

use std::fs;
use std::process::Output;

use plan_core::{Error, ErrorCode, Result, limits};

use super::state::State;
use super::{Remote, unreachable};
use crate::git::network;

const FILE: &str = "plangraph.json";
const MESSAGE: &str = "Claims and ids of plangraph";
const AUTHOR: [(&str, &str); 4] = [
    ("GIT_AUTHOR_NAME", "plangraph"),
    ("GIT_AUTHOR_EMAIL", "plangraph@invalid"),
    ("GIT_COMMITTER_NAME", "plangraph"),
    ("GIT_COMMITTER_EMAIL", "plangraph@invalid"),
];

/// The ref has no history, so there is nothing to negotiate. The rest keeps the user's refs as they are.
const FETCH: &str = "-c fetch.negotiationAlgorithm=noop -c fetch.writeCommitGraph=false fetch --quiet \
    --no-tags --no-prune --no-filter --no-write-fetch-head --no-recurse-submodules --refmap=";
const PUSH: &str = "-c push.negotiate=false push --porcelain --no-verify --no-follow-tags --no-signed \
    --no-force-if-includes --recurse-submodules=no";

/// The ref as a fetch found it.
#[derive(Default)]
pub(super) struct Fetched {
    /// `None` if the remote has no such ref.
    pub commit: Option<String>,
    pub state: State,
}

impl Remote {
    /// Git takes a name that it does not know for the path of a repository.
    pub(crate) fn check_name(&self) -> Result<()> {
        let key = format!("remote.{}.url", self.name);
        if self.online(&["config", "--get", &key], "")?.status.success() {
            return Ok(());
        }
        let message = format!("this clone has no remote called {}", self.name);
        Err(Error::new(ErrorCode::InvalidConfig, message)
            .with_hint(format!("add it with `git remote add {} URL`", self.name)))
    }

    pub(super) fn fetch(&self) -> Result<Fetched> {
        let copy = format!("refs/plangraph/fetched/{}", self.key);
        // A git that was killed may have left its lock. Only a contact writes this ref, and this is one.
        let _ = fs::remove_file(self.git.checkout.common.join(format!("{copy}.lock")));
        let refspec = format!("+{}:{copy}", self.reference);
        let mut args: Vec<_> = FETCH.split_whitespace().collect();
        args.extend([self.name.as_str(), &refspec]);
        let output = self.online(&args, "")?;
        if output.status.success() {
            return self.read(&copy);
        }
        let complaint = complaint(&output);
        if complaint.contains("couldn't find remote ref") {
            return Ok(Fetched::default());
        }
        Err(unreachable(format!("{} cannot be reached ({complaint})", self.name)))
    }

    /// Refuses any other commit than one of ours, since a push would replace it.
    fn read(&self, copy: &str) -> Result<Fetched> {
        let refuse = |why: &str| unreachable(format!("{} on {} {why}", self.reference, self.name));
        // A partial clone may have to fetch the file now.
        let names = format!("{copy}\n{copy}^{{tree}}\n{copy}:{FILE}\n");
        let output = self.online(&["cat-file", "--batch"], &names)?;
        let Some((commit, file)) = our_commit(&output.stdout) else {
            return Err(refuse("holds something other than claims")
                .with_hint("set `ref` under `[shared]` to one that nothing else uses"));
        };
        let state = if file.len() > limits::FILE_BYTES {
            Err(format!("is over the limit of {} MiB", limits::FILE_BYTES >> 20))
        } else {
            State::parse(file)
        };
        let state = state.map_err(|why| {
            refuse(&why).with_hint(format!(
                "use the version that the others do, or let the clones fill it anew after `git push {} :{}`",
                self.name, self.reference
            ))
        })?;
        Ok(Fetched { commit: Some(commit.to_owned()), state })
    }

    /// Stores `state` as a commit of this clone that no ref has.
    pub(super) fn commit(&self, state: &State) -> Result<String> {
        let git = &self.git;
        let blob = git.text_with(["hash-object", "-w", "--stdin"], &state.to_json())?;
        let tree = git.text_with(["mktree"], &format!("100644 blob {}\t{FILE}\n", blob.trim()))?;
        let mut command = git.command();
        command.envs(AUTHOR).args(["commit-tree", "--no-gpg-sign", tree.trim()]);
        Ok(git.answer(&mut command, MESSAGE)?.trim().to_owned())
    }

    /// Makes `commit` the ref, if that is still `expected`. After an error it may have arrived anyway.
    pub(super) fn push(&self, commit: &str, expected: Option<&str>) -> Result<()> {
        let no_mirror = format!("remote.{}.mirror=false", self.name);
        let lease =
            format!("--force-with-lease={}:{}", self.reference, expected.unwrap_or_default());
        let refspec = format!("{commit}:{}", self.reference);
        let mut args = vec!["-c", &no_mirror];
        args.extend(PUSH.split_whitespace());
        args.extend([lease.as_str(), &self.name, &refspec]);
        let output = self.online(&args, "")?;
        if output.status.success() {
            return Ok(());
        }
        let (name, reference) = (&self.name, &self.reference);
        Err(unreachable(format!(
            "{name} did not take a push to {reference} ({})",
            complaint(&output)
        ))
        .with_hint(
            "if the host takes only branches, or no forced push to this one, \
                 set `ref` under `[shared]` to a branch that is not protected",
        ))
    }

    fn online(&self, args: &[&str], input: &str) -> Result<Output> {
        self.git.run_online(args, input)?.ok_or_else(|| {
            unreachable(format!("{} did not answer within {:?}", self.name, network::timeout()))
        })
    }
}

/// The name of the commit and the content of its file, from what `cat-file` says of it, its tree and that file.
fn our_commit(mut batch: &[u8]) -> Option<(&str, &[u8])> {
    let mut next = |wanted: &str| {
        let end = batch.iter().position(|byte| *byte == b'\n')?;
        let header: Vec<_> = str::from_utf8(&batch[..end]).ok()?.split(' ').collect();
        let [name, kind, size] = header[..] else { return None };
        let (content, rest) = batch[end + 1..].split_at_checked(size.parse().ok()?)?;
        batch = rest.get(1..)?;
        (kind == wanted).then_some((name, content))
    };
    let (name, commit) = next("commit")?;
    let (_, tree) = next("tree")?;
    let (_, file) = next("blob")?;
    let has_parent = commit.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"parent "));
    let has_one_file = tree.len() == format!("100644 {FILE}\0").len() + name.len() / 2;
    (has_one_file && !has_parent).then_some((name, file))
}

/// The gist of what git said, on one line.
fn complaint(output: &Output) -> String {
    const LINES: usize = 2;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    // A push reports each refused ref as `!`, its names, and the reason.
    let reasons = stdout.lines().filter_map(|line| line.strip_prefix("!\t")?.rsplit('\t').next());
    let is_advice = |line: &&str| {
        ["hint:", "warning:", "Warning:", "error: failed to push"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    let lines = reasons.chain(stderr.lines().filter(|line| !is_advice(line)));
    let lines = lines.map(|line| line.trim().trim_start_matches("fatal: "));
    lines.filter(|line| !line.is_empty()).take(LINES).collect::<Vec<_>>().join(" ")
}
