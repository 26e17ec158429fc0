/*
 * The parse process, for an agent's permission rules. MSG_SETUP has the agent's own folder, such as
 * ".codex"; our program's path; the repository's .git, or else the folder; and each file's text.
 * The MSG_PARSED has one number, of the bits below.
 */
#pragma once

/* Our commands that only read. The first has the lowest bit. */
#define PERMIT_COMMAND_NAMES "show check status sweep doctor"

enum { PERMIT_COMMANDS = 0x1f, PERMIT_SKILL = 0x20, PERMIT_PATH = 0x40, PERMIT_ALL = 0x7f };

#define PERMIT_SKILL_RULE "Skill(gdlc-monitor:settle-pr)"

void parse_permissions_main(void);
