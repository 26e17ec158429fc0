#include "fuzz.h"

#include "monitor/recording.h"
#include "render/report.h"

void
fuzz_recording(char *text, size_t len)
{
	struct targets list = { 0 };

	if (recording_judge(&list, &arena, &(struct buf){ text, len }) == NULL) {
		report_table(&arena, &list, false);
		report_json(&arena, &list, report_result(&list));
		EACH_TARGET (t, &list)
			report_gates(&arena, &t->verdict, false);
		recording_make(&out, &arena, &list, true);
		require(strpbrk(buf_str(&out), "$`") == NULL);
	}
	free(list.at);
}
