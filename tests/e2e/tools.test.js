// A git or a gh that behaves oddly, or lies in an odd place.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { TOKEN } from '../support/github.js';
import { failing, issue, pull } from '../support/items.js';
import { scenario } from '../support/world.js';

const script = (w, name, text) => w.write(name, `#!/bin/sh\n${text}\n`, 0o755);
const check = (w, env) =>
  w.monitor('check acme/app#1', { env: { GH_ENTERPRISE_TOKEN: '', ...env } });

scenario('a git that floods or complains gives no finding, and the cause is named', async (w) => {
  w.repo();
  w.activate(issue(1));
  // No shell runs under git's filter.
  for (const [program, cause] of [
    ['/usr/bin/yes --', /past the limit of 16 MiB/],
    ['/bin/ls', /no clear answer .*unrecognized option/],
  ]) {
    const env = { GDLC_GIT_PATH: w.write('other/git', `#!${program}\n`, 0o755) };
    const { out, err } = await w.monitor('run --once --stale-after 0s', { env });

    assert.doesNotMatch(out, /uncommitted/);
    assert.match(err, cause);
  }
});

scenario('a gh that floods, or leaves a daemon behind, holds nothing up', async (w, github) => {
  github.put(pull(1, failing()));
  script(w, 'bin/gh', 'exec /usr/bin/yes');
  assert.match((await check(w)).out, /gh auth token gave none/);
  script(w, 'bin/gh', `/bin/sleep 600 & echo ${TOKEN}`);
  assert.match((await check(w)).out, /failing/);
});

// Each gives a folder for PATH, whose programs someone other than the user has chosen.
for (const [what, plant] of [
  [
    "behind a repository's link",
    (w) => {
      fs.symlinkSync(`${w.top}/planted`, `${w.project}/tools`);
      w.repo();
      return `${w.project}/tools/bin`;
    },
  ],
  [
    'in a folder that anyone may write',
    (w) => {
      fs.chmodSync(`${w.top}/planted/bin`, 0o1777);
      return `${w.top}/planted/bin`;
    },
  ],
]) {
  scenario(`a gh ${what} is not run, nor is what gh would run from there`, async (w, github) => {
    github.put(pull(1, failing()));
    for (const name of ['gh', 'helper']) script(w, `planted/bin/${name}`, `: >${w.top}/ran`);
    script(w, 'bin/gh', `helper; echo ${TOKEN}`);

    const { out, err } = await check(w, { PATH: `${plant(w)}:${w.bin}` });
    assert.ok(!fs.existsSync(`${w.top}/ran`));
    assert.match(out + err, /failing[^]*gh is not run/);
  });
}
