/*
 * A frame is a type and a run of fields. Start from { 0 }. Taking a field that is not there gives
 * 0 or "" and marks the frame bad, so a reader takes them all and then asks frame_done().
 * Sending and receiving return 0, or -1 and errno.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"
#include "ipc/protocol.h"

struct frame_header {
	uint32_t type, len;
};

struct frame {
	enum message type;
	struct buf bytes; /* a header's worth of room, then the fields */
	size_t taken;
	bool bad;
};

void frame_put_int(struct frame *f, int64_t value);
void frame_put_bytes(struct frame *f, const char *bytes, size_t len);
void frame_put_str(struct frame *f, const char *s);

/* What is taken points into the frame, and ends in a NUL. */
int64_t frame_int(struct frame *f);
int frame_enum(struct frame *f, int count); /* 0 to count - 1 */
char *frame_bytes(struct frame *f, size_t *len);
const char *frame_str(struct frame *f);
bool frame_more(const struct frame *f);
bool frame_done(const struct frame *f);

int frame_send(int fd, enum message type, struct frame *f, int64_t deadline);

/*
 * Fails with EPROTO unless the protocol's table lets this sender send that type at that size, and
 * the fields are as the table has them. So nothing acts on a part of a malformed frame.
 */
int frame_recv(int fd, unsigned sender, struct frame *f, int64_t deadline);

/* A descriptor travels on a byte of its own, after a frame that announces it. */
int frame_send_fd(int channel, int fd);
int frame_recv_fd(int channel, int64_t deadline); /* the descriptor, or -1 */

/* Wipes the frame and leaves it ready for use. */
void frame_free(struct frame *f);
