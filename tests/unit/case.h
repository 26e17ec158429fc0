/* A case for the rules: a recorded item, the default settings, and a board. */
#pragma once

#include "rules/monitor.h"
#include "unit.h"

static struct config settings;

static inline struct case_file *
case_of(const cJSON *item)
{
	static const struct ref ref = { "github.com", "acme", "app", 1 };
	static struct case_file c;

	config_resolve(&settings, &arena, &(struct frame){ 0 });
	settings.board = (struct board){ "acme", 1 };
	c = (struct case_file){ &arena, &ref, &settings, item, clock_wall() };
	c.memory.is_served = true;
	return &c;
}
