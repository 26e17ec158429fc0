#include "base/clock.h"

#include <ctype.h>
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

/* In milliseconds, or 0. */
static int64_t
take_unit(const char **s)
{
	static const struct {
		const char *names;
		int64_t ms;
	} units[] = {
		{ "ms msec millisecond milliseconds", 1 },
		{ "s sec secs second seconds", SECOND },
		{ "m min mins minute minutes", MINUTE },
		{ "h hr hrs hour hours", HOUR },
		{ "d day days", DAY },
		{ "w week weeks", 7 * DAY },
	};
	char name[16] = "";

	*s += strspn(*s, " ");
	for (size_t len = 0; len < sizeof(name) - 1 && isalpha((unsigned char)**s); len++)
		name[len] = (char)tolower((unsigned char)*(*s)++);
	for (size_t i = 0; i < COUNT(units); i++) {
		if (text_in(name, units[i].names))
			return units[i].ms;
	}
	return 0;
}

/* In thousandths, or -1. */
static int64_t
take_amount(const char **s)
{
	size_t digits = strspn(*s, TEXT_DIGITS);

	if (digits > 9 || !isdigit((unsigned char)(*s)[**s == '.']))
		return -1;

	int64_t amount = strtoll(*s, NULL, 10) * 1000;

	*s += digits;
	if (**s == '.') {
		for (int place = 100; isdigit((unsigned char)*++*s); place /= 10)
			amount += (int64_t)(**s - '0') * place;
	}
	return amount;
}

int64_t
clock_parse_duration(const char *s)
{
	int64_t total = 0;

	if (text_is(s, "0"))
		return 0;
	do {
		int64_t amount = take_amount(&s), unit = take_unit(&s);

		if (amount == -1 || unit == 0 || amount > 365 * DAY * 1000 / unit)
			return -1;
		total += amount * unit / 1000;
		s += strspn(s, ", ");
	} while (*s != '\0' && total <= 365 * DAY);
	return total <= 365 * DAY ? total : -1;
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

int64_t
clock_parse_date(const char *s)
{
	struct tm tm = { 0 };

	return strptime(s, "%a, %d %b %Y %H:%M:%S GMT", &tm) ? timegm(&tm) * SECOND : 0;
}
