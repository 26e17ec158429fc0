// What show gives for a conflict and for a thread, so that the next call can be the work.
import assert from 'node:assert/strict';
import { check } from '../support/items.js';
import { red, story } from '../support/story.js';

const CONFLICT = { mergeable: 'CONFLICTING', mergeStateStatus: 'DIRTY' };
const commands = async (s) => (await s.shown()).commands.map(({ command }) => command);

function clone(w) {
  w.repo();
  w.git('switch -c branch-1');
  w.git('commit --allow-empty -m work');
  w.push();
  return w.git('rev-parse HEAD').toString().trim();
}

story('a conflict is resolved by a merge of the base, with no forced push', async (s, w) => {
  s.set({ ...CONFLICT, headRefOid: clone(w) });
  assert.deepEqual(await commands(s), ['git fetch origin', 'git merge --no-edit origin/main']);
});

story("a colleague's push is taken before anything else", async (s, w) => {
  clone(w);
  s.set(CONFLICT);
  assert.match((await commands(s))[0], /^git pull --no-rebase/);
  await s.tells(/has a conflict.*pull/);
});

story('a thread comes with its range and its lines of code', async (s) => {
  const diffHunk = ['@@ -1,9 +1,9 @@', ...'abcdefghi'].join('\n+');

  Object.assign(s.thread('rev', 'Why?', { diffHunk }), { startLine: 4, line: 9, isOutdated: true });

  const [thread] = (await s.shown()).threads;

  assert.deepEqual([thread.startLine, thread.line], [4, 9]);
  assert.equal(thread.diffHunk, '+d\n+e\n+f\n+g\n+h\n+i');
  assert.match(thread.outdated, /changed/);
});

story('an account that cannot re-run a job is not told to', async (s) => {
  s.pr.repository.viewerPermission = 'READ';
  s.set(red(check('test', 'FAILURE')));
  await s.tells(/fix the checks; only a maintainer can re-run them/);
  assert.equal((await s.shown()).checks[0].rerun, null);
});
