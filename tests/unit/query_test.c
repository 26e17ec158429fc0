#include "unit.h"

#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "github/document.h"
#include "net/body.h"

static const char *
document(struct item item, struct lacks lacks)
{
	struct frame f = { 0 };

	document_put(&f, &item, 1, lacks);

	const char *text = text_keep(&arena, "%s", frame_str(&f));

	frame_free(&f);
	return text;
}

static const struct lacks nothing = { "", "" };

/* An unknown variable or fragment is fatal, so it would end this test. */
TEST(every_query_of_the_source_makes_a_plain_query)
{
	char line[200], name[64];
	int count = 0;
	glob_t files;

	assert_int_equal(glob("src/*/*.graphql", 0, NULL, &files), 0);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		FILE *file = fopen(files.gl_pathv[i], "r");

		while (fgets(line, sizeof(line), file) != NULL) {
			const char *rest = text_after(line, "query ");

			if (rest == NULL || !text_next(&rest, " ", name, sizeof(name)))
				continue;
			assert_true(body_is_query(document(
			    (struct item){ .query = name, .id = "", .text = "" }, nothing)));
			count++;
		}
		fclose(file);
	}
	globfree(&files);
	assert_true(count > 10);
}

TEST(a_variable_with_no_value_is_fatal)
{
	int status = 0;

	if (fork() == 0) {
		close(STDERR_FILENO);
		document((struct item){ .query = "MovedCard" }, nothing);
		_exit(0);
	}
	wait(&status);
	assert_int_equal(WEXITSTATUS(status), 1);
}

TEST(only_the_innermost_optional_part_is_left_out)
{
	const char *text = document(
	    (struct item){ .query = "Pull" }, (struct lacks){ "reason", "" });

	assert_null(strstr(text, "reason"));
	assert_non_null(strstr(text, "RemovedFromMergeQueueEvent"));
}

TEST(a_further_page_asks_for_its_list_and_the_head_alone)
{
	const struct part *list = query_named("Pull")->top;

	while (!text_is(list->key, "reviewThreads"))
		list = query_next(list);
	assert_string_equal(
	    document((struct item){ .query = "Pull", .list = list, .cursor = "x" }, nothing),
	    "query($owner0:String!,$repo0:String!,$number0:Int!,$cursor0:String!){i0:repository("
	    "owner: $owner0, name: $repo0){it: pullRequest(number: $number0){headRefOid ... on "
	    "PullRequest{"
	    "reviewThreads(first: 100, after: $cursor0){pageInfo{hasNextPage endCursor } "
	    "nodes{id isResolved path } } } } } }");
}

MAIN(CASE(every_query_of_the_source_makes_a_plain_query), CASE(a_variable_with_no_value_is_fatal),
    CASE(only_the_innermost_optional_part_is_left_out),
    CASE(a_further_page_asks_for_its_list_and_the_head_alone))
