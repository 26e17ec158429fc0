#include "base/clock.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/mem.h"
#include "base/text.h"

static int64_t
read_clock(clockid_t id)
{
	struct timespec now;

	if (clock_gettime(id, &now) == -1)
		fatal("cannot read the clock");
	return now.tv_sec * SECOND + now.tv_nsec / 1000000;
}

int64_t
clock_wall(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t
clock_steady(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t
clock_parse_duration(const char *s)
{
	static const struct {
		char name[3];
		int64_t ms;
	} units[] = { { "ms", 1 }, { "s", SECOND }, { "m", MINUTE }, { "h", HOUR } };
	int64_t total = 0;

	do {
		size_t digits = strspn(s, TEXT_DIGITS), i = 0;

		while (i < COUNT(units) && text_after(s + digits, units[i].name) == NULL)
			i++;
		if (digits == 0 || digits > 9 || i == COUNT(units))
			return -1;
		total += strtoll(s, NULL, 10) * units[i].ms;
		if (total > 365 * DAY)
			return -1;
		s += digits + strlen(units[i].name);
	} while (*s != '\0');
	return total;
}

int64_t
clock_parse_time(const char *s)
{
	struct tm tm = { 0 };
	const char *rest = strptime(s, "%Y-%m-%dT%H:%M:%S", &tm);

	if (rest == NULL || !text_is(rest + strspn(rest, "." TEXT_DIGITS), "Z"))
		return 0;
	return timegm(&tm) * SECOND;
}
