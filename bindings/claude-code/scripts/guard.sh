#!/bin/sh
# PreToolUse hook: keeps this plugin's researchers to commands that read.
#
# Claude Code blocks a call only on exit 2. So a researcher is blocked whenever `plan` fails or is
# missing, while everyone else is let through without needing it.
call=$(cat)
researcher='"agent_type"[[:space:]]*:[[:space:]]*"(plangraph:)?plan-researcher-'
printf '%s' "$call" | grep -Eq "$researcher" || exit 0
printf '%s' "$call" | plan research guard || exit 2
