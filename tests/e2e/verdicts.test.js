// Holds, feedback, stalls and the settings of prSettlement.
import assert from 'node:assert/strict';
import { failure } from '../support/graph.js';
import {
  HEAD,
  ago,
  asked,
  check,
  pending,
  pull,
  remark,
  review,
  thread,
  user,
} from '../support/items.js';
import { MONITORS_ON, scenario } from '../support/world.js';

const MERGE = /^[^|]*is settled[^|]* merge it\n$/;
const SILENT = /^$/;
const bot = (login) => ({ author: { __typename: 'Bot', login }, authorAssociation: 'NONE' });
const labelled = (...names) => ({ labels: names.map((name) => ({ name })) });
const approved = { latestOpinionatedReviews: [review('rev', 'APPROVED')] };
const ofRun = (databaseId) => ({
  checkSuite: { workflowRun: { databaseId, event: 'push', workflow: { name: 'CI' } } },
});
const still = {
  createdAt: ago(200),
  updatedAt: ago(200),
  checks: [check('test', 'SUCCESS', { startedAt: ago(200) })],
};
const blocked = { ...still, mergeStateStatus: 'BLOCKED' };
const unreviewed = { ...blocked, reviewDecision: 'REVIEW_REQUIRED' };
const suite = (status, conclusion) => [
  {
    status,
    conclusion,
    createdAt: ago(200),
    workflowRun: { event: 'pull_request', workflow: { name: 'Fork' } },
  },
];
const required = (...contexts) => ({ refUpdateRule: { requiredStatusCheckContexts: contexts } });
const ruleset = (context) => ({
  rules: [
    {
      parameters: {
        __typename: 'RequiredStatusChecksParameters',
        requiredStatusChecks: [{ context }],
      },
    },
  ],
});
const closedBy = (login, ...more) => ({
  state: 'CLOSED',
  timelineItems: [...more, { __typename: 'ClosedEvent', createdAt: ago(1), actor: user(login) }],
});
const optional = (name, conclusion) => ({
  checks: [check('test', 'SUCCESS'), check(name, conclusion, { isRequired: false })],
  mergeStateStatus: 'UNSTABLE',
});

// Name, state, the line, the exit status of check, and the settings.
const cases = [
  ...[
    'do not merge',
    'DO-NOT-MERGE/hold',
    'DoNotMerge',
    'StatusOnHoldNow',
    'never merge',
    "Don't merge",
    '🚧WIP',
    'status: on hold',
    'Blocked ⛔',
    'OnHold',
    'onhold',
    'WIP (not blocked)',
  ].map((name) => [
    `the label ${name}`,
    labelled('bug', name),
    /is held \(it has the label "[^"]*"\) -- next step: wait/,
    8,
  ]),
  [
    'labels that only contain a hold',
    labelled('threshold', 'unblocked', 'wipe', 'merge'),
    MERGE,
    0,
  ],
  [
    'labels that deny a hold',
    labelled('not blocked', 'status: No Longer Blocked', 'off-hold', 'no merge conflicts'),
    MERGE,
    0,
  ],
  ["a label of the project's", labelled('QA: Pending'), /is held/, 8, 'holdLabels: [qa pending]'],
  [
    'a label in another script',
    labelled('ЖДЁМ!', '🚧'),
    /is held \(.*ЖДЁМ.*🚧/,
    8,
    'holdLabels: [ждём, 🚧]',
  ],
  [
    'reviews still to come',
    asked(user('rev'), { __typename: 'Team', slug: 'core' }, bot('copilot').author),
    /by "rev" is still.*the team "core".*"copilot".*wait/,
    8,
  ],
  ['a reviewer who cannot be named', asked(null), /a review by someone/, 8],
  [
    'an approval of an earlier commit',
    { latestOpinionatedReviews: [review('rev', 'APPROVED', 'e'.repeat(40))] },
    /approval is of an earlier commit.*ask the user/,
    1,
  ],
  [
    "a writer's rejection that the decision passes over",
    { latestOpinionatedReviews: [review('a', 'APPROVED'), review('b', 'CHANGES_REQUESTED')] },
    /CHANGES_REQUESTED \(by "b"\)/,
    1,
  ],
  [
    'one approval of the head among earlier ones',
    {
      latestOpinionatedReviews: [review('a', 'APPROVED', 'e'.repeat(40)), review('b', 'APPROVED')],
    },
    MERGE,
    0,
  ],
  [
    'a tip ahead of the head',
    { headRef: { target: { __typename: 'Commit', oid: 'f'.repeat(40) } } },
    /branch is ahead.*wait/,
    8,
  ],
  [
    'stacked on an open pull request',
    { baseRefName: 'part-1', baseRef: { associatedPullRequests: [pull(5)] } },
    /stacked on acme\/app#5.*wait/,
    8,
  ],
  [
    'a default branch that is itself a head',
    { baseRef: { associatedPullRequests: [pull(5)] } },
    MERGE,
    0,
  ],
  [
    'a hold with no approval',
    { ...labelled('wip'), reviewDecision: null },
    /^[^|]*is held[^|]*$/,
    8,
  ],
  [
    'a conflict in an archived repository',
    { ...still, mergeable: 'CONFLICTING', repository: { ...pull(1).repository, isArchived: true } },
    /^[^|]*has stalled: its repository is archived[^|]*$/,
    8,
  ],
  [
    'work that the base has already',
    {
      potentialMergeCommit: { oid: HEAD },
      baseRef: { target: { __typename: 'Commit', oid: HEAD } },
    },
    /would change nothing.*whether to close it/,
    1,
  ],
  ['a hold while checks run', { ...labelled('wip'), ...pending() }, SILENT, 8],
  ['labels that cannot be read', { labels: failure('SERVICE_UNAVAILABLE') }, SILENT, 3],
  [
    'every check skipped',
    { checks: [check('a', 'SKIPPED'), check('b', 'SKIPPED')] },
    /has no check.*ask the user/,
    1,
  ],
  ['some checks skipped', { checks: [check('a', 'SKIPPED'), check('b', 'SUCCESS')] }, MERGE, 0],
  [
    'a failure that a later run skipped',
    { checks: [check('t', 'FAILURE', ofRun(1)), check('t', 'SKIPPED', ofRun(2))] },
    /failing/,
    1,
  ],
  [
    'a cancelled job that a later run skipped',
    {
      checks: [
        check('u', 'SUCCESS'),
        check('t', 'CANCELLED', ofRun(1)),
        check('t', 'SKIPPED', ofRun(2)),
      ],
    },
    MERGE,
    0,
  ],
  [
    "a newer run's failure that started first",
    {
      checks: [
        check('t', 'FAILURE', { ...ofRun(2), startedAt: ago(40) }),
        check('t', 'SUCCESS', ofRun(1)),
      ],
    },
    /failing/,
    1,
  ],

  [
    "a member's comment after the approval",
    { ...approved, comments: [remark('rev')] },
    /^[^|]*is held by feedback.*\(from "rev"\).*ask the user[^|]*show https:\S+\/pull\/1\n$/,
    1,
  ],
  [
    'a review that only comments',
    { ...pending(), reviews: [remark('rev', 5, { state: 'COMMENTED' })] },
    /has feedback.*from "rev"/,
    1,
  ],
  [
    "Copilot's review, which is no feedback",
    {
      ...pending(),
      reviews: [remark('', 5, { state: 'COMMENTED', ...bot('copilot-pull-request-reviewer') })],
    },
    SILENT,
    8,
  ],
  [
    "a listed bot's comment",
    { comments: [remark('', 5, bot('linty'))] },
    /feedback.*"linty"/,
    1,
    'reviewBots: ["Linty[bot]"]',
  ],
  [
    'a comment before the approval',
    { ...approved, comments: [remark('rev', 30)] },
    /has feedback.*\|.*merge it\n$/,
    0,
  ],
  [
    'strangers, other bots and the user',
    {
      comments: [
        remark('agent', 9),
        remark('x', 5, { authorAssociation: 'CONTRIBUTOR' }),
        remark('', 5, { ...bot('codecov'), authorAssociation: 'MEMBER' }),
        remark('coderabbitai', 5, { authorAssociation: 'NONE' }),
      ],
    },
    MERGE,
    0,
  ],
  ['a comment that is answered', { comments: [remark('rev', 5), remark('agent', 5)] }, MERGE, 0],
  [
    'a review that a comment answers',
    { reviews: [remark('rev', 5, { state: 'COMMENTED' })], comments: [remark('agent', 4)] },
    MERGE,
    0,
  ],
  [
    'a comment, and then a reply in some thread',
    {
      comments: [remark('rev', 5)],
      reviews: [remark('agent', 4, { state: 'COMMENTED', body: '' })],
    },
    /held by feedback/,
    1,
  ],
  [
    'a review whose threads are all it says',
    {
      reviewThreads: [thread('a', true)],
      reviews: [remark('rev', 5, { state: 'COMMENTED', body: '' })],
    },
    MERGE,
    0,
  ],
  ['a comment on a draft', { isDraft: true, comments: [remark('rev')] }, SILENT, 8],
  [
    'a thread of a review not yet submitted',
    {
      reviews: [remark('agent', 1, { state: 'PENDING' })],
      reviewThreads: [
        thread('a', false, { state: 'PENDING' }),
        thread('b', false, { state: 'SUBMITTED' }),
      ],
    },
    /1 unresolved review thread \(in "b"\)/,
    1,
  ],

  [
    'a required check that never started',
    { ...blocked, baseRef: { ...required('test', 'deploy'), ...ruleset('scan') } },
    /stalled: a required check never started \("deploy", "scan"\)/,
    8,
  ],
  [
    'one that is only expected',
    {
      ...blocked,
      rollup: 'PENDING',
      checks: [
        {
          __typename: 'StatusContext',
          context: 'cla',
          state: 'EXPECTED',
          createdAt: ago(200),
          isRequired: true,
        },
      ],
    },
    /never started \("cla"\)/,
    8,
  ],
  [
    'one that may yet start',
    { mergeStateStatus: 'BLOCKED', baseRef: required('deploy') },
    SILENT,
    8,
  ],
  [
    'a workflow that awaits approval',
    { ...blocked, suites: suite('COMPLETED', 'ACTION_REQUIRED') },
    /awaits approval \("Fork"\).*maintainer/,
    8,
  ],
  [
    'auto-merge that does not fire',
    { ...still, autoMergeRequest: { enabledAt: ago(100) } },
    /auto-merge is armed, but does not fire/,
    8,
  ],
  ['nobody asked to review', unreviewed, /nobody has been asked.*who should review/, 8],
  [
    'a reviewer who has not answered',
    { ...unreviewed, ...asked(user('rev')) },
    /review has not come \(from "rev"\).*remind/,
    8,
  ],
  [
    'the same, with more patience',
    { ...unreviewed, ...asked(user('rev')) },
    SILENT,
    8,
    'stalledAfter: 4h',
  ],
  ['a branch rule that is never met', blocked, /a branch rule is not met/, 8],
  [
    'auto-merge behind its base',
    { ...pending(), reviewDecision: null, mergeStateStatus: 'BEHIND', autoMergeRequest: {} },
    /is behind its base/,
    1,
  ],
  [
    'checks that never end',
    { ...still, checks: [check('slow', null, { startedAt: ago(200) })] },
    SILENT,
    8,
  ],
  [
    'the same, when asked for',
    { ...still, checks: [check('slow', null, { startedAt: ago(200) })] },
    /checks do not end \(such as "slow"\)/,
    8,
    'alsoTell: [stuck-checks]',
  ],

  [
    "a draft's threads and conflict, when asked for",
    { isDraft: true, mergeable: 'CONFLICTING', reviewThreads: [thread('a')] },
    /thread.*\|.*conflict/,
    1,
    'alsoTell: drafts, closed',
  ],
  ['closed by another', closedBy('rev'), SILENT, 1],
  [
    'the same, when asked for',
    closedBy('rev'),
    /was closed without a merge \(by "rev"\)/,
    1,
    'alsoTell: [closed]',
  ],
  ['closed by the user', closedBy('agent'), SILENT, 1, 'alsoTell: [closed]'],
  [
    'closed with its base',
    closedBy('agent', { __typename: 'BaseRefDeletedEvent' }),
    /base branch was deleted/,
    1,
    'alsoTell: [closed]',
  ],
  [
    'a rejection that cannot block',
    {
      ...approved,
      reviews: [remark('', 5, { state: 'CHANGES_REQUESTED', ...bot('coderabbitai') })],
    },
    /held by feedback/,
    1,
  ],
  [
    'the same, where it does block',
    {
      reviewDecision: 'CHANGES_REQUESTED',
      reviews: [remark('', 5, { state: 'CHANGES_REQUESTED', ...bot('coderabbitai') })],
    },
    /^[^|]*CHANGES_REQUESTED \(by "coderabbitai"\)[^|]*$/,
    1,
  ],
  [
    'the same, taken back',
    {
      ...approved,
      reviews: ['CHANGES_REQUESTED', 'APPROVED'].map((state) =>
        remark('lead', 5, { state, body: '' }),
      ),
    },
    MERGE,
    0,
  ],
  [
    'a review, and then a reply in some thread',
    {
      reviewThreads: [thread('a', true)],
      reviews: [
        remark('rev', 5, { state: 'COMMENTED' }),
        remark('agent', 4, { state: 'COMMENTED', body: '' }),
      ],
    },
    /held by feedback/,
    1,
  ],
  [
    'a retort in a resolved thread',
    {
      reviewThreads: [thread('a', true, remark('rev', 7), remark('agent', 6), remark('rev', 5))],
      reviews: ['agent', 'rev'].map((login) => remark(login, 5, { state: 'COMMENTED', body: '' })),
    },
    /held by feedback/,
    1,
  ],
  [
    'a comment under a hundred newer ones',
    { comments: [remark('rev', 6), ...Array(100).fill(remark('', 5, bot('noisy')))] },
    SILENT,
    3,
  ],
  [
    'a failure that was then cancelled, and then skipped',
    { checks: ['FAILURE', 'CANCELLED', 'SKIPPED'].map((end, i) => check('t', end, ofRun(i + 1))) },
    /failing/,
    1,
  ],
  [
    'a rejection, with a review asked of someone else',
    {
      ...asked(user('other')),
      reviewDecision: 'CHANGES_REQUESTED',
      latestOpinionatedReviews: [review('rev', 'CHANGES_REQUESTED', 'e'.repeat(40))],
    },
    /re-request the review/,
    1,
  ],
  [
    'a hold that auto-merge would pass over',
    { ...labelled('wip'), ...pending(), autoMergeRequest: {} },
    /auto-merge is armed.*wip.*turn auto-merge off/,
    8,
  ],
  ['a hold that explains a stall', { ...labelled('wip'), ...unreviewed }, /^[^|]*is held[^|]*$/, 8],
  [
    'a workflow that awaits approval, beside a status that never ends',
    {
      ...blocked,
      checks: [check('tide', null, { startedAt: ago(200) })],
      suites: suite('COMPLETED', 'ACTION_REQUIRED'),
    },
    /awaits approval/,
    8,
  ],
  ['merge: ask', {}, /is settled.*ask the user whether to merge\n$/, 0, 'merge: ask'],
  ['a merge setting that is not understood', {}, /ask the user/, 0, 'merge: never'],
  [
    'an ignored failure',
    optional('codecov/patch', 'FAILURE'),
    MERGE,
    0,
    'ignoreChecks: ["codecov/*"]',
  ],
  [
    'an ignored check that runs',
    optional('codecov/patch', null),
    MERGE,
    0,
    'ignoreChecks: codecov/*',
  ],
  [
    'a required check, which cannot be ignored',
    { checks: [check('t', 'FAILURE')] },
    /failing/,
    1,
    'ignoreChecks: ["*"]',
  ],
];

for (const [name, fields, line, status, settings] of cases) {
  scenario(`pr-settlement: ${name}`, async (w) => {
    if (settings) w.config(`${MONITORS_ON}prSettlement:\n  ${settings}\n`, w.home);
    w.watch(pull(1, fields));

    const { out } = await w.once();
    assert.match(out, line);
    assert.doesNotMatch(out, /A remark/);
    assert.equal((await w.monitor('check')).status, status);
    if (status === 8) assert.equal((await w.monitor('run --once --cooldown 0s')).out, '');
  });
}

scenario('a file that does not parse may have said ask', async (w, github) => {
  w.config('prSettlement:\n\tmerge: ask\n');
  github.put(pull(1));

  const { out, err } = await w.monitor('check acme/app#1');
  assert.match(out, /ask the user/);
  assert.match(err, /config.yml:2/);
});

scenario("the user's ask beats a project's tell", async (w) => {
  w.config(`${MONITORS_ON}prSettlement: { merge: tell }`);
  w.config('prSettlement: { merge: ask }', w.home);
  w.watch(pull(1));
  assert.match((await w.once()).out, /ask the user/);
});

scenario('each piece of feedback is told once, and an answer ends its hold', async (w) => {
  const pr = w.watch(pull(1, { ...pending(), comments: [remark('a', 9)] }));
  const said = async () => (await w.monitor('run --once --cooldown 0s')).out;

  assert.match(await said(), /from "a"/);
  pr.headRefOid = 'b'.repeat(40);
  assert.equal(await said(), '');
  pr.comments.push(remark('b', 8));
  assert.match(await said(), /from "b", "a"/);
  Object.assign(pr, { checks: [check('t', 'SUCCESS')], mergeStateStatus: 'CLEAN' });
  assert.match(await said(), /is held by feedback/);
  assert.equal(await said(), '');
  pr.comments.push(remark('agent', 7));
  assert.match(await said(), MERGE);
});

scenario(
  'a stall is not told again when something else moves, and does not end a wait',
  async (w) => {
    const pr = w.watch(pull(1, unreviewed));

    assert.match((await w.once()).out, /stalled/);
    for (const minutes of [1, 100]) {
      pr.updatedAt = ago(minutes);
      assert.equal((await w.once()).out, '');
    }

    const waiting = w.monitor('check --wait --interval 10ms');
    await w.cycles(3);
    Object.assign(pr, pull(1));
    assert.equal((await waiting).status, 0);
  },
);

scenario(
  'a server without the newer fields, and a token without read:org, still get verdicts',
  async (w, github) => {
    github.lacks = ['rules', 'refUpdateRule', 'Bot', 'checkRunCountsByState'];
    github.scopes = 'repo';
    w.watch(pull(1), pull(2, asked({ __typename: 'Team', slug: 'core' })));
    assert.match(
      (await w.once()).out,
      /#1 is settled.*merge it \| .*#2 is held \(a review by a team/,
    );
  },
);
