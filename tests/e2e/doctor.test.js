import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failure } from '../support/graph.js';
import { issue, pull } from '../support/items.js';
import { freePort } from '../support/servers.js';
import { BOARD, MONITORS_ON, scenario, until } from '../support/world.js';

async function doctor(w, env) {
  const { status, out } = await w.monitor('doctor --json', { env });
  const { ok, links } = JSON.parse(out);

  assert.equal(status, ok ? 0 : 1);
  assert.equal((await w.monitor('doctor', { env })).out.split('\n').length, links.length + 1);
  return links;
}

scenario('a healthy machine with no session passes, and nothing is written', async (w) => {
  const links = await doctor(w);

  assert.deepEqual(
    links.map(({ name }) => name).join(' '),
    'sandbox config scratch session git host token proxy network trust tls login scopes quota',
  );
  assert.deepEqual(
    links.slice(1).filter(({ status }) => status !== 'ok'),
    [],
  );
  assert.match(
    links.map(({ detail }) => detail).join(),
    /seccomp.*config\.yml.*from GH_ENTERPRISE_TOKEN.*SSL_CERT_FILE.*TLS 1\.2.*"agent".*4999/,
  );
  assert.deepEqual(fs.readdirSync(w.tmp), []);
});

const breaks = [
  ['config', (w) => fs.rmSync(w.config('')), /^run gdlc-monitor enable$/],
  ['config', (w) => w.config('packs: { monitors: ture }'), /^run gdlc-monitor enable$/],
  ['config', (w) => w.config('packs: { monitors: false }'), /monitors: true/],
  [
    'config',
    (w) => w.config('monitors: { disable: [pr-settlement, board-hygiene, bug-triage] }', w.home),
    /take one off/,
  ],
  [
    'session',
    (w) => {
      w.point();
      w.write('tmp/gdlc-session-prs/s1.jsonl', Buffer.alloc(2 << 20));
    },
    /remove/,
  ],
  [
    'items',
    (w) => {
      w.watch(pull(1));
      w.github.items.set('acme/app#1', failure('FORBIDDEN', { saml_failure: true }));
    },
    /SSO/,
  ],
  ['scratch', (w) => ({ TMPDIR: w.write('file', ''), HOME: '' }), /TMPDIR/],
  ['host', () => ({ GDLC_HOSTS: 'github.com' }), /GDLC_HOSTS/],
  ['token', () => ({ GH_ENTERPRISE_TOKEN: '' }), /gh auth login/],
  ['network', async () => ({ GH_HOST: `localhost:${await freePort()}` }), /network/],
  ['trust', () => ({ SSL_CERT_FILE: '' }), /SSL_CERT_FILE/],
  ['login', () => ({ GH_ENTERPRISE_TOKEN: 'wrong' }), /unset it and run gh auth login/],
  [
    'scopes',
    (w) => {
      w.github.scopes = 'repo';
      w.config(MONITORS_ON + BOARD);
    },
    /has the read:project scope in GH_ENTERPRISE_TOKEN/,
  ],
  [
    'quota',
    (w) => {
      w.github.always = [429, {}, { 'retry-after': 100 }];
    },
    /wait 2 min/,
  ],
];

for (const [name, spoil, fix] of breaks) {
  scenario(`a broken ${name} link has its fix`, async (w) => {
    const env = await spoil(w);
    const failed = (await doctor(w, typeof env === 'object' ? env : {})).filter(
      ({ status }) => status === 'fail',
    );

    assert.deepEqual([...new Set(failed.map((link) => link.name))], [name]);
    assert.match(failed[0].fix, fix);
  });
}

scenario('it shows what is watched, and warns of what is amiss but not fatal', async (w) => {
  w.config(`${MONITORS_ON}board: { projectOwnerLogin: acme, projectNumber: 2 }`);
  w.config('monitors: { interval: soon, disable: [typo, bug-triage] }', w.home);
  w.repo();
  w.watch(pull(1), pull(2), issue(3));
  w.activate(issue(3));

  const { status, out } = await w.monitor('doctor', { env: { PATH: '' } });
  assert.equal(status, 0);
  for (const line of [
    /s1 watches 2 pull requests and 1 issue; active issue: acme\/app#3/,
    /^warn.*config\.yml:1.*interval/m,
    /^warn.*typo/m,
    /^ok +watched +acme\/app#1, since this session created/m,
    /^ok +watched +acme\/app#3, since it is the active issue/m,
    /^warn +agent +no monitor is running/m,
    /^warn {2}git/m,
    /^warn {2}board.*not found/m,
  ]) {
    assert.match(out, line);
  }
});

scenario('inside an agent it fails until nudges have a way to come', async (w) => {
  const agent = async (env) => (await doctor(w, env)).find(({ name }) => name === 'agent');

  w.env.CLAUDE_PID = '77';
  assert.match(
    JSON.stringify(await agent()),
    /fail.*Claude Code has not run the plugin's hook.*install/,
  );
  await w.hook('SessionStart', { source: 'startup' });
  assert.match(JSON.stringify(await agent()), /warn.*no monitor is running/);
  assert.match(
    JSON.stringify(await agent({ CLAUDE_CODE_SESSION_ATTENDED: '0' })),
    /"ok".*Stop hook/,
  );
  w.spawn('gdlc-monitor', ['run']);
  await until(async () => (await agent()).status === 'ok');
});

scenario(
  'a temp folder that cannot be used is a warning, since the watch works',
  async (w, github) => {
    w.env.TMPDIR = w.write('file', '');
    w.env.XDG_CACHE_HOME = w.env.TMPDIR;
    await w.after('gh pr create', github.url(github.put(pull(1))));
    assert.match((await w.once()).out, /merge it/);

    const rows = await doctor(w);
    assert.ok(rows.some(({ name, status }) => name === 'scratch' && status === 'warn'));
    assert.deepEqual(
      rows.filter(({ status }) => status === 'fail'),
      [],
    );
  },
);

scenario("a neighbour's session does not pass for one whose hook never ran", async (w) => {
  const agentRow = async (env) => (await doctor(w, env)).find(({ name }) => name === 'agent');

  await w.hook('SessionStart', { source: 'startup' }, { env: { CLAUDE_PID: '71' } });
  for (const env of [{ CODEX_SESSION_ID: 'x' }, { CLAUDE_PID: '72', CLAUDE_CODE_SESSION_ID: 'x' }])
    assert.match((await agentRow(env)).detail, /has not run the plugin's hook/);
});

scenario("it passes in an agent's shell that has left the project", async (w) => {
  Object.assign(w.env, { CLAUDE_PID: '71', CLAUDE_CODE_SESSION_ATTENDED: '0' });
  await w.hook('SessionStart', { source: 'startup' });
  w.project = w.folder('elsewhere');
  await w.after('cd ../../elsewhere');
  assert.equal((await w.monitor('doctor')).status, 0);
});

scenario("it warns where no remote could have the branch's pull request", async (w, github) => {
  const warnings = async () =>
    (await doctor(w)).filter(({ name, status }) => name === 'git' && status === 'warn');

  w.repo('https://other.localhost/acme/app.git');
  assert.match((await warnings())[0].detail, /no remote's URL names a configured host/);
  w.git('remote set-url origin git@work-alias:acme/app.git');
  assert.match((await warnings())[0].detail, /"origin" is left out, as work-alias .* be resolved/);
  w.write('home/.ssh/config', 'Host work-alias\n  HostName gitlab.localhost');
  assert.match((await w.monitor('doctor')).out, /alias for gitlab.localhost, which is not a conf/);
  w.write('home/.ssh/config', 'Host work-alias\n  HostName localhost');
  assert.equal((await w.monitor('doctor')).out.match(/has an SSH alias for localhost/g).length, 1);
  assert.deepEqual(await warnings(), []);
  w.git(`remote set-url origin https://${github.host}/acme/app.git`);
  assert.deepEqual(await warnings(), []);
});

scenario('it names each entry of holdLabels that matches no label', async (w, github) => {
  const rows = async (list) => {
    w.config(`${MONITORS_ON}prSettlement:\n  holdLabels: ${list}`);
    return (await doctor(w))
      .filter(({ name }) => name === 'labels')
      .map(({ status, detail }) => `${status} ${detail}`);
  };
  const names = [...Array(150).keys(), 'Needs: QA', 'on ice'];

  w.repo();
  github.hidden['acme/app'] = { labels: names.map((name) => ({ name: `${name}` })) };
  assert.deepEqual(await rows('needs-qa, on ice'), [
    'ok each of holdLabels matches a label of acme/app',
  ]);
  assert.deepEqual(await rows('[needs qa on ice, on ice]'), [
    'warn holdLabels has "needs qa on ice", which matches no label of acme/app',
  ]);
  github.hidden['acme/app'] = failure('FORBIDDEN');
  assert.deepEqual(await rows('a'), ['skip the labels of acme/app could not all be read']);
  assert.deepEqual(await rows('[]'), []);
});
