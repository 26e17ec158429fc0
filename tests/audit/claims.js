// The claims of SECURITY.md, and the verdict on each from the cases that it names.
import fs from 'node:fs';
import { TOP } from '../support/world.js';

// Each is { claim, evidence: [{ suite, words }] }. The words '' stand for every case of the suite.
export function readClaims(text = fs.readFileSync(`${TOP}/SECURITY.md`, 'utf8')) {
  const rows = text
    .match(/^## Claims$[^]*?^## /m)[0]
    .match(/^\|.*/gm)
    .slice(2);

  return rows.map((row) => {
    const [, claim, , shownBy] = row.split('|').map((cell) => cell.trim());
    const evidence = [...shownBy.matchAll(/`(.+?)`((?: ".+?")*)/g)].flatMap(([, suite, quoted]) =>
      (quoted.match(/".+?"/g) ?? ['""']).map((words) => ({ suite, words: words.slice(1, -1) })),
    );

    return { claim, evidence };
  });
}

export const sourceOf = (suite) =>
  `${TOP}/tests/${suite}${suite.startsWith('unit/') ? '_test.c' : '.test.js'}`;

// Each is { name, failed, skipped }, where skipped is the reason.
export const readCases = (tap) =>
  [...tap.matchAll(/^ *(not )?ok \d+ (?:- )?(.*?)(?: # SKIP ?(.*))?$/gm)].map(
    ([, failed, name, skipped]) => ({
      name,
      failed: Boolean(failed),
      skipped: skipped === '' ? 'no reason given' : skipped,
    }),
  );

// casesOf gives a suite's cases. Evidence that is missing fails.
export function judge({ evidence }, casesOf) {
  const found = evidence.map(({ suite, words }) =>
    casesOf(suite).filter(({ name }) => name.includes(words)),
  );
  const missing = evidence.find((_, i) => found[i].length === 0);
  const failed = found.flat().find((c) => c.failed);
  const skipped = found.flat().find((c) => c.skipped);

  if (evidence.length === 0) return ['FAIL', 'no test is named'];
  if (missing) return ['FAIL', `no case "${missing.words}" ran in ${missing.suite}`];
  if (failed) return ['FAIL', failed.name];
  return skipped ? ['skip', skipped.skipped] : ['ok', `${found.flat().length} passed`];
}
