/*
 * Follows a log's steps, and keeps the lines that may explain a failure, with their neighbours.
 * Its memory is bounded: when it is full, the lines of least worth make room.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "logs/kind.h"

enum { READER_KEPT = 4096, READER_RECENT = 40, READER_SHAPES = 16384, READER_TEXT = 400 };

struct log_line {
	int64_t number;
	int64_t place;   /* among the lines that have words, which is how distance is counted */
	int64_t step;    /* the number of its step's first line */
	int64_t heading; /* of the line that it is indented under, or 0 */
	int64_t to_end;  /* places to the end of its step */
	enum kind kind;
	int claim;       /* to stay when room is made */
	bool failed;     /* its step did */
	bool is_verdict; /* the runner's last word on the step */
	bool is_kept;
	char text[READER_TEXT + 16];
};

/* It is too large for the stack. Start from zeroes. */
struct reader {
	struct log_line *kept[READER_KEPT]; /* in order, after reader_end() */
	size_t count;

	struct log_line recent[READER_RECENT], heading;
	struct {
		uint32_t hash, count;
	} shapes[READER_SHAPES];
	int64_t place, step, step_place, following;
	enum { IN_OUTPUT, AFTER_RUN, IN_SCRIPT, IN_SETTINGS } state;
	int claim; /* of the line that is being followed */
	bool failed, any_failed;
};

/* As logs/lines.h calls it, with a struct reader. */
void reader_take(void *reader, int64_t number, const char *text);
void reader_end(struct reader *r);
/* Frees the lines, and not the struct. */
void reader_free(struct reader *r);
