#!/bin/sh
# Prints "available", or "unavailable" and the reason. Always exits 0: planning goes on either way.
case $CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS in
  1 | true | yes | on) ;;
  *) echo "unavailable: CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS is not set to 1"; exit 0 ;;
esac
"${CLAUDE_CODE_EXECPATH:-claude}" --version 2>/dev/null | awk -F '[. ]' '
  NR == 1 { version = $1 * 1e8 + $2 * 1e4 + $3 }
  END { print (version >= 200010032 ? "available" : "unavailable: needs Claude Code 2.1.32 or later") }'
