//! The check behind the Claude Code plugin's hook: researchers and reviewers may run only commands
//! that read.
//!
//! Everything is refused unless it is listed, options included where a program has one that
//! writes or runs something. Claude Code swaps `find` and `grep` for variants with more such
//! options, so listing the bad ones would not do.

use serde::Deserialize;

const AGENT_PREFIXES: &[&str] = &["plan-researcher-", "plan-reviewer-"];
const PLAIN_READERS: &[&str] = &["cat", "head", "ls", "pwd", "stat", "tail", "wc"];
const FIND_OPTIONS: &[&str] = &[
    "-a",
    "-and",
    "-empty",
    "-iname",
    "-ipath",
    "-maxdepth",
    "-mindepth",
    "-name",
    "-not",
    "-o",
    "-or",
    "-path",
    "-print",
    "-prune",
    "-regex",
    "-size",
    "-type",
];
const GREP_LETTERS: &str = "ABCEFHILPRcefhilmnoqrsvwx";
const GREP_OPTIONS: &[&str] = &["--", "--exclude", "--exclude-dir", "--include"];
const GIT_COMMANDS: &[&str] = &["blame", "diff", "log", "ls-files", "show", "status"];
const GIT_LETTERS: &str = "GLSinpsw";
const GIT_OPTIONS: &[&str] = &[
    "--",
    "--all",
    "--author",
    "--cached",
    "--date",
    "--follow",
    "--format",
    "--grep",
    "--max-count",
    "--name-only",
    "--name-status",
    "--no-merges",
    "--oneline",
    "--pretty",
    "--short",
    "--since",
    "--stat",
];

/// Why a tool call is refused, in words meant for the agent that made it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "Researchers and reviewers only read, so {0} is refused. Run one plain command at a time: {readers}, find, grep, or git {git}.",
    readers = PLAIN_READERS.join(", "),
    git = GIT_COMMANDS.join("|")
)]
pub struct Refusal(String);

#[derive(Deserialize)]
struct Call {
    agent_type: Option<String>,
    tool_name: String,
    tool_input: serde_json::Value,
}

/// Judges a `PreToolUse` hook's input. Calls by anyone but the plugin's researchers and reviewers pass.
pub fn guard(hook_input: &str) -> Result<(), Refusal> {
    let call: Call = serde_json::from_str(hook_input)
        .map_err(|error| Refusal(format!("a call that cannot be read ({error})")))?;
    let agent = call.agent_type.unwrap_or_default();
    let agent = agent.strip_prefix("plangraph:").unwrap_or(&agent);
    if !AGENT_PREFIXES.iter().any(|prefix| agent.starts_with(prefix)) {
        return Ok(());
    }
    match call.tool_input["command"].as_str() {
        Some(command) if call.tool_name == "Bash" => check(command),
        _ => Err(Refusal(format!("this use of {}", call.tool_name))),
    }
}

fn check(command: &str) -> Result<(), Refusal> {
    let (words, has_glob) = split(command.trim())?;
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let (arguments, options, letters) = match words[..] {
        [program, ..] if PLAIN_READERS.contains(&program) => return Ok(()),
        ["find", ref rest @ ..] => (rest, FIND_OPTIONS, ""),
        ["grep", ref rest @ ..] => (rest, GREP_OPTIONS, GREP_LETTERS),
        ["git", command, ref rest @ ..] if GIT_COMMANDS.contains(&command) => {
            (rest, GIT_OPTIONS, GIT_LETTERS)
        }
        _ => return Err(Refusal(format!("`{}`", words[..words.len().min(2)].join(" ")))),
    };
    if has_glob {
        return Err(Refusal("an unquoted pattern, which could expand to an option,".into()));
    }
    let allowed = |word: &str| match word.strip_prefix('-') {
        Some(cluster) => {
            options.contains(&word.split('=').next().unwrap_or(word))
                || cluster.chars().all(|c| c.is_ascii_digit() || letters.contains(c))
        }
        None => true,
    };
    match arguments.iter().find(|word| !allowed(word)) {
        Some(option) => Err(Refusal(format!("the option `{option}`"))),
        None => Ok(()),
    }
}

/// Splits a command as a shell would, refusing all that a shell would do besides. Also tells
/// whether a word begins with a pattern and so could become anything.
fn split(command: &str) -> Result<(Vec<String>, bool), Refusal> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut has_glob = false;
    let mut chars = command.chars().peekable();
    while let Some(c) = chars.next() {
        let literal = match (quote, c) {
            (None, ' ' | '\t') => {
                words.extend(word.take());
                continue;
            }
            (None, '\'' | '"') | (Some('\''), '\'') | (Some('"'), '"') => {
                quote = if quote.is_none() { Some(c) } else { None };
                word.get_or_insert_default();
                continue;
            }
            (_, c) if c.is_control() => false,
            (Some('"'), '\\') => !matches!(chars.peek(), Some('"' | '\\')),
            (Some('"'), '$' | '`') => false,
            (Some(_), _) => true,
            (None, '*' | '?') => {
                has_glob |= word.as_ref().is_none_or(String::is_empty);
                true
            }
            // At the start of a word, zsh expands these.
            (None, '=' | '~' | '^') => word.as_ref().is_some_and(|word| !word.is_empty()),
            (None, c) => c.is_alphanumeric() || "-_./,:+@%".contains(c),
        };
        if !literal {
            return Err(Refusal(format!("shell syntax ({c:?})")));
        }
        word.get_or_insert_default().push(c);
    }
    if quote.is_some() {
        return Err(Refusal("a quote that is never closed".into()));
    }
    words.extend(word);
    Ok((words, has_glob))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const RESEARCHER: &str = "plangraph:plan-researcher-codebase";
    const REVIEWER: &str = "plangraph:plan-reviewer-risk";

    fn judge(agent: Option<&str>, tool: &str, command: &str) -> Result<(), Refusal> {
        let input =
            json!({ "agent_type": agent, "tool_name": tool, "tool_input": { "command": command } });
        guard(&input.to_string())
    }

    #[test]
    fn plain_reading_passes() {
        for command in [
            "ls -la src",
            "wc -l *.rs",
            "cat 'a file; $(with) > syntax'",
            "grep -rn -A3 --include=*.rs \"fn \\w+|x\" src/*.rs",
            "find . -maxdepth 2 -name '*.rs' -not -path './target/*'",
            "git log --oneline -20 HEAD~3 -- src\n",
            "git blame -L 10,20 src/é.rs",
        ] {
            for agent in [RESEARCHER, REVIEWER] {
                assert_eq!(judge(Some(agent), "Bash", command), Ok(()), "{agent}: {command}");
            }
        }
    }

    #[test]
    fn whatever_could_write_is_refused() {
        let groups: &[&[&str]] = &[
            &["ls > a", "ls >> a", "ls 2>a", "cat <<EOF", "cat <(touch a)"],
            &[
                "ls; touch a",
                "ls && touch a",
                "ls || touch a",
                "ls | tee a",
                "ls & touch a",
                "ls\ntouch a",
            ],
            &[
                "ls $(touch a)",
                "ls `touch a`",
                "ls \"$(touch a)\"",
                "ls \"`touch a`\"",
                "ls ${A:=b}",
            ],
            &["ls \"\\\"\" ; touch a \"", "ls \\' ; touch a \\'", "ls 'open", "ls # '\ntouch a '"],
            &["sed -i s/a/b/ c", "touch a", "cargo test", "A=b ls", "./ls", "env ls", ""],
            &[
                "find . -delete",
                "find . '-del'ete",
                "find . -exec touch a +",
                "find . -fprint a",
                "find . -rm",
            ],
            &[
                "find *",
                "find ''*",
                "find . -del*",
                "find . {-delete,}",
                "grep --filter=a b",
                "grep -Q a",
            ],
            &[
                "git commit",
                "git -c core.pager=a log",
                "git diff --output=a",
                "git log --outp a",
                "git",
            ],
        ];
        for command in groups.concat() {
            for agent in [RESEARCHER, REVIEWER] {
                assert!(judge(Some(agent), "Bash", command).is_err(), "{agent}: {command}");
            }
        }
        assert!(judge(Some("plan-researcher-ux"), "Write", "ls").is_err());
        assert!(guard("{").is_err());
    }

    #[test]
    fn a_reviewer_cannot_make_its_own_edits() {
        let refusal = judge(Some(REVIEWER), "Bash", "plan review apply a --all").unwrap_err();
        assert!(refusal.to_string().contains("reviewers only read, so `plan review` is refused"));
        for tool in ["Edit", "mcp__plan__plan_review_apply"] {
            assert!(judge(Some("plan-reviewer-ux"), tool, "ls").is_err(), "{tool}");
        }
    }

    #[test]
    fn everyone_else_is_left_alone() {
        for agent in [
            None,
            Some("general-purpose"),
            Some("other:plan-researcher-ux"),
            Some("risk-reviewer"),
            Some("plan-reviewer"),
        ] {
            assert_eq!(judge(agent, "Bash", "touch plan-researcher-ux"), Ok(()));
        }
    }
}
