// Stacks, and the time after the merge.
import assert from 'node:assert/strict';
import { failure } from '../support/graph.js';
import { ago, check, oid, pull } from '../support/items.js';
import { branch, green, MERGE, on, red, Story, story } from '../support/story.js';

const MERGED = /^[^|]*#1 is merged[^|]*$/;
const BROKE = /has a failure on "main" since its merge/;
const parent = (s, fields) => s.w.github.put(pull(9, { headRefOid: oid('9'), ...fields }));
const commands = async (s) => (await s.shown()).commands.map(({ command }) => command);
const wait = (w, event, timeout = '1m') =>
  w.monitor(`check --wait --until ${event} --interval 20ms --timeout ${timeout} acme/app#1`);
const statusAtOnce = async (w, event) => (await wait(w, event, '100ms')).status;

story('a child is retargeted off a merged parent, and then rebased off its squash', async (s) => {
  const below = parent(s);

  s.set(on(below));
  await s.tells(/^[^|]*stacked on acme\/app#9[^|]*$/);
  Object.assign(below, { state: 'MERGED', mergedAt: ago(0) });
  await s.tells(/^[^|]*retarget it to "main"[^|]*$/);
  s.event('AutomaticBaseChangeSucceededEvent', { oldBase: 'branch-9' });
  s.set({ baseRefName: 'main', baseRef: branch([]), mergeable: 'CONFLICTING' });
  await s.tells(/#9 is merged[^|]*\|[^|]*has a conflict[^|]*rebase[^|]*$/);
  assert.deepEqual(await commands(s), [
    'git fetch origin',
    `git rebase --onto origin/main ${below.headRefOid}`,
  ]);
});

story('work that went into a merged branch has not reached the default branch', async (s) => {
  s.set(on(parent(s, { state: 'MERGED', mergedAt: ago(5) })));
  s.merge([]);
  await s.tells(/has not reached the default branch/);
  await s.isSilent(5);
});

story('a protected branch with a standing pull request is no stack', async (s) => {
  s.set(on(parent(s))).baseRef.refUpdateRule = { pattern: 'branch-9' };
  await s.tells(MERGE);
});

story('children are named, however many pull requests are open', async (s, w) => {
  w.github.put(pull(2, on(s.pr)), ...Array.from({ length: 40 }, (_, i) => pull(10 + i)));
  await s.tells(/#2 is stacked on it\) -- next step: merge it, keeping its branch/);
});

story("GitHub's own stack has the rules of its base, and its own way to merge", async (s, w) => {
  const entries = [parent(s), s.pr].map((pullRequest, i) => ({ position: i + 1, pullRequest }));
  const trunk = { refUpdateRule: { requiredStatusCheckContexts: ['e2e'] } };

  w.github.refs = { main: trunk, 'refs/heads/main': trunk };
  s.set({ ...on(entries[0].pullRequest), mergeStateStatus: 'BLOCKED' });
  s.set({ stack: { baseRefName: 'main', entries }, stackEntry: entries[1] });
  assert.match((await w.monitor('check')).out, /a required check/);
  entries[0].pullRequest.state = 'MERGED';
  s.set({ baseRefName: 'main', baseRef: branch([]), mergeStateStatus: 'CLEAN' });
  await s.tells(/gh stack merge 1/);
  assert.deepEqual(await commands(s), ['gh stack merge 1 --yes']);
});

story('in a stack of five, one event is one nudge, for the lowest', async (s, w) => {
  const stack = [s];
  const onlyOf = (number, what) => new RegExp(`^[^|#]*#${number} ${what}[^|]*$`);

  for (const n of [2, 3, 4, 5]) {
    stack.push(await Story.open(w, { ...on(stack.at(-1).pr), headRefOid: oid(`${n}`) }, n));
    stack.at(-1).review('rev', 'APPROVED');
  }
  await s.tells(onlyOf(1, 'is settled'));
  await s.isSilent();
  for (const each of stack) each.push(red(check('test', 'FAILURE')));
  await s.tells(onlyOf(1, 'has 1 failing check'));
  await s.isSilent();
  for (const each of stack) each.push({ ...green(), mergeable: 'CONFLICTING' });
  await s.tells(onlyOf(1, 'has a conflict'));
  await s.isSilent();
  stack[3].thread('rev');
  await s.tells(onlyOf(4, 'has 1 unresolved'));
});

story('what fails on the merge commit, and not on its parent, is told once', async (s) => {
  const slow = check('test', null, { databaseId: 44000000001 });
  const before = [check('test', 'SUCCESS'), check('flaky', 'FAILURE')];
  const deployment = { environment: 'live', state: 'IN_PROGRESS', createdAt: ago(0) };

  s.merge([slow, check('flaky', 'FAILURE')], before).deployments = [deployment];
  await s.tells(MERGED);
  await s.isSilent(30);
  Object.assign(slow, { status: 'COMPLETED', conclusion: 'FAILURE' });
  await s.tells(
    /^[^|]*since its merge \("test"\) -- next step: look at why, and tell the user/,
    10,
  );

  const { checks } = await s.shown();

  assert.equal(checks.length, 1);
  assert.match(checks[0].log, /\b44000000001\b/);
  await s.isSilent(40);
  deployment.state = 'ERROR';
  await s.tells(/the deployment to "live"/, 10);
});

story('a run that a later push cancelled is silent, though its last job fails', async (s) => {
  const jobs = [check('test', 'CANCELLED'), check('all', 'FAILURE')];

  s.merge(jobs).checkSuites[0].conclusion = 'CANCELLED';
  await s.tells(MERGED);
});

story('a token that cannot read deployments loses only those', async (s) => {
  s.merge([check('test', 'FAILURE')]).deployments = failure('FORBIDDEN');
  await s.tells(BROKE);
});

for (const [minutes, conclusion] of [
  [15, 'SUCCESS'],
  [120, null],
]) {
  story(`the watch after a merge can last ${minutes} minutes, and then is free`, async (s) => {
    s.merge([check('test', conclusion)]);
    await s.tells(MERGED);
    assert.equal(await s.points(minutes - 3), 1);
    await s.isSilent(10);
    assert.equal(await s.points(10), 0);
  });
}

story('a push that lost the race has landed nowhere, and nor has one hours later', async (s, w) => {
  const NOWHERE = /landed nowhere[^|]*open a new pull request/;

  w.repo();
  w.git('switch -c branch-1');
  s.merge([]);
  s.pr.tip = oid('1');
  await s.tells(NOWHERE);
  await s.isSilent(20, 200);
  s.pr.tip = oid('2');
  w.push();
  await w.after('git push');
  await s.tells(NOWHERE);
});

story('a thread or a comment from after the merge is told, and none from before', async (s) => {
  s.thread('rev');
  s.comment('lead');
  s.merge([]);
  await s.tells(MERGED);
  s.comment('passer');
  s.comment('deployer[bot]');
  await s.agentComments();
  await s.isSilent(3);
  s.thread('cursor[bot]');
  await s.tells(/^[^|]*thread from after its merge \(in "src\/1\.c"\)[^|]*$/, 3);
  s.comment('lead');
  await s.tells(/^[^|]*feedback from after its merge \(from "lead"\)[^|]*$/, 3);
});

story('--until merged ends at the merge, and landed with its checks', async (s, w) => {
  assert.equal(await statusAtOnce(w, 'merged'), 8);
  s.merge([]);
  assert.equal(await statusAtOnce(w, 'landed'), 8);
  s.merge([check('test', null)]);
  assert.deepEqual([await statusAtOnce(w, 'merged'), await statusAtOnce(w, 'landed')], [0, 8]);
  for (const [conclusion, status] of Object.entries({ SUCCESS: 0, FAILURE: 1 })) {
    s.merge([check('test', null)]);

    const waiting = wait(w, 'landed');

    await w.cycles(2);
    s.merge([check('test', conclusion)]);
    assert.equal((await waiting).status, status);
  }
});

story('both end early on what needs work', async (s, w) => {
  s.thread('rev');
  for (const event of ['merged', 'landed']) assert.equal((await wait(w, event)).status, 1);
});

story("GDLC_WAIT holds the turn for the merge commit's checks, and no longer", async (s, w) => {
  const stop = (GDLC_WAIT) => w.stopTurn({}, { env: { GDLC_WAIT } });

  s.merge([check('test', null)]);
  assert.match(await stop('1h'), MERGED);

  const start = Date.now();

  assert.equal(await stop('1500ms'), '');
  assert.ok(Date.now() - start >= 1500);
  s.merge([check('test', 'SUCCESS')]);
  s.pass(5);
  assert.equal(await stop('1h'), '');
});

for (const state of ['MERGED', 'CLOSED']) {
  story(`nothing is to be merged into the moved branch of a parent that is ${state}`, async (s) => {
    s.set(on(parent(s, { state, mergedAt: state === 'MERGED' ? ago(5) : null })));
    s.pr.baseRef.target = branch([]).target;
    await s.tells(/next step: (retarget|ask the user)/);
  });
}

story('a queue that starts no check stalls, and one whose checks run does not', async (s) => {
  const headCommit = { committedDate: ago(0), statusCheckRollup: { state: 'PENDING' } };

  s.set({ isInMergeQueue: true, mergeQueueEntry: { state: 'AWAITING_CHECKS', headCommit } });
  await s.isSilent(1, 70);
  headCommit.statusCheckRollup = null;
  await s.tells(/^[^|]*has stalled: the merge queue has started no check[^|]*$/, 20);
  await s.isSilent(70);
});

story('where only rebasing merges, a branch that GitHub cannot rebase is not ready', async (s) => {
  s.review('rev', 'APPROVED');
  s.set({ canBeRebased: false });
  await s.tells(MERGE);
  Object.assign(s.pr.repository, { mergeCommitAllowed: false, squashMergeAllowed: false });
  await s.tells(/^[^|]*GitHub cannot rebase it[^|]*rebase it yourself[^|]*$/);
});
