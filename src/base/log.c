#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"

enum { MESSAGE_MAX = 1000 };

static const char *program_name = "gdlc";
static int failure_status = 1;
static void (*diverted)(const char *);

void
log_init(const char *program, int fatal_status)
{
	program_name = program;
	failure_status = fatal_status;
}

const char *
log_program(void)
{
	return program_name;
}

void
log_divert(void (*sink)(const char *))
{
	diverted = sink;
}

static PRINTF(1, 0) void emit(const char *format, va_list ap)
{
	char line[MESSAGE_MAX + 2];
	size_t len = diverted ? 0 : (size_t)snprintf(line, MESSAGE_MAX, "%s: ", program_name);

	vsnprintf(line + len, MESSAGE_MAX - len, format, ap);
	len = utf8_scrub(line, MESSAGE_MAX);
	if (diverted != NULL) {
		diverted(line);
		return;
	}
	line[len++] = '\n';
	if (write(STDERR_FILENO, line, len) == -1)
		return; /* there is nowhere left to say so */
}

void
log_warn(const char *format, ...)
{
	va_list ap;

	va_start(ap, format);
	emit(format, ap);
	va_end(ap);
}

void
fatal(const char *format, ...)
{
	va_list ap;

	va_start(ap, format);
	emit(format, ap);
	va_end(ap);
	_exit(failure_status);
}
