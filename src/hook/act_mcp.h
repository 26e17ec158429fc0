/* What a call to an MCP tool does. */
#pragma once

#include "hook/act.h"

void acts_of_mcp(struct acts *acts, const struct event *e);
