/* Diagnostics. They go to stderr, or from a confined process to the broker. */
#pragma once

#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* fatal() will exit with the given status. */
void log_init(const char *program, int fatal_status);
const char *log_program(void);
void log_divert(void (*sink)(const char *message));

/* Writes one line of printable text, whatever the arguments hold. Allocates nothing. */
void log_warn(const char *format, ...) PRINTF(1, 2);
_Noreturn void fatal(const char *format, ...) PRINTF(1, 2);
