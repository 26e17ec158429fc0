import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { judge, readCases, readClaims, sourceOf } from './claims.js';

test('each claim names tests that exist', () => {
  const evidence = readClaims().flatMap((claim) => claim.evidence);
  const exists = ({ suite, words }) =>
    fs.existsSync(sourceOf(suite)) && fs.readFileSync(sourceOf(suite), 'utf8').includes(words);

  assert.ok(evidence.length > 0);
  assert.deepEqual(
    evidence.filter((e) => !exists(e)),
    [],
  );
});

test('a claim passes only where all of its cases ran and passed', () => {
  const cases = readCases('ok 1 - good\nok 2 - idle # SKIP needs root\nnot ok 3 - bad\n');
  const verdict = (shownBy) =>
    judge(readClaims(`## Claims\n|\n|\n| c | | ${shownBy} |\n## Next`)[0], () => cases)[0];

  assert.deepEqual(
    [
      '`s` "good"',
      '`s` "good" "idle"',
      '`s` "good", `t` "bad"',
      '`s` "good" "absent"',
      '`s`',
      '',
    ].map(verdict),
    ['ok', 'skip', 'FAIL', 'FAIL', 'FAIL', 'FAIL'],
  );
});
