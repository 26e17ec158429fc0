/* The floor: what any static program costs. */
#include <unistd.h>

int
main(int argc, char **argv)
{
	(void)argv;
	return argc > 1 ? pause() : 0;
}
