import assert from 'node:assert/strict';
import { GitHub, TOKEN } from '../support/github.js';
import { failure } from '../support/graph.js';
import { failing, issue, pending, pull, thread } from '../support/items.js';
import { scenario, until } from '../support/world.js';

scenario('an item that is gone is told once, and hides no other', async (w, github) => {
  w.watch(pull(1), pull(2, failing()));
  github.items.delete('acme/app#1');
  assert.match((await w.once()).out, /#1 cannot be watched \(it is gone.*#2 has 1 failing/);
  assert.equal((await w.once()).out, '');
});

scenario('SSO is told once, however many items it hides', async (w, github) => {
  w.watch(pull(1), pull(2), pull(3));
  for (const n of [1, 2])
    github.items.set(`acme/app#${n}`, failure('FORBIDDEN', { saml_failure: true }));

  const { out } = await w.once();
  assert.equal(out.match(/cannot be watched/g).length, 1);
  assert.match(out, /SSO.*#3 is settled/);
});

scenario('a field that failed is unknown, not empty', async (w) => {
  const fields = [
    'reviewDecision',
    'autoMergeRequest',
    'reviewThreads',
    'mergeStateStatus',
    'isInMergeQueue',
    'timelineItems',
  ];

  w.watch(
    ...fields.map((name, i) => pull(i + 1, { [name]: failure('FORBIDDEN') })),
    pull(9, { reviewThreads: [thread('a', true), failure('FORBIDDEN')] }),
    pull(10, { suites: failure('SERVICE_UNAVAILABLE') }),
    issue(11, { labels: failure('FORBIDDEN') }),
  );

  const { items } = JSON.parse((await w.monitor('check --json')).out);
  assert.deepEqual(
    items.map(({ result, findings }) => [result, findings]),
    Array(9).fill(['unknown', []]),
  );
});

scenario('a bad token is told once, and an echo of it is not repeated', async (w, github) => {
  w.watch(pull(1));
  github.always = [401, { message: `Bad credentials ${TOKEN}` }];
  assert.match((await w.once()).out, /GH_ENTERPRISE_TOKEN was refused.*gh auth login/);
  assert.equal((await w.once()).out, '');
  github.always = null;
  w.watch(pull(2, { baseRefName: TOKEN }));
  assert.match((await w.once()).out, /into "\*{40}"/);
});

const limits = [
  [
    'a spent quota',
    () => [
      200,
      { errors: [{ type: 'RATE_LIMITED' }] },
      { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': Math.ceil(Date.now() / 1000) + 1 },
    ],
  ],
  [
    'the last point of a quota',
    (github, record) => [
      ...github.answer(record),
      { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': Math.ceil(Date.now() / 1000) + 1 },
    ],
  ],
  [
    'a secondary limit',
    () => [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': 1 }],
  ],
];

for (const [name, reply] of limits) {
  scenario(`nothing is sent until ${name} allows`, async (w, github) => {
    w.watch(pull(1, pending()));
    github.script = [(_, record) => reply(github, record)];

    const monitor = w.loop('--interval 10ms');
    await until(() => github.requests.length > 1);
    assert.ok(github.requests[1].at - github.requests[0].at >= 990);
    assert.equal(monitor.out, '');
  });
}

scenario('a 502 that repeats halves the batch', async (w, github) => {
  w.watch(...[1, 2, 3, 4].map((n) => pull(n, failing())));
  github.always = (_, record) =>
    'number2' in record.variables ? [502, ''] : github.answer(record);

  const monitor = w.loop('--interval 10ms');
  await until(() => monitor.out);
  assert.deepEqual(
    github.requests.slice(0, 4).map(({ variables }) => Object.keys(variables).length / 3),
    [4, 4, 2, 2],
  );
});

scenario('an item that always sinks its query hides no other', async (w, github) => {
  w.watch(...[1, 2, 3, 4, 5, 6].map((n) => pull(n, failing())), issue(9));
  github.always = (_, record) =>
    Object.values(record.variables).includes(4) ? [502, ''] : github.answer(record);

  const monitor = w.loop('--interval 10ms');
  await until(() => monitor.out.includes('#6'));
  assert.deepEqual(monitor.out.match(/#\d/g), ['#1', '#2', '#3', '#5', '#6']);
});

scenario('items past a resource limit are asked for in smaller batches', async (w, github) => {
  w.watch(...[1, 2, 3, 4].map((n) => pull(n, failing())));
  github.always = (_, record) => {
    const [, { data }] = github.answer(record);
    return [
      200,
      'i2' in data
        ? {
            data: { ...data, i3: null },
            errors: [{ type: 'RESOURCE_LIMITS_EXCEEDED', path: ['i3'] }],
          }
        : { data },
    ];
  };

  const monitor = w.loop('--interval 10ms');
  await until(() => monitor.out.includes('#4'));
});

scenario('an error inside a 200 is a failure like any other', async (w, github) => {
  w.watch(pull(1));
  github.always = (_, record) => [
    200,
    { ...github.answer(record)[1], errors: [{ message: 'Something went wrong' }] },
  ];
  assert.equal((await w.once()).status, 1);
  w.loop('--interval 50ms');
  await until(() => github.requests.length > 3);
  assert.ok(github.requests[3].at - github.requests[2].at >= 199);
});

scenario("another account is not held by the last one's rate limit", async (w, github) => {
  const login = (user) =>
    w.write('home/.config/gh/hosts.yml', `localhost: { oauth_token: ${TOKEN}, user: ${user} }`);

  w.watch(pull(1));
  login('first');
  github.script = [[429, {}, { 'retry-after': 3000 }]];

  const monitor = w.loop(undefined, { env: { GH_ENTERPRISE_TOKEN: '' } });
  await until(() => monitor.err.includes('rate limit'));
  login('second');
  await until(() => monitor.out.includes('merge it'));
});

scenario('what a server lacks is remembered', async (w, github) => {
  w.watch(pull(1, pending()));
  github.lacks = ['isInMergeQueue'];
  w.loop();
  await until(() => github.requests.length > 3);
  assert.equal(github.requests.filter(({ query }) => query.includes('isInMergeQueue')).length, 1);
});

scenario('a redirect is not followed', async (w, github) => {
  const other = await GitHub.start();

  w.watch(pull(1));
  github.always = [307, '', { location: `https://${other.host}/api/graphql` }];

  const { out } = await w.once();
  other.stop();
  assert.match(out, /redirects/);
  assert.deepEqual([github.requests.length, other.connections], [1, 0]);
});

scenario('a reply that makes no sense gives no nudge', async (w, github) => {
  w.watch(pull(1));
  for (const body of [
    '',
    '<html>',
    '{"data":',
    '[]',
    '{"data":"null"}',
    '['.repeat(100),
    `[${'0,'.repeat(300000)}0]`,
  ]) {
    github.always = [200, body];

    const { status, out, err } = await w.once();
    assert.deepEqual([status, out, err.split('\n').length], [1, '', 2], body.slice(0, 20));
  }
});

scenario('the end of an outage that format 1 told is told once', async (w, github) => {
  w.watch(pull(1, pending()));
  w.write(
    'tmp/gdlc-monitor-scratch/s1-bug-triage-once.json',
    JSON.stringify({ [`fault:${github.host}:outage`]: Date.now() }),
  );
  github.script = [[500, '']];
  assert.equal((await w.once()).out, '');
  assert.match((await w.once()).out, /reachable again/);
  assert.equal((await w.once()).out, '');
});
