/* clang's profile runtime is built for glibc, and calls these. */
#include <stdarg.h>
#include <stdio.h>

int
__fprintf_chk(FILE *file, int flag, const char *format, ...)
{
	va_list ap;

	va_start(ap, format);
	flag = vfprintf(file, format, ap);
	va_end(ap);
	return flag;
}

int
__snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...)
{
	va_list ap;

	va_start(ap, format);
	flag = vsnprintf(to, size < room ? size : room, format, ap);
	va_end(ap);
	return flag;
}
