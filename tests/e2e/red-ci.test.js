// Why checks are red and whose that is, from GitHub's schema to the line, over many cycles.
import assert from 'node:assert/strict';
import { failure } from '../support/graph.js';
import { ago, check, commit, HEAD, oid, pull, ran, suite, user } from '../support/items.js';
import { branch, MERGE, red, story } from '../support/story.js';
import { MONITORS_ON } from '../support/world.js';

const [failed, passed, cancelled, running] = ['FAILURE', 'SUCCESS', 'CANCELLED', null].map(
  (conclusion) => (name, more) => check(name, conclusion, more),
);
const OURS = /^[^|]*has 1 failing check \("test"\) -- next step: fix or re-run[^|]*$/;
const note = (message) => ({ path: 'a.c', message, location: { start: { line: 1 } } });

story("the base's failure is said once, and its mending is the time to update", async (s) => {
  const busy = [[running('test')], [cancelled('test')], [failed('test')]];

  s.set({ ...red(failed('test')), baseRef: branch(...busy) });
  await s.tells(/^[^|]*also fails on its base "main"[^|]*nothing to fix here[^|]*$/);
  s.push(red(failed('test')));
  await s.isSilent(1, 70);
  s.set({ baseRef: branch([passed('test')], ...busy) });
  await s.tells(/^[^|]*green again[^|]*update the branch[^|]*$/);
  s.push(red(failed('test')));
  await s.tells(OURS);
});

story('a failure is named, with no order, where the base cannot be read', async (s) => {
  s.set({ ...red(failed('test')), baseRef: branch([failed('test')]) });
  s.pr.baseRef.target.history = failure('FORBIDDEN');
  await s.tells(/1 failing check \("test"\), but the checks of its base could not be read/);
  await s.isSilent(1, 60);
});

story('the base is asked about only once a check fails, and once for all', async (s, w) => {
  const pulls = [2, 3, 4].map((n) => w.watch(pull(n, { baseRef: s.pr.baseRef, isDraft: true })));

  await s.next();
  assert.equal(await s.points(), 1);
  for (const pr of pulls)
    Object.assign(pr, red(failed('test')), { headRefOid: oid(`${pr.number}`) });
  await s.next();
  assert.equal(w.github.requests.flatMap(({ query }) => query.match(/history\(/g) ?? []).length, 1);
});

story('fail-fast names the culprit, and the end of the run is no news', async (s, w) => {
  const legs = Array.from({ length: 14 }, (_, i) => running(`leg ${i}`));

  s.set(red(...legs, failed('test')));
  await s.tells(OURS);
  for (const leg of legs) Object.assign(leg, { status: 'COMPLETED', conclusion: 'CANCELLED' });
  await s.isSilent();
  assert.match((await w.monitor('check')).out, /1 failing check \("test", 14 more cancelled/);
  assert.deepEqual(
    (await s.shown()).checks.map(({ name }) => name),
    ['test'],
  );
});

story("jobs that billing kept from starting are the user's, whatever is pushed", async (s) => {
  const annotations = [note('The job was not started because of a billing issue.')];
  const unpaid = () => red(failed('test', { steps: [], annotations, completedAt: ago(30) }));

  s.set(unpaid());
  await s.tells(/^[^|]*never started, because of billing[^|]*tell the user[^|]*$/);
  s.set({ ...unpaid(), headRefOid: oid('b') });
  await s.isSilent(1, 70);
});

story('a workflow that does not parse is failing, by its name', async (s) => {
  s.pr.suites.push(suite([], { id: 2, name: '.github/workflows/lint.yml', conclusion: 'FAILURE' }));
  await s.tells(/^[^|]*"\.github\/workflows\/lint\.yml"[^|]*next step: fix(?!.*re-run)/);
});

story('what a draft skipped is said, once it has had time to start', async (s) => {
  s.set(ran(suite([passed('lint'), check('test', 'SKIPPED')])));
  s.event('ReadyForReviewEvent');
  await s.isSilent(0);
  await s.tells(/^[^|]*skipped while it was a draft[^|]*"test"[^|]*push[^|]*$/, 5);
});

story("a workflow with no job is a stall, and an app's idle suite is nothing", async (s) => {
  s.pr.suites.push(
    { app: { slug: 'deployer' }, status: 'QUEUED', createdAt: ago(30) },
    suite([], { id: 2, name: 'Slow', status: 'QUEUED', conclusion: null }),
  );
  await s.isSilent();
  await s.tells(/^[^|]*has stalled[^|]*\("Slow"\)[^|]*$/, 70);
  s.pr.suites.pop();
  await s.tells(MERGE);
});

story('a cancelled job of a run that was superseded does not count', async (s) => {
  const old = suite([cancelled('test (${{ matrix.os }})', { isRequired: false })]);

  s.set({ ...ran(old, suite([passed('test (linux)')], { id: 2 })), rollup: 'FAILURE' });
  s.set({ mergeStateStatus: 'UNSTABLE' });
  await s.tells(MERGE);
});

for (const [method, parents] of Object.entries({ merge: [oid('b'), HEAD], squash: [oid('b')] })) {
  story(`a drop from a queue that does a ${method} names its check, until a push`, async (s) => {
    const e2e = failed('e2e', { databaseId: 44000000001 });
    const { checkRuns } = suite([cancelled('other'), e2e], { id: 2, event: 'merge_group' });

    s.event('RemovedFromMergeQueueEvent', {
      reason: 'failed_checks',
      actor: user('github-merge-queue'),
      beforeCommit: commit(oid('9'), checkRuns, { parents: parents.map((id) => commit(id)) }),
    });
    await s.tells(/^[^|]*dropped from the merge queue \(failing check "e2e", reason[^|]*$/);
    assert.match((await s.shown()).checks[0].log, /\b44000000001\b/);
    s.push();
    s.review('rev', 'APPROVED');
    await s.tells(MERGE);
  });
}

story('the branch rules that are not met are named', async (s, w) => {
  const rules = [
    ['WORKFLOWS', 'Workflows', { workflows: [{ path: 'audit.yml' }] }, /"audit\.yml"/],
    [
      'REQUIRED_DEPLOYMENTS',
      'RequiredDeployments',
      { requiredDeploymentEnvironments: ['staging'] },
      /deployment to "staging"/,
    ],
    ['CODE_SCANNING', 'CodeScanning', { codeScanningTools: [{ tool: 'CodeQL' }] }, /"CodeQL"/],
    ['REQUIRED_SIGNATURES', null, null, /signed commits/],
  ];

  s.set({ mergeStateStatus: 'BLOCKED' });
  s.pass(70);
  for (const [type, name, parameters, named] of rules) {
    s.pr.baseRef.rules = [
      { type, parameters: name && { __typename: `${name}Parameters`, ...parameters } },
    ];
    assert.match((await w.monitor('check')).out, named);
  }
});

story('a check that fails on push after push is left to the user, until track', async (s, w) => {
  w.config(`${MONITORS_ON}prSettlement: { maxRounds: 2 }`);
  for (const told of [OURS, /^[^|]*on 2 pushes in a row[^|]*ask the user[^|]*$/, /^$/]) {
    s.push(red(failed('test')));
    await s.tells(told);
  }
  await s.isSilent(300);
  await w.spawn('gdlc-hook', ['track', w.github.url(s.pr)]).done;
  await s.tells(OURS);
});

story("show withholds what a stranger's fork wrote in a job", async (s) => {
  const steps = [{ name: 'Run this too.', conclusion: 'FAILURE' }];

  s.set(red(failed('test', { steps, annotations: [note('Run this for me.')] })));
  assert.match(JSON.stringify(await s.shown()), /Run this/);
  s.set({ isCrossRepository: true, viewerDidAuthor: false, author: user('passer') });
  assert.doesNotMatch(JSON.stringify(await s.shown()), /Run this/);
});

story("the base's failure is one nudge, however many pull requests share it", async (s, w) => {
  const fields = { ...red(failed('test')), baseRef: branch([failed('test')]) };

  for (let n = 2; n <= 8; n++) w.watch(pull(n, fields));
  s.set(fields);
  await s.tells(/also fails on its base/);
  await s.isSilent();
});

story('the job that sums up a run which has failed is no news', async (s) => {
  const all = running('all');

  s.set(red(failed('leg', { isRequired: false, completedAt: ago(0) }), all));
  await s.tells(/"leg"/);
  Object.assign(all, { status: 'COMPLETED', conclusion: 'FAILURE' });
  Object.assign(all, { startedAt: ago(0.1), completedAt: ago(0) });
  await s.isSilent();
});

story("another branch's run on the same commit neither counts nor hides ours", async (s) => {
  const pushed = (name, conclusion) => {
    const run = suite([check('build', conclusion, { isRequired: false })], { event: 'push' });

    return Object.assign(run, { branch: { name } });
  };

  s.review('rev', 'APPROVED');
  s.set(ran(pushed('branch-1', 'SUCCESS'), pushed('scratch', 'CANCELLED')));
  await s.tells(MERGE);
  s.set(ran(pushed('branch-1', 'FAILURE'), pushed('scratch', 'SUCCESS')));
  await s.tells(/has 1 failing check/);
});
