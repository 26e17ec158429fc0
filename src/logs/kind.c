#include "logs/kind.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "logs/pattern.h"

/* clang-format off */
const struct kind_traits kind_traits[KINDS] = {
	/*		    worth, before, after, as_context, keeps, explains */
	[KIND_PLAIN]	= {   0, 0,  0, 100,  86, false },
	[KIND_ROUTINE]	= {   0, 0,  0,  30,  96, false },
	[KIND_LIBRARY]	= {   0, 0,  0,  30, 100, false },
	[KIND_FRAME]	= {   0, 0,  0, 130,  86, false },
	[KIND_CHANGE]	= {   0, 0,  0, 150,  92, false },
	[KIND_JOB]	= {   0, 0,  0,   0,   0, false },
	[KIND_COMMAND]	= {   0, 0, 12,   0,   0, false },
	[KIND_SCRIPT]	= {   0, 0,  0, 100,  90, false },
	[KIND_WARNING]	= {  20, 0,  2,  70,  86, false },
	[KIND_MENTION]	= {  40, 1,  2, 130,  90, false },
	[KIND_PLACE]	= {  42, 1,  1, 150,  86, false },
	[KIND_EXIT]	= {  50, 6,  2, 100,  86, false },
	[KIND_DIFF]	= {  52, 0, 16, 100,  86, true },
	[KIND_DETAIL]	= {  62, 2, 14, 140,  92, true },
	[KIND_ERROR]	= {  80, 5, 14, 140,  90, true },
	[KIND_TOTAL]	= {  85, 0,  2, 100,  70, false },
	[KIND_REPORT]	= {  58, 0,  4,  80,  86, false },
	[KIND_TEST]	= {  90, 3, 20, 100,  86, true },
	[KIND_CRASH]	= { 100, 4, 16, 100,  86, true },
};

/* The first row that matches decides. logs/pattern.h has the notation. */
static const struct {
	enum kind	kind;
	const char	*patterns;
} rows[] = {
	/* The name of a test that passed may hold any word. */
	{ KIND_ROUTINE,	"^✓|^✔|^√|^○|^↓|^PASS|^ok #|^ok *#s|^--- PASS|^--- SKIP|^=== RUN|^=== PAUSE|"
			"^=== CONT|^[ RUN|^[ OK ]|^(pass)|^Passed *s]|^[command]|... ok$|... skipped|"
			"... ignored|... expected failure|..Passed|.. Passed|)Skipped$|..Skipped$" },
	{ KIND_EXIT,	"^Process completed with exit code|command failed with exit code|"
			"^The process * failed with exit code|"
			"ELIFECYCLE|^make*: *Error #|^gmake*: *Error #|^ninja: build stopped|"
			"^exit status %|^FAIL$|A complete log of this run|^npm error path|"
			"^npm ERR! path|^npm error command|^npm ERR! command" },
	{ KIND_ROUTINE,	"^[ERROR]$|^[INFO]$|^npm error$|^npm ERR!$|^[ERROR] Re-run Maven|"
			"^[ERROR] To see the full|^[ERROR] For more information|^[ERROR] [Help|"
			"^[ERROR] -> [Help|^> Run with --|^> Get more help|^info Visit|"
			"^note: run with `RUST_BACKTRACE|^For more information about" },
	{ KIND_TOTAL,	"% failed|% failing|% failure|% failures|% test failed|% tests failed|"
			"% errors|% error$|% error,|% error.|% error in|% error generated|% error(s)|"
			"% problem|% problems|% offense|% offenses|% issues:|% previous error|"
			"% previous errors|failures: %|failures=%|errors: %|errors=%|failed: %,|"
			"failed: %$|failed=%|^fail %$|^ℹ fail %|Failed Tests #|Failed Suites #|"
			"^test result: FAILED|BUILD FAILED|BUILD FAILURE|^Build FAILED|result: FAIL|"
			"result: FAILURE|% file would be|% files would be|Code style issues|"
			"% fail$|% vulnerabilities|% snapshot failed|% snapshots failed" },
	{ KIND_ROUTINE,	"PASSED|XFAIL|XPASS|SKIPPED|UP-TO-DATE$|NO-SOURCE$|FROM-CACHE$|0 failed|"
			"0 failures|0 errors|0 error(s)|failed: 0|failures: 0|errors: 0|(unchanged)$|"
			"^Compiling|^Downloading|^Downloaded|^Collecting|^Requirement already|"
			"^Using cached|^Get:#|^Unpacking|^Setting up|^Selecting previously|"
			"^Preparing to unpack|^go: downloading|^-- Performing Test|^-- Looking for|"
			"^checking for|^checking whether|^[INFO] Download*:|^remote: Co*objects|"
			"^Receiving objects|^Resolving deltas|^Updating files|^Progress: resolved|"
			"^Received # of #|^index *..|^+++ b/|^--- a/|^@@ -#|"
			"^sha256:|^extracting sha256:|^DONE #|^CACHED$|[new tag]|[new branch]" },
	{ KIND_CRASH,	"DATA RACE|Sanitizer:" },
	{ KIND_WARNING,	"^warning|^[warning]|^WARN|^[WARN]|^npm warn|: warning:|: warning *#:|"
			"- warning:|^#:# warning|^w: file|^CMake Warning" },
	{ KIND_CRASH,	"segmentation fault|SIGSEGV|SIGABRT|SIGBUS|SIGILL|SIGFPE|SIGKILL|core dumped|"
			"bus error|illegal instruction|access violation|stack overflow|"
			"^panic:|panicked at|fatal error:|Fatal Python error|FATAL ERROR|"
			": runtime error:|internal compiler error|"
			"assertion *failed.$|^terminate called|^Exception in thread|"
			"^Unhandled exception|out of memory|OutOfMemoryError|OOMKilled|^Killed|"
			"# Killed|signal: killed|Killed signal|cannot allocate memory|"
			"no space left on device|exceeded the maximum execution time|"
			"has timed out after|received a shutdown signal|lost communication with|"
			"^The operation was canceled|+ Timeout +|^Timeout (#" },
	{ KIND_TEST,	"FAILED|FAIL|[TIMEDOUT]|[PANICKED]|^(fail)|^not ok|^✗|^✘|^✕|^×|^✖|^❌|^⨯|..Failed|Failed #.# sec|"
			"^---- * stdout ----|^ERROR *::|^ERROR: test*(|"
			"^ERROR *.py|<<< FAILURE|<<< ERROR|^Failed *s]$|^rspec ./|^Failure:$|"
			"^Error:$|^TIMEOUT|(Failed)$|(Timeout)$|(SEGFAULT)$|"
			"^Execution failed for task|^Test Failed|^failures:$|^Failures:$|"
			"^Failed tests:|^Failed examples:|^The following tests" },
	{ KIND_REPORT,	"^___*_ *___$|^_ * _$|^__ * __$|^___ * ___$" },
	{ KIND_ROUTINE,	"^● Console$" },
	{ KIND_TEST,	"^● |^%) " },
	{ KIND_ERROR,	"error:|Error:|error[|Error [*]:|: error|- error|^error|^[error]|^ERR!|"
			"^npm error|^npm ERR!|^E |^e: |^#:# error|Error$|Exception:|Exception$|"
			"Exception at|Error at|Failure$|Failure:|FailedError|^Caused by|^FAILURE:|"
			"What went wrong|^CMake Error|fatal:|^fatal|^[fatal]|^ERR_*_|[ERR_*]|"
			"undefined reference|undefined symbol|undefined symbols|multiple definition|"
			"unresolved external|No rule to make target|command not found|: not found$|"
			"is not recognized as|no such file or directory|permission denied|"
			"access denied|access is denied|operation not permitted|not accessible by|"
			"bad credentials|authentication failed|unauthorized:|denied:|(HTTP #)|"
			"could not resolve|cannot find module|cannot find symbol|module not found|"
			"no matching distribution|unable to locate|unable to resolve|"
			"failed to solve|rate limit exceeded|toomanyrequests|CONFLICT (|"
			"[rejected]|[remote rejected]|unbound variable|syntax error|"
			"assertion failed|assertion `*failed|Failed asserting|^Failure/Error|"
			"^Would reformat|^[warn] |timeout of #*exceeded|exceeded timeout|"
			"test timed out|: C: |: E: |: W: |: F: " },
	{ KIND_PLAIN,	"^expected =|^actual =|^received =|^expected[|^:param" },
	{ KIND_DETAIL,	"^expected|^received|^actual|^got:|^want:|^left:|^right:|^but was|^but:|"
			"^- Expected|^+ Received|^+ expected|^- Snapshot|^Snapshot name|^expect(|"
			"^Assert.|^Error Trace:|^Error Message:|^Messages:|^Test:|^> #|"
			"^Traceback (most|_test.go:#:|expected * but|expected * to|got * want|"
			"mismatch$|^--- Expected|^Command:|^exitcode:|^severity: fail|^stack: " },
	{ KIND_LIBRARY,	"^at *node_modules/|^at *node:internal|^at *(node:|^at /rustc/|"
			"^at */.cargo/registry/|^at java.|^at jdk.|^at sun.|^at org.junit.|"
			"^at org.gradle.|^at org.apache.maven.|^at *//org.junit.|^at System.|"
			"^#: core::|^#: std::|^#: <|^File \"<frozen|^File */_pytest/|^File */pluggy/|"
			"^File */unittest/|^File */subprocess.|^/*/src/runtime/|^/*/src/testing/|"
			"^runtime.|^testing.|^from */gems/" },
	{ KIND_PLACE,	"_test.go:#|.test.*:#:#|.spec.*:#:#|Test.java:#)|Test.kt:#)|Tests.cs:line #|"
			"_spec.rb:#|_test.rb:#|Test.php:#|^File */test_*.py\", line #" },
	{ KIND_FRAME,	"^at |^File \"|^--> |^❯ |^┌─|^╭─|^on * line #|.go:# +0x|:#:in |:#: in |^/*:#$" },
	/* A linter's finding has a place, and need have no word of alarm. */
	{ KIND_WARNING,	"Warning:|: note:|^note:|^= note:|^help:|^= help:" },
	{ KIND_ERROR,	":#:#: |.py:#: |:#:# lint/|: line #: |^In * line #:$" },
	{ KIND_DIFF,	"^diff --git|^diff -|^Diff in|^modified:|^Files * differ$" },
	{ KIND_EXIT,	"exit code %|exit code: %|exit status %|exit status: %|exited with|"
			"exiting with|non-zero exit|non-zero code|exited (%)" },
	{ KIND_MENTION,	"error|errors|failed|failure|failures|fails|fatal|exception|panic|cannot|"
			"can't|could not|couldn't|unable to|not found|does not exist|denied|"
			"forbidden|unauthorized|refused|timed out|timeout|deadline exceeded|invalid|"
			"unexpected|missing|mismatch|aborted|killed|crashed|out of date|"
			"not up to date|please run|must be|not met|not allowed|does not match|ENOENT|EACCES|"
			"ECONNRESET|ECONNREFUSED|ETIMEDOUT|ENOTFOUND|service unavailable|bad gateway" },
	{ KIND_CHANGE,	"^+|^-" },
};
/* clang-format on */

/* Steps past what a tool puts before another's lines: Docker's "#12 3.45 ", or a box's side. */
static const char *
after_margin(const char *s)
{
	const char *rest;

	s += strspn(s, " ");
	if (*s == '#' && (s[1] == ' ' || isdigit((unsigned char)s[1])))
		s += 1 + strspn(s + 1, TEXT_DIGITS);
	rest = s + strspn(s, " ");
	if (isdigit((unsigned char)*rest) && rest[strspn(rest, TEXT_DIGITS)] == '.' &&
	    rest[strspn(rest, TEXT_DIGITS ".")] == ' ')
		s = rest + strspn(rest, TEXT_DIGITS ".");
	if ((rest = text_after(s, "│")) != NULL)
		s = rest;
	return s + strspn(s, " ");
}

enum kind
kind_of(const char *line, const char **at)
{
	static struct patterns set;

	for (int i = 0, empty = set.count == 0; empty && i < (int)COUNT(rows); i++)
		pattern_add(&set, i, rows[i].patterns);

	int row = pattern_find(&set, after_margin(line), at);

	return row == -1 ? KIND_PLAIN : rows[row].kind;
}
