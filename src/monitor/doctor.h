/* gdlc-monitor doctor: each step from config to GitHub. It writes nothing. */
#pragma once

#include <stdbool.h>

struct kernel {
	const char *sandbox;
	bool narrows_reads, confined;
};

/* Returns 1 where monitoring would not work, else 0. */
int doctor_main(bool json, const struct kernel *kernel);
/* For the broker, when no worker can start: prints that the sandbox is what is broken. */
void doctor_print_alone(bool json, const char *cause, const char *fix);
