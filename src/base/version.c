#include "base/version.h"

#include <stdio.h>

void
version_print(const char *program)
{
	printf("%s %s\nbundled: %s\n", program, VERSION, LIBRARIES);
}
