// Every command has the same memory, the same story and the same clock.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { ago, check, commit, oid, pull, ran, suite } from '../support/items.js';
import { MERGE, Story, green, red, story } from '../support/story.js';
import { MONITORS_ON, scenario } from '../support/world.js';

const swept = async (w, flags = '--repo acme/app') =>
  JSON.parse((await w.monitor(`sweep --json ${flags}`)).out).items[0];
const elsewhere = (w) => ({ cwd: w.folder('elsewhere') });

story('after "stop trying", a sweep says so too, and writes nothing', async (s, w) => {
  for (let i = 0; i < 5; i++) {
    s.push(red(check('test', 'FAILURE')));
    await s.tells(i < 4 ? /fix or re-run/ : /stop trying/);
  }

  const ledger = fs.readFileSync(w.ledger, 'utf8');
  const item = await swept(w);

  assert.equal(item.turn, 'user');
  assert.match(item.findings[0].nextStep, /stop trying/);
  assert.match((await w.monitor('check acme/app#1', elsewhere(w))).out, /stop trying/);
  assert.equal(fs.readFileSync(w.ledger, 'utf8'), ledger);
});

story("a project's merge: ask holds in another folder", async (s, w) => {
  w.config(`${MONITORS_ON}prSettlement: { merge: ask }\n`);
  await s.tells(/ask the user whether to merge/);
  assert.match((await w.monitor('show acme/app#1', elsewhere(w))).out, /ask the user whether/);
});

scenario("a branch's pull request is the user's to merge in every command", async (w, github) => {
  w.repo();
  w.git('switch -c branch-1');
  w.push();
  w.point();
  github.put(pull(1));
  assert.match((await w.once()).out, /ask the user whether to merge/);
  for (const options of [{}, elsewhere(w)])
    assert.match((await w.monitor('show acme/app#1', options)).out, /ask the user whether/);
});

scenario("a sweep gives the user's own ready pull request to the user", async (w, github) => {
  github.put(pull(1));
  for (const flags of ['--repo acme/app', '--mine']) {
    const { turn, nextMove } = await swept(w, flags);
    assert.deepEqual([turn, nextMove], ['user', 'agent']);
  }
});

story('a sweep gives a thread that was answered to its reviewer', async (s, w) => {
  s.comment('lead');
  s.push();
  s.review('rev', 'APPROVED');
  await s.agentReplies(s.thread('rev'));

  const { turn, nextMove } = await swept(w);
  assert.deepEqual([turn, nextMove], ['reviewer', 'rev']);
});

story("the user's own words hold in the next session", async (s, w) => {
  w.repo();
  await s.agentComments('A note.');
  s.pass(5);
  s.comment('agent', 'Do not merge yet.');
  await s.tells(/held by feedback.*the user/);
  w.session = 's2';

  const input = w.event('SessionStart', { source: 'startup' });
  await w.hook('SessionStart', { source: 'startup' });
  assert.match((await w.spawn('gdlc-monitor', ['hook'], { input }).done).out, /#1 [^.]*feedback/);
  await w.spawn('gdlc-hook', ['track', 'acme/app#1']).done;
  await s.tells(/held by feedback.*the user/);
  assert.deepEqual(
    (await s.shown()).feedback.map(({ body }) => body),
    ['Do not merge yet.'],
  );
});

const SIGNED = { __typename: 'GpgSignature', isValid: true, wasSignedByGitHub: true };

// A new head that GitHub has made, whose first parent is the last.
function pushOnTheWeb(s, ...otherParents) {
  const before = commit(s.pr.headRefOid, null, { checkSuites: s.pr.suites });

  s.push(green());

  const made = { signature: SIGNED, committedViaWeb: true, parents: [before, ...otherParents] };
  const head = { ...s.pr.head(), ...made, messageHeadline: "Merge branch 'main' into topic" };

  s.set({ commits: [head, before].reverse().map((commit) => ({ commit })) });
}

const BASE = { oid: oid('ba5e') };

for (const seen of [false, true])
  story(
    `an update of the branch answers no objection${seen ? ' that was told' : ''}`,
    async (s) => {
      s.comment('lead', 'This is wrong.');
      if (seen) await s.tells(/held by feedback/);
      pushOnTheWeb(s, BASE);
      await s.tells(seen ? /^$/ : /held by feedback/);
      assert.equal((await s.shown()).result, 'work');
    },
  );

story('an update of the branch answers no request for changes', async (s) => {
  s.review('rev', 'CHANGES_REQUESTED');
  pushOnTheWeb(s, BASE);
  await s.tells(/address the review, push/);
});

story('a commit with one parent is work, whatever its title', async (s) => {
  pushOnTheWeb(s);
  await s.tells(/approval is of an earlier commit/);
});

story("a merge of the pull request's own commits is work", async (s) => {
  pushOnTheWeb(s, { oid: oid('c41d') });
  s.pr.commits.unshift({ commit: { oid: oid('c41d') } });
  await s.tells(/approval is of an earlier commit/);
});

for (const [isRequired, told] of [
  [false, MERGE],
  [true, /1 failing check/],
])
  story(
    `a cancelled job that a later run skips, ${isRequired ? 'required' : 'optional'}`,
    async (s) => {
      const run = (id, conclusion) =>
        suite([check('e2e', conclusion, { isRequired })], { id, name: 'E2E', conclusion });

      s.set({ ...ran(s.pr.suites[0], run(2, 'CANCELLED'), run(3, 'SKIPPED')), rollup: 'FAILURE' });
      await s.tells(told);
    },
  );

story('a suite that failed to start has failed, though it has no run', async (s) => {
  s.pr.suites.push({ status: 'COMPLETED', conclusion: 'STARTUP_FAILURE', workflowRun: null });
  await s.tells(/fix the workflow file/);
});

// GitHub's clock is the true one, and ours is off by so many seconds.
function offBy(s, seconds) {
  s.w.github.now = () => Date.now() - seconds * 1000;
  return (minutes = 0) => ago(minutes, s.w.github.now());
}

scenario(
  'with our clock fast, what the user writes as the watch begins counts',
  async (w, github) => {
    const now = offBy({ w }, 10);
    const pr = github.put(pull(1, { comments: [] }));

    await w.after('gh pr create -f', github.url(pr));
    pr.comments.push({
      author: pr.author,
      viewerDidAuthor: true,
      body: 'Do not merge',
      createdAt: now(),
    });
    assert.match((await w.once()).out, /held by feedback.*the user/);
  },
);

story("with our clock slow, the agent's own review is no feedback", async (s, w) => {
  const now = offBy(s, -15);
  const command = 'gh pr review 1 -R acme/app --comment -b Done';
  const review = s.review('agent', 'COMMENTED', 'Done');

  await w.before(command);
  review.submittedAt = now();
  await w.after(command);
  assert.match((await w.once()).out, MERGE);
});

scenario(
  'with our clock three hours fast, nothing stalls, and doctor says so',
  async (w, github) => {
    const s = await Story.open(w, {
      reviewDecision: 'REVIEW_REQUIRED',
      mergeStateStatus: 'BLOCKED',
    });

    s.pass(150);
    offBy(s, 3 * 3600);
    await s.isSilent();
    assert.match((await w.monitor('doctor')).out, /warn +clock +this machine's is 3h ahead of/);
    s.merge([check('deploy', 'FAILURE')]);
    s.pass(180);
    await s.tells(/has a failure on "main" since its merge/);
    github.now = Date.now;
    assert.doesNotMatch((await w.monitor('doctor')).out, /clock/);
  },
);

scenario('a check that is dated in the future hides no stall', async (w) => {
  const s = await Story.open(w, { reviewDecision: 'REVIEW_REQUIRED', mergeStateStatus: 'BLOCKED' });

  s.pr.checks[0].completedAt = ago(-100000);
  await s.tells(/has stalled: it needs a review/, 61);
});
