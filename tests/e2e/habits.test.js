// What a repository's last merged pull requests teach, and what they may not.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {
  ago,
  asked,
  bot,
  card,
  check,
  commit,
  issue,
  oid,
  pull,
  ran,
  remark,
  suite,
  user,
} from '../support/items.js';
import { past, status, teams } from '../support/past.js';
import { MERGE, Story, branch, green, on, red, story } from '../support/story.js';
import { BOARD, MONITORS_ON, scenario } from '../support/world.js';

const team = (name, habit, body) =>
  story(name, async (s, w) => {
    past(w.github, habit);
    await body(s, w);
  });
const learnings = (w) => w.github.requests.filter(({ query }) => query.includes('mergedBy'));
const own = (w, text) => w.config(`prSettlement: { ${text} }`, w.home);
const passing = () => check('test', 'SUCCESS');

team(
  'a check that always reports is waited for, and named once it is overdue',
  teams.jenkins,
  async (s, w) => {
    s.push();
    s.review('rev', 'APPROVED');
    await s.isSilent(1, 30);
    assert.equal((await w.monitor('check --wait --until checks --timeout 0s')).status, 8);
    await s.tells(/reports on every pull request here has not \("jenkins"\)/, 15);
    await s.isSilent(60);
    s.pr.checks.push(status('jenkins', 'SUCCESS', 0));
    await s.tells(MERGE);
  },
);

for (const [name, habit, count] of [
  ['runs only for some paths', (at, i) => (i % 4 ? teams.jenkins(at) : {})],
  ['was seen on too few', teams.jenkins, 4],
  ['runs once it is merged', (at) => ({ others: [status('backport', 'SUCCESS', at - 15000)] })],
  ['is a job of a workflow that has run', teams.redJob],
  [
    "was on strangers' closed pull requests alone",
    (at) => ({ ...teams.jenkins(at), state: 'CLOSED' }),
  ],
])
  story(`a check is not waited for that ${name}`, async (s, w) => {
    past(w.github, habit, count);
    await s.tells(MERGE);
  });

for (const [name, habit] of [
  ['an app', teams.mergeBot],
  ['a robot', (at) => ({ ...teams.robot(at), mergedBy: user('helper') })],
  ['an app, by a push', teams.byPush],
])
  team(`nothing is merged by hand where ${name} lands the work`, habit, async (s, w) => {
    await s.isSilent();
    assert.match((await w.monitor('check')).out, /waiting for "\w+", which usually merges here/);
    await s.tells(/"\w+" usually merges here, but has not merged it.*do not merge it by hand/, 10);
    assert.deepEqual((await s.shown()).commands, []);
    await s.isSilent(60);
  });

for (const [name, habit] of [
  ['one maintainer', () => ({ mergedBy: user('lead') })],
  ['an app and people', (at, i) => (i % 2 ? teams.mergeBot() : {})],
  [
    "an app, of apps' own alone",
    (at, i) => (i < 17 ? { ...teams.mergeBot(), author: bot('bumper') } : {}),
  ],
])
  team(`work that is merged by ${name} is merged as usual`, habit, (s) => s.tells(MERGE));

team(
  "the landing tool's comment or check is to be read when it changes",
  teams.mergeBot,
  async (s) => {
    const comment = s.comment('lander[bot]', 'Testing it.');

    await s.tells(/has a new comment or check from "lander".*read it.*do not merge it by hand/);
    await s.isSilent(1, 60);
    Object.assign(comment, { body: 'Dropped.', lastEditedAt: ago(0) });
    await s.tells(/has a new comment or check from "lander"/);
    assert.equal((await s.shown()).toRead[0].body, 'Dropped.');
    for (const conclusion of ['NEUTRAL', 'FAILURE']) {
      const checkSuite = { app: { slug: 'lander' } };

      s.pr.checks[1] = check('Queue', conclusion, {
        checkSuite,
        isRequired: false,
        completedAt: ago(0),
      });
      await s.tells(
        /^[^|]*has a new comment or check from "lander", which usually merges here \(its check "Queue"\)[^|]*$/,
      );
    }
  },
);

story(
  'a pull request that a commit closed has landed, and that commit is followed',
  async (s, w) => {
    const deploy = check('deploy', null);
    const closer = { ...branch([deploy]).target, parents: [commit(oid('0'), [])] };

    s.event('ClosedEvent', { actor: bot('pusher'), closer });
    s.set({ state: 'CLOSED' });
    await s.tells(/is merged -- next step: verify that linked issues are closed\n$/);
    assert.equal((await w.monitor('check')).status, 0);
    Object.assign(deploy, { status: 'COMPLETED', conclusion: 'FAILURE' });
    await s.tells(/has a failure on "main" since its merge/, 2);
  },
);

team("a robot's words are no feedback, but are read before the merge", teams.robot, async (s) => {
  s.comment('helper', 'Welcome.');
  s.push(red(check('test', null)));
  await s.isSilent();
  s.push({ ...green(), mergeStateStatus: 'CLEAN' });
  s.review('rev', 'APPROVED');
  await s.tells(MERGE);
  s.push();
  s.comment('helper', 'Ready.');
  s.review('rev', 'APPROVED');
  await s.tells(/^[^|]*read the comment by "helper" with show, then merge it/);
});

team(
  "a robot's rejection and its thread still count, and its approval is no person's",
  teams.robot,
  async (s) => {
    const thread = s.thread('helper');

    s.review('helper', 'CHANGES_REQUESTED');
    await s.tells(/CHANGES_REQUESTED.*unresolved review thread/);
    s.resolve(thread);
    s.pr.latestOpinionatedReviews = [];
    s.review('helper', 'APPROVED');
    await s.tells(/only a bot's approval/);
  },
);

team(
  'a maintainer who answers everyone within hours is no robot',
  (at) => ({ comments: [remark('lead', at - 90)] }),
  async (s, w) => {
    s.comment('lead', 'Wait.');
    await s.tells(/held by feedback/);
    w.config(`${MONITORS_ON}prSettlement: { robots: [lead] }`);
    assert.equal((await w.monitor('check')).status, 1);
    own(w, 'robots: [lead]');
    await s.tells(/read the comment by "lead"/);
  },
);

team("the user's reviewBots wins over a habit", teams.robot, async (s, w) => {
  own(w, 'reviewBots: [helper]');
  s.comment('helper');
  await s.tells(/held by feedback/);
});

const slow = (at) => ({
  jobs: [check('slow', 'SUCCESS', { startedAt: ago(at), completedAt: ago(at - 180) })],
});

team('a job that runs far past its usual time has stalled', slow, async (s) => {
  s.push(red(passing(), check('slow', null)));
  await s.isSilent(120);
  s.push(red(check('test', null), check('slow', null), check('new', null)));
  await s.isSilent(59);
  await s.tells(/far longer than it takes here \("test"\)/, 2);
  await s.isSilent(240);
});

for (const setting of ['', 'stalledAfter: 2h'])
  scenario(
    `where reviews take days, ${setting || 'one is chased only when it is late'}`,
    async (w) => {
      const s = await Story.open(w, {
        reviewDecision: 'REVIEW_REQUIRED',
        mergeStateStatus: 'BLOCKED',
        ...asked(user('rev')),
      });

      past(w.github, teams.slowReviews);
      own(w, setting);
      await s.isSilent(45, ...(setting ? [] : [2 * 24 * 60]));
      await s.tells(/a requested review has not come/, setting ? 20 : 24 * 60);
    },
  );

team(
  'an optional check that is red on all that was merged is not ours to fix',
  teams.redJob,
  async (s) => {
    const nightly = check('nightly', 'FAILURE', { isRequired: false });

    s.set(ran(suite([passing(), nightly])));
    await s.tells(
      /^[^|]*but for "nightly", which also failed on.*ask the user whether to merge\n$/,
    );
    nightly.isRequired = true;
    await s.tells(/1 failing check \("nightly"\)/);
  },
);

team(
  'the habits are read once a day for all sessions, and a failure does not wait for them',
  teams.robot,
  async (s, w) => {
    s.comment('helper');
    s.set(red(check('test', 'FAILURE'), check('docs', 'FAILURE', { isRequired: false })));
    w.github.always = (_, record) => record.query.includes('mergedBy') || w.github.answer(record);
    await s.tells(/^[^|]*failing checks[^|]*$/);
    assert.equal(learnings(w).length, 1);
    w.github.always = null;
    w.github.requests = [];
    await s.isSilent(1, 1);
    w.session = 's2';
    w.watch(s.pr);
    await w.once();
    await w.monitor('check');
    assert.deepEqual(
      learnings(w).map(({ cost }) => cost),
      [2],
    );

    const folder = `${w.home}/.local/state/gdlc/ledger`;
    const file = `${folder}/${fs.readdirSync(folder).find((name) => name.startsWith('habits.'))}`;

    w.write(file, fs.readFileSync(file, 'utf8').replace(/\d{13}/, Date.now() - 25 * 3600000));
    await w.once();
    assert.equal(learnings(w).length, 2);
  },
);

team(
  'habits that cannot be read give no order, and then leave the merge to the user',
  teams.mergeBot,
  async (s, w) => {
    w.github.always = (_, record) =>
      record.query.includes('mergedBy') ? [503, ''] : w.github.answer(record);
    await s.isSilent(1, 1);
    await s.tells(/cannot be judged.*is settled|no verdict/, 15);
    await s.isSilent(1, 1, 1, 1, 1, 1);
    await s.tells(/how work is landed here could not be read.*ask the user whether to merge/);
  },
);

team(
  'doctor shows what was learned, and from how many',
  (at) => ({ ...teams.jenkins(at), ...teams.robot(at), ...teams.mergeBot(), ...teams.redJob(at) }),
  async (s, w) => {
    const rows = (await w.monitor('doctor')).out
      .split('\n')
      .filter((row) => row.includes(' habits '));

    assert.deepEqual(
      rows.map((row) => row.replace(/^ok +habits +/, '')),
      [
        'acme/app: learned from 20 merged pull requests',
        '"lander" usually merges here',
        'robots: "helper"',
        'a first review comes within 20m',
        'checks on every pull request: "test", "nightly", "jenkins"',
        'optional checks that usually fail: "nightly"',
      ],
    );
  },
);

team(
  'show merges as the repository does, and pins the head',
  (at, i) => ({ mergeCommit: { messageHeadline: `Fix ${i}`, parents: [{}] } }),
  async (s) => {
    const command = async () => (await s.shown()).commands[0].command;

    assert.equal(
      await command(),
      `gh pr merge 1 -R acme/app --rebase --match-head-commit ${s.pr.headRefOid}`,
    );
    s.pr.repository.rebaseMergeAllowed = false;
    assert.match(await command(), /--squash/);
    s.pr.baseRef.rules = [
      {
        type: 'PULL_REQUEST',
        parameters: { __typename: 'PullRequestParameters', allowedMergeMethods: ['MERGE'] },
      },
    ];
    assert.match(await command(), /--merge /);
  },
);

scenario("mergeAlone is the user's to set, and needs nobody's review to be wanted", async (w) => {
  const s = await Story.open(w);
  const step = async () => (await s.shown()).findings[0].nextStep;

  w.config(`${MONITORS_ON}prSettlement: { mergeAlone: true }`);
  assert.match(await step(), /^ask the user/);
  w.config(MONITORS_ON);
  own(w, 'mergeAlone: true');
  assert.equal(await step(), 'merge it');
  s.set(asked(user('rev')));
  assert.match(await step(), /^wait/);
});

const OVERDUE = /reports on every pull request here has not \("build"\)/;
// A workflow of its own, whose one job starts at that time and takes five minutes.
const build = (conclusion, at) =>
  suite([check('build', conclusion, { startedAt: ago(at), completedAt: ago(at - 5) })], {
    id: 2,
    name: 'Build',
  });
const built = (conclusion, after) => (at) => ({ others: build(conclusion, at - after).checkRuns });

team('a workflow that is started by hand before each merge is due', built('SUCCESS', 120), (s) =>
  s.tells(OVERDUE),
);

team('a workflow that ends after each merge is not due', built('SUCCESS', 14398), (s) =>
  s.tells(MERGE),
);

for (const [before, told] of [
  ['SUCCESS', OVERDUE],
  ['SKIPPED', MERGE],
])
  team(`a workflow is skipped whole, and was ${before} before`, built(before, 0), async (s) => {
    s.set(ran(suite([passing()]), build('SKIPPED', 30)));
    await s.tells(told);
  });

team('a job that is skipped beside one that ran is not due', teams.redJob, async (s) => {
  s.set(ran(suite([passing(), check('nightly', 'SKIPPED')])));
  await s.tells(MERGE);
});

team(
  'a status that is slow here does not hide a check that never came',
  (at) => ({ others: [status('build', 'SUCCESS', at - 5), status('gate', 'SUCCESS', at - 600)] }),
  async (s) => {
    s.push();
    s.review('rev', 'APPROVED');
    s.pr.checks.push(status('gate', 'PENDING', 0));
    await s.isSilent();
    await s.tells(OVERDUE, 65);
  },
);

const critic = (at) => ({ reviews: [{ author: bot('critic'), submittedAt: ago(at - 8) }] });

team('an app that reviews all unasked is waited for, and then named', critic, async (s, w) => {
  s.set({ createdAt: ago(0) });
  await s.isSilent(1, 15);
  await s.tells(/reviews nearly every pull request here has not \("critic"\).*ask the user/, 10);
  assert.match((await w.monitor('doctor')).out, /"critic" reviews within 8m/);
  s.review('critic[bot]', 'COMMENTED');
  await s.tells(MERGE);
});

team(
  'an app that reviews only some is not waited for',
  (at, i) => (i % 4 ? critic(at) : {}),
  (s) => s.tells(MERGE),
);

team(
  'an optional status that is pending on all that was merged is not waited for',
  (at) => ({ others: [status('deploy', 'PENDING', at - 5)] }),
  async (s, w) => {
    s.pr.checks.push(status('deploy', 'PENDING', 0, { isRequired: true }));
    await s.isSilent();
    s.pr.checks.at(-1).isRequired = false;
    await s.tells(/^[^|]*"deploy", which stays pending on all.*ask the user whether to merge\n$/);
    assert.match((await w.monitor('doctor')).out, /optional checks that stay pending: "deploy"/);
  },
);

// These need no history.
story('a required status that stays pending is a stall, ahead of an old approval', async (s) => {
  s.push({ ...red(passing()) });
  s.pr.checks.push(status('UI Review', 'PENDING', 0, { isRequired: true }));
  await s.isSilent(50);
  await s.tells(/^[^|]*required status stays pending.*"UI Review"[^|]*$/, 15);
});

for (const run of [
  () => check('CLA Assistant', 'FAILURE'),
  () => status('license/cla', 'PENDING'),
  () => status('EasyCLA', 'FAILURE'),
])
  story(`${run().name ?? run().context} is for the person to sign`, async (s) => {
    s.set({ checks: [passing(), run()] });
    await s.tells(/^[^|]*contributor agreement.*ask the user to sign it[^|]*$/);
    await s.isSilent(40, 60);
  });

story("an app's red verdict is not final while the jobs that feed it run", async (s) => {
  const leg = check('leg', null);

  s.push(red(passing(), leg));
  s.pr.checks.push(
    status('codecov/project', 'FAILURE', 0),
    status('jenkins', 'FAILURE', 0, { isRequired: true }),
  );
  await s.tells(/1 failing check \("jenkins"\)/);
  Object.assign(leg, { status: 'COMPLETED', conclusion: 'SUCCESS' });
  await s.tells(/"codecov\/project"/);
});

for (const [options, minutes, told] of [
  [undefined, 90, /still In Progress.*set its Status to In Review/],
  [undefined, 20, /^$/],
  [['Todo', 'In progress', 'Done'], 90, /^$/],
])
  scenario(
    `In Progress ${minutes} min after its pull request, with ${options ?? 'In review'}`,
    async (w) => {
      const projectItems = [card('In progress', { options, updatedAt: ago(200) })];

      w.config(MONITORS_ON + BOARD);
      w.activate(
        issue(5, {
          projectItems,
          closedByPullRequestsReferences: [pull(6, { createdAt: ago(minutes) })],
        }),
      );
      assert.match((await w.once()).out, told);
    },
  );

for (const viewerDidAuthor of [true, false])
  story(
    `a parent ${viewerDidAuthor ? "of the user's own is" : "of someone else's is not"} watched too`,
    async (s, w) => {
      s.set(on(w.github.put(pull(9, { viewerDidAuthor, mergeable: 'CONFLICTING' }))));

      const told = (await s.next()) + (await s.next()) + (await s.next());
      assert.equal(/#9 has a conflict/.test(told), viewerDidAuthor);
    },
  );

for (const baseRefName of ['gh/ann/7/base', 'graphite-base/7'])
  story(`${baseRefName} is no place to merge into`, async (s) => {
    s.set({ baseRefName });
    await s.tells(/only a stacking tool uses.*do not merge it on GitHub/);
  });

for (const [body, told] of [
  ['* **#2**\n* **#1** 👈\n* `main`', MERGE],
  ['<!-- stack -->\nThe stack.', MERGE],
  ['- #12 must land first', /held by feedback/],
  ['Do not merge #1 yet.', /held by feedback/],
])
  story(`under the user's login: ${JSON.stringify(body)}`, async (s) => {
    s.comment('agent', body);
    await s.tells(told);
  });

story('a label that says it is not ready holds the merge', async (s) => {
  s.set({ labels: [{ name: 'status: not-ready' }] });
  await s.tells(/is held.*"status: not-ready".*do not merge/);
});

for (const [isCrossRepository, minutes, told] of [
  [true, 0, /"preview".*read why; if a fork needs a maintainer's permission/],
  [true, 3, /"preview".*fix or re-run/],
  [false, 0, /"preview".*fix or re-run/],
])
  story(`a status fails after ${minutes} min, from a fork: ${isCrossRepository}`, async (s) => {
    s.push({ ...green(), isCrossRepository });
    s.pass(minutes);
    s.pr.checks.push(status('preview', 'FAILURE', 0));
    await s.tells(told);
  });
