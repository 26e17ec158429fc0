#pragma once

#include "rules/verdict.h"

extern const struct monitor bug_triage;
