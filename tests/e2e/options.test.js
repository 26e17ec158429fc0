import assert from 'node:assert/strict';
import { failing, pull } from '../support/items.js';
import { scenario } from '../support/world.js';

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
