#!/bin/sh
# PreToolUse hook: keeps this plugin's researchers and reviewers to commands that read.
#
# Claude Code blocks a call only on exit 2. So these members are blocked whenever `plan` fails or is
# missing, while everyone else is let through without needing it.
call=$(cat)
colon='[[:space:]]*:[[:space:]]*'
member='(plangraph:)?plan-(researcher|reviewer)-'
roles='codebase-analyst|dependency-researcher|prior-art-researcher|test-strategist|ux-researcher|devils-advocate'
roles="$roles|(architecture|completeness|testability|risk|conventions|ux|accessibility)-reviewer"

# Prints the first text that the call has under the key $1.
field() {
  printf '%s' "$call" | grep -Eo "\"$1\"$colon\"[^\"]*" | sed -n '1{s/.*"//;s/\\\\/\\/g;p;}'
}

# A teammate that runs within its lead's process has its name for an agent_type. Its true type is in
# the record that Claude Code keeps beside the transcript.
is_guarded_teammate() {
  agent=$(field agent_id)
  [ -n "$agent" ] || return 1
  transcript=$(field transcript_path)
  record=${transcript%.jsonl}/subagents/agent-$agent.meta.json
  if [ -s "$record" ]; then
    grep -Eq "[aA]gentType\"$colon\"$member" "$record"
  else
    # That record is not documented. Without it, the names of the roles are all there is to go by.
    field agent_type | grep -Eq "^($roles)(-[0-9]+)?$"
  fi
}

if is_guarded_teammate; then
  # `plan` knows a member by its type, so the name moves to a key of its own.
  call=$(printf '%s' "$call" | sed 's/"agent_type"/"agent_type":"plan-researcher-teammate","agent_name"/')
fi
printf '%s' "$call" | grep -Eq "\"agent_type\"$colon\"$member" || exit 0
# A `plan` from before there were reviewers guards only researchers, and the rules are the same for both.
call=$(printf '%s' "$call" | sed -E "s/(\"agent_type\"$colon\"(plangraph:)?plan-)reviewer-/\1researcher-/")
printf '%s' "$call" | plan research guard || exit 2
