//! Keeps our environment and the user's settings from changing what git answers.

use std::env;
use std::process::Command;

use super::Checkout;
use crate::layout;

/// These point git at another repository, or change how it reads paths and history.
const IGNORED: &[&str] = &[
    "GIT_CEILING_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIFF_OPTS",
    "GIT_DIR",
    "GIT_EXTERNAL_DIFF",
    "GIT_FLUSH",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_PREFIX",
    "GIT_REDIRECT_STDOUT",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// The settings that change what our commands print, each with the value that we rely on.
const SETTINGS: &[&str] = &[
    "color.diff=never",
    "color.grep=never",
    "core.quotePath=false",
    "diff.algorithm=myers",
    // Git for Windows may look for a setting's `/dev/null` in the folder that it is installed in.
    if cfg!(windows) { "diff.orderFile=NUL" } else { "diff.orderFile=/dev/null" },
    "diff.relative=false",
    "diff.renames=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "submodule.recurse=false",
];

pub(super) fn isolate(command: &mut Command, checkout: &Checkout) {
    keep_only_trust(command);
    isolate_but_for_settings(command, checkout);
}

/// Leaves the settings in the environment, where a hosted agent often has its credentials.
pub(super) fn isolate_but_for_settings(command: &mut Command, checkout: &Checkout) {
    for name in IGNORED {
        command.env_remove(name);
    }
    silence_traces(command);
    // A hook of `git commit -a` is given the index that is being committed, and a hook of a push
    // the objects that have arrived. Both count only if they belong to this repository.
    let place = |name| Some(layout::resolve(&checkout.top.join(env::var_os(name)?)));
    if place("GIT_INDEX_FILE").is_none_or(|index| index.parent() != Some(&checkout.own)) {
        command.env_remove("GIT_INDEX_FILE");
    }
    let objects = checkout.common.join("objects");
    if place("GIT_OBJECT_DIRECTORY").is_some_and(|place| !place.starts_with(objects)) {
        command.env_remove("GIT_OBJECT_DIRECTORY");
    }
    // Reading writes nothing, so git may not refresh the index along the way.
    command.args(["--no-optional-locks", "--literal-pathspecs"]);
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
}

/// Keeps traces and settings in our environment from spoiling the output of a git command.
/// Call it before giving the command its arguments.
pub fn shield_git(command: &mut Command) {
    silence_traces(command);
    keep_only_trust(command);
}

/// A trace can be sent to stdout, where it would be read as part of the answer.
fn silence_traces(command: &mut Command) {
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("GIT_TRACE") {
            command.env_remove(name);
        }
    }
    // These three can also be turned on by a setting.
    command.envs(["GIT_TRACE2", "GIT_TRACE2_EVENT", "GIT_TRACE2_PERF"].map(|name| (name, "0")));
}

/// Of the settings in the environment, passes on only those that let git open a repository of
/// another owner, as in a container. A malformed one among the others would make git fail.
fn keep_only_trust(command: &mut Command) {
    const TRUST: &str = "safe.directory";
    if !env::var("GIT_CONFIG_PARAMETERS").is_ok_and(|settings| settings.contains(TRUST)) {
        command.env_remove("GIT_CONFIG_PARAMETERS");
    }
    command.env_remove("GIT_CONFIG_COUNT");
    let count = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
    for index in 0..count.unwrap_or(0_usize) {
        let Ok(key) = env::var(format!("GIT_CONFIG_KEY_{index}")) else { break };
        if key.eq_ignore_ascii_case(TRUST)
            && let Ok(folder) = env::var(format!("GIT_CONFIG_VALUE_{index}"))
        {
            command.args(["-c", &format!("{TRUST}={folder}")]);
        }
    }
}
