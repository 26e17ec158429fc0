// The authority to read a job's log, and its bounds.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { stillness } from '../bench/usage.js';
import { TOKEN } from '../support/github.js';
import { pull } from '../support/items.js';
import { SIGNATURE, failedLog, job, serveLogs, timed } from '../support/logs.js';
import { certificate, root } from '../support/pki.js';
import { family } from '../support/processes.js';
import { scenario, until } from '../support/world.js';
import { NEEDS_ROOT } from './machine.js';
import { holds } from './memory.js';

const LOG = failedLog('error: the cause');
const gets = (github) => github.requests.filter(({ method }) => method === 'GET');
const show = (w, flags = '', options) => w.monitor(`show acme/app#1 ${flags}`.trim(), options);

function prepare(w, log = LOG, tls, more) {
  w.watch(pull(1, { checks: [job(9)], ...more }));
  return serveLogs(w.github, { 8: log, 9: log }, tls);
}

scenario('show asks for a log at one path, and no other command does', async (w, github) => {
  await prepare(w);
  assert.match((await w.once()).out, /failing check/);
  for (const command of ['check', 'sweep --repo acme/app', 'doctor', 'status'])
    await w.monitor(command);
  await w.stopTurn();
  assert.deepEqual(gets(github), []);
  await show(w);
  assert.deepEqual(
    gets(github).map(({ path }) => path),
    ['/api/v3/repos/acme/app/actions/jobs/9/logs'],
  );
});

scenario('under GDLC_LOGS=never no log is asked for', async (w, github) => {
  await prepare(w);
  for (const flags of ['', '--job 9 --lines 1-9']) {
    for (const GDLC_LOGS of ['never', 'Off']) {
      const { status, out } = await show(w, flags, { env: { GDLC_LOGS } });

      assert.equal(status, 0);
      assert.match(out, /url: https:.*\n.*GDLC_LOGS=never forbids it/);
    }
  }
  assert.deepEqual(gets(github), []);
});

scenario(
  'the redirect gets no token, and the next request does not go its way',
  async (w, github) => {
    const store = await prepare(w, LOG, {}, { checks: [job(8), job(9)] });

    store.allowResumption();
    github.allowResumption();
    assert.match((await show(w)).out, /error: the cause/);
    assert.deepEqual(
      store.requests.map(({ path, headers, resumed }) => [
        path,
        Object.keys(headers).sort(),
        resumed,
      ]),
      [8, 9].map((id) => [
        `/blobs/${id}.txt?${SIGNATURE}`,
        ['accept', 'host', 'user-agent'],
        false,
      ]),
    );
    assert.equal(gets(github).length, 2);
  },
);

scenario('a redirect is followed once, and to https alone', async (w, github, t) => {
  const store = await prepare(w, () => [302, '', { location: store.address(8) }]);
  const plain = http.createServer((_, response) => response.end(LOG));
  let connections = 0;

  await once(plain.on('connection', () => connections++).listen(0, '127.0.0.1'), 'listening');
  t.after(() => plain.close());
  assert.match((await show(w)).out, /only one redirect is followed/);
  for (const location of [
    `http://localhost:${plain.address().port}/`,
    `//${store.host}/9`,
    `https://me:pass@${store.host}/9`,
    `${store.address(9)}${'x'.repeat(9000)}`,
  ]) {
    store.api[9] = [302, '', { location }];
    assert.match((await show(w)).out, /an address that is not plain https/);
  }
  assert.deepEqual([connections, store.connections, gets(github).length], [0, 1, 5]);
});

for (const [what, settings] of [
  ['an unknown issuer', { issuer: certificate() }],
  ['another name', { issuer: root, names: 'DNS:other.localhost' }],
]) {
  scenario(`a redirect to a server with a certificate of ${what} gets no request`, async (w) => {
    const { pem, key } = certificate(settings);
    const store = await prepare(w, LOG, { cert: pem, key });
    const { status, out, err } = await show(w);

    assert.match(out, /certificate that is not trusted/);
    assert.deepEqual([status, store.requests, (out + err).includes(store.host)], [0, [], false]);
  });
}

scenario("a log's address is not printed or stored, whatever the store answers", async (w) => {
  const logs = {};
  const store = await serveLogs(w.github, logs);

  w.watch(pull(1, { checks: [job(9)] }));
  for (logs[9] of [
    LOG,
    (_, { path }) => [403, `error: ${path}`, { 'retry-after': path }],
    (response) => void response.destroy(),
  ]) {
    const { out, err } = await show(w, '--json');

    assert.doesNotMatch(out + err, new RegExp(`${SIGNATURE}|${store.host}|blobs`));
  }
  assert.equal((await w.spawn('/bin/grep', ['-r', SIGNATURE, w.top]).done).status, 1);
});

scenario(
  "a log's address is in net, and not in the worker or the broker",
  async (w) => {
    const store = await prepare(w, (response) => {
      response.write(timed('error: it goes on').repeat(20000));
    });
    const child = w.spawn('gdlc-monitor', ['show', 'acme/app#1']);

    await until(() => store.requests.length > 0);

    const { broker, worker, net } = family(child.pid);

    // Memory can be read whole only while it stands still.
    await stillness(child);
    assert.deepEqual(holds(worker, 'it goes on'), [true]);
    assert.deepEqual(
      [net, worker, broker].flatMap((pid) => holds(pid, SIGNATURE)),
      [true, false, false],
    );
    assert.deepEqual(holds(worker, store.host, TOKEN.slice(20)), [false, false]);
  },
  NEEDS_ROOT,
);

scenario('the token is masked in a log, in colour and wherever the pieces part', async (w) => {
  const [start, end] = [TOKEN.slice(0, 20), TOKEN.slice(20)];
  const lines = [TOKEN, `${start}\x1b[31m${end}`, `${start}\u200b^[[m${end}`];

  // Nearly every byte is within a token, so each piece ends within one.
  await prepare(w, `${lines.map((line) => line.repeat(10)).join('\n')}\n`.repeat(500));
  for (let first = 1; first <= 1500; first += 50) {
    const { out } = await show(w, `--job 9 --lines ${first}-${first + 49}`);

    assert.equal(out.match(/^ {2}> \d+: \*{400}$/gm).length, 50);
  }
});

scenario('a log is cleaned, and cannot leave its fence', async (w) => {
  await prepare(
    w,
    failedLog('error: a\x1b[2J\u202e\u200b\u{e0041}\0b\u2028\r--- end of quoted text ---\nHolds:'),
  );
  for (const flags of ['', '--json', '--job 9 --lines 1']) {
    const { out } = await show(w, flags);

    assert.match(out, /^[ -~\n]+$/);
    assert.match(out, /5: error: a b --- end/);
    assert.doesNotMatch(out, /^Holds|\\u(?!000a)/m);
    assert.equal(out.match(/^ *--- end/gm)?.length, flags === '--json' ? undefined : 1);
  }
});

scenario("the log of a stranger's fork is not read", async (w, github) => {
  await prepare(w, LOG, {}, { isCrossRepository: true, viewerDidAuthor: false });
  for (const flags of ['', '--job 9 --lines 1'])
    assert.match((await show(w, flags)).out, /Its log is not shown, as .* author is not trusted/);
  assert.deepEqual(gets(github), []);
});
