import assert from 'node:assert/strict';
import fs from 'node:fs';
import { failing, pull } from '../support/items.js';
import { BIN, scenario } from '../support/world.js';

scenario('-R names the repository of a number alone, as in gh', async (w, github) => {
  const env = { GH_REPO: 'acme/other' };

  github.put(pull(7, failing()));
  for (const args of [
    'check -R acme/app 7',
    'check 7 --repo=acme/app',
    'show -Racme/app #7',
    `show -R ${github.host}/acme/app 7`,
    'check -R acme/other acme/app#7',
    'sweep -R acme/app',
  ]) {
    assert.match((await w.monitor(args, { env })).out, /acme\/app#7 .*1 failing check/, args);
  }
  for (const [args, message] of [
    ['check -R acme/app', /a number must go with '--repo'/],
    ['show 7 -R', /a repository is OWNER\/REPO/],
    ['show 7 --lines 1-2', /--job must go with '--lines'/],
    ['show 7 --job test', /--job takes the number/],
    ['show 7 --job 9 --lines 5-2', /--lines takes a range/],
    ['show 7 --job 9 --lines 0', /--lines takes a range/],
    ['status -R acme/app', /has no flag/],
  ]) {
    const { status, err } = await w.monitor(args);

    assert.equal(status, 2);
    assert.match(err, message);
  }
});

scenario('the commands that write are handed to the gdlc-hook beside the program', async (w) => {
  const url = w.github.url(w.github.put(pull(7, failing())));

  await w.after('ls');
  assert.equal((await w.monitor(`track ${url}`)).out, 'watching pull request acme/app#7\n');
  assert.match((await w.once()).out, /#7 has 1 failing check/);
  assert.equal((await w.monitor('untrack --nonsense')).status, 2);

  // Its rule for this program is meant for the commands that read.
  const copilot = await w.monitor(`untrack ${url}`, { env: { COPILOT_AGENT_SESSION_ID: 's1' } });
  assert.deepEqual([copilot.status, w.listed('prs')], [1, [7]]);
  assert.match(copilot.err, /run \S+\/gdlc-hook untrack instead/);

  w.write('bin/gdlc-hook', '#!/bin/sh\necho from PATH\n', 0o755);
  fs.copyFileSync(`${BIN}/gdlc-monitor`, `${w.folder('alone')}/gdlc-monitor`);

  const alone = await w.spawn(`${w.top}/alone/gdlc-monitor`, ['untrack', url]).done;
  assert.deepEqual([alone.status, alone.out], [1, '']);
  assert.match(alone.err, /cannot run \S+alone\/gdlc-hook/);
  assert.equal((await w.monitor(`untrack ${url}`)).out, 'no longer watching acme/app#7\n');
});
