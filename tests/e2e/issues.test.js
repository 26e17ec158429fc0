import assert from 'node:assert/strict';
import { failure } from '../support/graph.js';
import { ago, bug, card, failing, issue, pull } from '../support/items.js';
import { BOARD, MONITORS_ON, scenario } from '../support/world.js';

const on = (...args) => ({ projectItems: [card(...args)] });
const closed = (stateReason) => ({ state: 'CLOSED', stateReason });
const blockedAt = ago(60);
const mention = (state) => [{ __typename: 'CrossReferencedEvent', source: pull(5, { state }) }];
const severity = {
  __typename: 'IssueFieldSingleSelectValue',
  field: { __typename: 'IssueFieldSingleSelect', name: 'Severity' },
};

const states = {
  'board-hygiene': [
    ['Todo', on('Todo'), 'todo', /In Progress/],
    ['no Status', on(null), 'todo', /In Progress/],
    ['an emoji and a space', on('📋 To Do'), 'todo', /In Progress/],
    ['in progress', on('🏗 in  PROGRESS')],
    ['a Status of its own', on('Icebox')],
    ['another board', on('Todo', { number: 2 })],
    ["another owner's board", on('Todo', { owner: 'other' })],
    ['an archived card', on('Todo', { isArchived: true })],
    ['no board', {}],
    [
      'closed, not Done',
      { ...on('In review'), ...closed('COMPLETED') },
      'closed-not-done',
      /closed but not Done/,
    ],
    ['closed as not planned', { ...on('Todo'), ...closed('NOT_PLANNED') }],
    ['closed and Done', { ...on('Done'), ...closed('COMPLETED') }],
    ['Done, but open', on('Done'), 'done-but-open', /Done.*open/],
    [
      'Blocked with an old comment',
      { ...on('Blocked', { updatedAt: blockedAt }), comments: [{ createdAt: ago(70) }] },
      'blocked-no-comment',
      /Blocked/,
    ],
    [
      'Blocked just after a comment',
      { ...on('Blocked', { updatedAt: blockedAt }), comments: [{ createdAt: ago(63) }] },
    ],
    [
      'In Review with a closed pull request',
      { ...on('In review'), timelineItems: mention('CLOSED') },
      'in-review-no-pr',
      /In Review/,
    ],
    ['In Review, mentioned', { ...on('In review'), timelineItems: mention('OPEN') }],
    [
      'In Review, closed by a merge',
      { ...on('In review'), closedByPullRequestsReferences: [pull(5, { state: 'MERGED' })] },
    ],
    [
      'In Review, links unreadable',
      { ...on('In review'), closedByPullRequestsReferences: failure('FORBIDDEN') },
    ],
  ],
  'bug-triage': [
    ['a label', { labels: [{ name: 'BUG' }] }, 'no-severity', /Severity/],
    ['a type', { issueType: { name: 'Bug' } }, 'no-severity', /Severity/],
    ['no bug', { labels: [{ name: 'debug' }] }],
    ['young', { ...bug(), createdAt: ago(14) }],
    ['closed', { ...bug(), state: 'CLOSED' }],
    ['Severity on any board', { ...bug(), ...on(null, { number: 7, severity: 'High' }) }],
    ...['severity:high', 'High Severity', '🔥 sev2', 'Severity/S1'].map((name) => [
      `the label ${name}`,
      { labels: [{ name: 'bug' }, { name }] },
    ]),
    ...['needs-severity', 'severity/untriaged', 'no severity', 'severity', 'several parts'].map(
      (name) => [
        `the label ${name}`,
        { labels: [{ name: 'bug' }, { name }] },
        'no-severity',
        /Severity/,
      ],
    ),
    ['Severity as an issue field', { ...bug(), issueFieldValues: [severity] }],
  ],
};

for (const [monitor, rows] of Object.entries(states)) {
  for (const [name, fields, kind, words = /^$/] of rows) {
    scenario(`${monitor}: ${name}`, async (w, github) => {
      w.config(MONITORS_ON + BOARD);
      w[monitor === 'bug-triage' ? 'watch' : 'activate'](issue(1, fields));
      assert.match((await w.once()).out, words);
      assert.deepEqual(await w.told(), kind ? [kind] : []);
      assert.equal(github.requests.length, 1);
    });
  }
}

function watchAll(w) {
  w.config(MONITORS_ON + BOARD);
  w.watch(pull(1, failing()), issue(2, bug()));
  w.activate(issue(3, on('Todo')));
}
const speakers = ({ out }) => out.match(/(?<=^gdlc )[a-z-]+/gm);

scenario('three monitors make three lines, over one connection', async (w, github) => {
  watchAll(w);
  assert.deepEqual(speakers(await w.once()), ['pr-settlement', 'board-hygiene', 'bug-triage']);
  assert.deepEqual([github.requests.length, github.connections], [4, 1]);
});

scenario("one monitor's fault does not hold up another", async (w, github) => {
  watchAll(w);
  github.script = [[502, '<html>']];

  const result = await w.once();
  assert.deepEqual([result.status, speakers(result)], [1, ['board-hygiene', 'bug-triage']]);
});

scenario('monitors can be named, or disabled by the user but not by a project', async (w) => {
  watchAll(w);
  w.config(`${MONITORS_ON + BOARD}monitors: { disable: [board-hygiene] }`);
  w.config('monitors: { disable: [pr-settlement], cooldown: 0s }', w.home);
  assert.deepEqual(speakers(await w.once()), ['board-hygiene', 'bug-triage']);
  assert.deepEqual(speakers(await w.monitor('run bug-triage pr-settlement --once')), [
    'bug-triage',
  ]);
  assert.equal(speakers(await w.monitor('run --once --cooldown 1h')), null);
});

scenario(
  'a missing read:project is told once for all monitors, and hides no pull request',
  async (w, github) => {
    watchAll(w);
    github.scopes = 'repo';

    const { out } = await w.once();
    assert.match(out, /failing/);
    assert.equal(out.match(/has the read:project scope/g).length, 1);
    assert.doesNotMatch(out, /Severity/);
    assert.equal((await w.once()).out, '');
  },
);

scenario('an older server is asked again without what it lacks', async (w, github) => {
  watchAll(w);
  w.watch(pull(4));
  github.lacks = [
    'isInMergeQueue',
    'RemovedFromMergeQueueEvent',
    'closedByPullRequestsReferences',
    'issueType',
    'issueFieldValues',
  ];

  const result = await w.once();
  assert.equal(speakers(result).length, 3);
  assert.match(result.out, /merge it/);
  assert.equal(github.requests.length, 8);
});
