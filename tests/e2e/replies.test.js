import assert from 'node:assert/strict';
import { GitHub, TOKEN } from '../support/github.js';
import { failure } from '../support/graph.js';
import {
  bug,
  card,
  check,
  failing,
  issue,
  pending,
  pull,
  remark,
  thread,
} from '../support/items.js';
import { BOARD, MONITORS_ON, scenario, until } from '../support/world.js';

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
    assert.match(monitor.out, name.includes('quota') ? /^[^\n]*last tenth[^\n]*\n$/ : /^$/);
  });
}

const sizes = (github) => github.requests.map(({ variables }) => Object.keys(variables).length / 3);
const timeouts = {
  'a 504': [504, '<html>'],
  'a timeout inside a 200': [
    200,
    {
      data: null,
      errors: [
        { message: 'Something went wrong while executing your query. Please include `A1`.' },
      ],
    },
  ],
  'a timeout in validation': [
    200,
    {
      errors: [
        { message: 'Timeout on validation of query', extensions: { code: 'validationTimeout' } },
      ],
    },
  ],
  'JSON that is cut short': [200, '{"data":{"i0":{"it":{"state":"OP'],
  'an empty 200': [200, ''],
  'a connection that is cut': (response) =>
    void response.writeHead(200).write('{', () => response.destroy()),
};

for (const [name, reply] of Object.entries(timeouts)) {
  scenario(`${name} halves the batch at once, in every command`, async (w, github) => {
    w.watch(...Array.from({ length: 12 }, (_, i) => pull(i + 1, pending())));
    github.always = (response, record) => {
      if (!('number3' in record.variables)) return github.answer(record);
      return Array.isArray(reply) ? reply : reply(response);
    };
    assert.equal((await w.monitor('check')).status, 8);
    assert.deepEqual(sizes(github), [10, 5, 3, 3, 3, 3]);
    github.requests = [];
    w.loop();
    await w.cycles(10);
    assert.deepEqual(sizes(github).slice(0, 10), [10, 5, 3, 3, 3, 3, 3, 3, 3, 3]);
  });
}

scenario('a batch sends what its pull requests share once', async (w, github) => {
  w.watch(...Array.from({ length: 10 }, (_, i) => pull(i + 1, pending())));
  assert.equal((await w.monitor('check')).status, 8);
  assert.equal(github.requests[0].query.match(/reviewDecision/g).length, 1);
  assert.ok(github.requests[0].query.length < 12000, `${github.requests[0].query.length} bytes`);
  assert.equal(github.requests[0].cost, 1);
});

scenario('a pull request with 9 MB of comments is judged on the newest of them', async (w) => {
  const comments = Array.from({ length: 100 }, () =>
    remark('lead', 50, { body: 'x'.repeat(90000) }),
  );

  w.watch(pull(1, { ...failing(), comments }));
  assert.match((await w.once()).out, /#1 has 1 failing check/);
});

scenario(
  'a host that fails whatever the size is given up on after two single items and a bare query',
  async (w, github) => {
    w.watch(...Array.from({ length: 30 }, (_, i) => pull(i + 1)));
    github.always = [502, ''];
    assert.equal((await w.monitor('check')).status, 3);
    assert.deepEqual(sizes(github), [10, 5, 3, 2, 1, 1, 0]);
  },
);

scenario(
  'the further pages of checks are read again only when something has changed',
  async (w, github) => {
    const checks = Array.from({ length: 450 }, (_, i) => check(`c${i}`, 'SUCCESS'));
    const pages = () => github.requests.filter(({ variables }) => variables.cursor0).length;

    w.watch(pull(1, { checks, isDraft: true }));

    const monitor = w.loop();
    await w.cycles(8);
    assert.equal(pages(), 4);
    checks[449].conclusion = 'FAILURE';
    await until(() => monitor.out.includes('"c449"'));
    await w.cycles(3);
    assert.equal(pages(), 8);
  },
);

scenario('a token without read:org still reads boards', async (w, github) => {
  github.scopes = 'repo, read:project';
  w.config(MONITORS_ON + BOARD);
  w.activate(issue(1, { projectItems: [card('Todo')] }));
  assert.match((await w.once()).out, /^[^|]*set its Status to In Progress; for more, run [^|]*$/);
});

scenario('a scope that cannot be done without is named as GitHub names it', async (w, github) => {
  w.watch(pull(1));
  github.always = [
    200,
    {
      errors: [
        { type: 'INSUFFICIENT_SCOPES', message: "needs scopes: ['public_repo'], has: ['gist']" },
      ],
    },
  ];
  assert.match((await w.once()).out, /lacks the public_repo scope/);
});

const tokens = [
  ["gh's own token", 'gho_a', false, /run gh auth refresh -s read:project --hostname localhost$/],
  [
    'a token in a variable',
    'ghp_a',
    true,
    /put a token that has the read:project scope in GH_ENTERPRISE_TOKEN$/,
  ],
  [
    'a fine-grained token',
    'github_pat_a',
    false,
    /fine-grained token read access to the organization's Projects/,
  ],
  [
    "an app's token",
    'ghs_a',
    true,
    /token of an app that has read access to the organization's Projects/,
  ],
];

for (const [name, token, inVariable, fix] of tokens) {
  scenario(`${name} that cannot read boards gets its own fix`, async (w, github) => {
    Object.assign(github, { token, scopes: 'repo' });
    w.env.GH_ENTERPRISE_TOKEN = inVariable ? token : '';
    w.write('home/.config/gh/hosts.yml', `localhost: { oauth_token: ${token} }`);
    w.watch(issue(1, bug()));
    assert.match((await w.once()).out.trim(), fix);
  });
}

scenario("a cloud session's refusal is not blamed on the token", async (w, github) => {
  w.watch(pull(1));
  github.always = [403, { message: 'This GraphQL query is not enabled for this session' }];
  assert.match(
    (await w.once()).out,
    /cloud sessions refuses every GraphQL query.*whatever the token/,
  );
  assert.match((await w.monitor('doctor')).out, /^fail {2}proxy .*cloud sessions/m);
});

scenario('an item that always sinks its query hides no other', async (w, github) => {
  w.watch(...[1, 2, 3, 4, 5, 6].map((n) => pull(n, failing())), issue(9));
  github.always = (_, record) =>
    Object.values(record.variables).includes(4) ? [502, ''] : github.answer(record);

  const monitor = w.loop('--interval 10ms');
  await until(() => monitor.out.includes('#6'));
  assert.deepEqual(monitor.out.match(/#\d/g), ['#1', '#2', '#3', '#5', '#6']);
});

scenario('several such items in a row hide no other, up to ten of them', async (w, github) => {
  w.watch(...Array.from({ length: 12 }, (_, i) => pull(i + 1, failing())));
  for (const [heavy, seen] of [
    [4, 8],
    [10, 0],
  ]) {
    github.always = (_, record) =>
      record.variables.number0 <= heavy ? [504, ''] : github.answer(record);
    assert.equal((await w.monitor('check')).out.split('1 failing').length - 1, seen);
  }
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
