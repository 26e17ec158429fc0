/*
 * measure RUNS STATUS INPUT PROGRAM...: prints the median time and the mean CPU of a run, in ms,
 * and the largest resident size of any of its processes, in KiB. Each run must exit with STATUS.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

static double
now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6;
}

static double
ms(struct timeval t)
{
	return (double)t.tv_sec * 1e3 + (double)t.tv_usec / 1e3;
}

static int
ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	    (*(const double *)a < *(const double *)b);
}

int
main(int argc, char **argv)
{
	static double times[1000];
	size_t runs = argc > 4 ? (size_t)text_number(argv[1]) : 0;
	struct rusage used;
	int status;

	if (runs == 0 || runs > COUNT(times))
		return 2;
	for (size_t i = 0; i < runs; i++) {
		double start = now();

		if (fork() == 0) {
			dup2(open(argv[3], O_RDONLY), STDIN_FILENO);
			dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
			execv(argv[4], argv + 4);
			_exit(127);
		}
		if (wait(&status) == -1 || !WIFEXITED(status) ||
		    WEXITSTATUS(status) != text_number(argv[2]))
			return 1;
		times[i] = now() - start;
	}
	qsort(times, runs, sizeof(*times), ascending);
	getrusage(RUSAGE_CHILDREN, &used);
	printf("{\"time\":%f,\"cpu\":%f,\"peak\":%ld}\n", times[runs / 2],
	    (ms(used.ru_utime) + ms(used.ru_stime)) / (double)runs, used.ru_maxrss);
	return 0;
}
