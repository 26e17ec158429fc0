// The example workflow for GitHub Actions.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import { test } from 'node:test';
import { MACHINE } from '../support/aids.js';
import { TOKEN } from '../support/github.js';
import { failing, pull } from '../support/items.js';
import { leaf, root } from '../support/pki.js';
import { TOP, scenario } from '../support/world.js';

const read = (file) => fs.readFileSync(file, 'utf8');
const { version } = JSON.parse(read(`${TOP}/dist/plugin/.claude-plugin/plugin.json`));
const workflow = read(`${TOP}/docs/examples/sweep.yml`);
const [download, sweep] = workflow.match(/(?<=run: \|\n)( {10}.*\n)+/g);
const actionlint = [`${TOP}/build/actionlint/bin`, ...process.env.PATH.split(':')]
  .map((folder) => `${folder}/actionlint`)
  .find(fs.existsSync);

// Runs a step's script as a runner does.
function step(w, script, env) {
  const GITHUB_PATH = `${w.top}/path`;
  const added = fs.existsSync(GITHUB_PATH) ? read(GITHUB_PATH).replaceAll('\n', ':') : '';

  return w.spawn('/bin/bash', ['-e', '-c', script], {
    env: { GITHUB_PATH, RUNNER_TEMP: w.folder('runner'), PATH: `${added}/usr/bin:/bin`, ...env },
  }).done;
}

// Serves the release archive, and returns the first step's settings.
async function release(t) {
  const archive = fs.readFileSync(`${TOP}/dist/gdlc-monitor-${version}-linux-${MACHINE}.tar.gz`);
  const server = https.createServer({ cert: leaf.pem, key: leaf.key }, (_, out) =>
    out.end(archive),
  );

  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    URL: `https://localhost:${server.address().port}/archive`,
    SHA256: createHash('sha256').update(archive).digest('hex'),
    CURL_CA_BUNDLE: root.file,
  };
}

test('actionlint passes it', { skip: !actionlint && 'actionlint is not installed' }, () => {
  const lint = (input) => execFileSync(actionlint, ['-'], { input, stdio: 'pipe' });

  lint(workflow);
  assert.throws(() => lint(workflow.replace('issues: read', 'issue: read')));
});

scenario('it unpacks only the archive that has the pinned hash', async (w, _, t) => {
  const good = await release(t);

  for (const [bad, message] of [
    [{ SHA256: '0'.repeat(64) }, /did NOT match/],
    [{ SHA256: 'abc' }, /no properly formatted/],
    [{ SHA256: '' }, /set the variable GDLC_ARCHIVE_SHA256/],
    [{ URL: good.URL.replace('https', 'http') }, /Protocol "http"/],
  ]) {
    const { status, err } = await step(w, download, { ...good, ...bad });

    assert.match(err, message);
    assert.deepEqual([status, fs.existsSync(`${w.top}/runner/gdlc-monitor`)], [1, false]);
  }
  assert.equal((await step(w, download, good)).status, 0);
  assert.match((await step(w, 'gdlc-monitor --version')).out, new RegExp(version));
});

scenario('its summary lists the work, and only a partial sweep fails it', async (w, github, t) => {
  async function job(env) {
    const GITHUB_STEP_SUMMARY = w.write('summary.md', '');
    const { status } = await step(w, sweep, {
      GH_HOST: '',
      GH_ENTERPRISE_TOKEN: '',
      GH_TOKEN: TOKEN,
      GITHUB_SERVER_URL: `https://${github.host}`,
      GITHUB_REPOSITORY: 'acme/app',
      GITHUB_STEP_SUMMARY,
      ...env,
    });
    return `${status} ${read(GITHUB_STEP_SUMMARY)}`;
  }

  await step(w, download, await release(t));
  github.put(pull(1, { state: 'MERGED' }));
  assert.match(await job(), /^0 \S/);
  github.put(pull(2, { isDraft: true }));
  assert.match(await job(), /^0 [^]*#2/);
  github.put(pull(3, failing()));
  assert.match(await job(), /^0 [^]*#3.*failing/);
  assert.match(await job({ GH_TOKEN: 'wrong' }), /^3 /);
});
