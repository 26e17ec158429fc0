/* Faults, as findings. Their keys begin "fault:", and each is told once by one monitor. */
#pragma once

#include "engine/line.h"
#include "engine/schedule.h"
#include "github/item.h"

/* Queues the item's fault, if it needs a person. */
void health_fault(struct queue *q, struct arena *arena, const struct item *item, const char *label);
/* Queues an item that has had no verdict for 15 minutes, although its host answers. */
void health_stuck(
    struct queue *q, struct arena *arena, const char *label, const char *why, int64_t lasted);
/* Queues an outage that has lasted 15 minutes. now is on clock_steady(). */
void health_outage(
    struct queue *q, struct arena *arena, const struct trouble *trouble, int64_t now);
/* Queues the end of one, under the outage's key and then HEALTH_OVER. */
void health_recovery(struct queue *q, struct arena *arena, const char *host);
const char *health_outage_key(struct arena *arena, const char *host);
#define HEALTH_OVER ":over"
