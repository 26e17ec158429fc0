import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pull } from '../../support/items.js';
import { failedLog, job, serveLogs, timed } from '../../support/logs.js';
import { root } from '../../support/pki.js';
import { show } from '../report.js';
import { MONITOR, inWorld, many } from '../stage.js';
import { measure } from '../usage.js';

export const title = 'A log of 100 MB';

const ERROR = 'src/a.c:3:9: error: the one that matters';
const word = (n) => (n * 7919).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const KINDS = {
  'passing tests': (n) => timed(`tests/test_${word(n)}.py::test_${n} \x1b[32mPASSED\x1b[0m [ 42%]`),
  'errors that all differ': (n) =>
    timed(`src/${word(n)}.c:${n}:1: error: ${word(n + 1)} is unknown`),
  'one line': (n) => `${word(n)} `,
};

// Three processes live at once, so a limit of 5 MB on the largest keeps the whole under 16 MB.
async function read(w, kind, line) {
  const [head, tail] = failedLog(ERROR, '\0').split('\0');
  const filling = Buffer.alloc(100e6, many(100000, line).join(''));
  const command = [MONITOR, 'show', 'acme/app#1'];

  fs.appendFileSync(w.env.SSL_CERT_FILE, root.pem);
  w.github.put(pull(1, { checks: [job(9)] }));
  await serveLogs(w.github, { 9: Buffer.concat([Buffer.from(head), filling, Buffer.from(tail)]) });

  const { out } = await w.monitor('show acme/app#1');
  const { time, cpu, peak } = await measure(w, command, { runs: 1 });

  assert.ok(out.includes(ERROR) && out.includes('exit code 2'), out);
  show(`Time of show, with ${kind}`, time / 1000, 's', { most: 10 });
  show(`Its CPU, with ${kind}`, cpu / 1000, 's', { most: 6 });
  show(`Its largest process, with ${kind}`, peak, 'MB', { most: 5 });
}

export async function run() {
  for (const [kind, line] of Object.entries(KINDS)) await inWorld((w) => read(w, kind, line));
}
