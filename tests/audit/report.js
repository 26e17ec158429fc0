// make audit: a line for each claim of SECURITY.md. The suites' own output goes to build/audit.log.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { TOP } from '../support/world.js';
import { judge, readCases, readClaims, sourceOf } from './claims.js';

const LOG = `${TOP}build/audit.log`;
const claims = readClaims();
const results = new Map();

// Runs a suite once, for the cases that any claim names.
function run(suite) {
  const patterns = claims
    .flatMap(({ evidence }) => evidence.filter((e) => e.suite === suite))
    .map(({ words }) => `--test-name-pattern=${words.replace(/[^\w ]/g, '.') || '.'}`);
  const [program, ...args] = suite.startsWith('unit/')
    ? [`${TOP}/build/san/${suite}_test`]
    : [process.execPath, '--test', '--test-reporter=tap', ...patterns, sourceOf(suite)];
  const env = { ...process.env, CMOCKA_MESSAGE_OUTPUT: 'TAP' };
  const { stdout, stderr, status } = spawnSync(program, args, {
    cwd: TOP,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const cases = readCases(stdout ?? '');

  fs.appendFileSync(LOG, `# ${suite}\n${stdout}${stderr}`);
  // A suite that crashed shows nothing.
  results.set(suite, status === 0 || cases.some((c) => c.failed) ? cases : []);
  return results.get(suite);
}

const counts = { ok: 0, skip: 0, FAIL: 0 };

fs.writeFileSync(LOG, '');
for (const claim of claims) {
  const [verdict, why] = judge(claim, (suite) => results.get(suite) ?? run(suite));

  counts[verdict]++;
  console.log(`${verdict.padEnd(4)}  ${claim.claim} (${why})`);
}
console.log(`${counts.ok} claims shown, ${counts.skip} skipped, ${counts.FAIL} failed; see ${LOG}`);
process.exitCode = counts.FAIL > 0 ? 1 : 0;
