/* A case for the rules: a recorded item, the default settings, and a board. */
#pragma once

#include "rules/monitor.h"
#include "unit.h"

static struct config settings;

static inline struct rule_case *
case_of(const cJSON *item)
{
	static const struct ref ref = { "github.com", "acme", "app", 1 };
	static struct rule_case c;

	config_resolve(&settings, &arena, &(struct frame){ 0 });
	settings.board = (struct board){ "acme", 1 };
	c = (struct rule_case){ &arena, &ref, SOURCE_RECORDED, &settings, item, clock_wall() };
	return &c;
}
