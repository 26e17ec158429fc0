#include "ipc/reply.h"

void
reply_put(struct frame *f, const struct reply *r)
{
	frame_put_int(f, r->fault);
	frame_put_int(f, r->status);
	for (size_t i = 0; i < REPLY_TEXTS; i++)
		frame_put_str(f, r->text[i] ? r->text[i] : "");
	frame_put_bytes(f, r->body ? r->body : "", r->len);
}

void
reply_take(struct frame *f, struct reply *r)
{
	r->fault = (enum fault)frame_enum(f, FAULT_COUNT);
	r->status = frame_enum(f, 1000);
	for (size_t i = 0; i < REPLY_TEXTS; i++)
		r->text[i] = frame_str(f);
	r->body = frame_bytes(f, &r->len);
}
