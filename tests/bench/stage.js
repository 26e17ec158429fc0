// The world that each part runs in, and what the parts put there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { bug, card, check, issue, pull, review, thread } from '../support/items.js';
import { certificate } from '../support/pki.js';
import { BIN, BOARD, MONITORS_ON, World } from '../support/world.js';

export const MONITOR = `${BIN}/gdlc-monitor`;
export const HOOK = `${BIN}/gdlc-hook`;
export const GH = execFileSync('sh', ['-c', 'command -v gh']).toString().trim();

export const many = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
export const oid = (n) => String(n).padEnd(40, 'f');

// As github.com's: a P-256 leaf and intermediate under a P-384 root, among the machine's own roots.
const top = certificate({ key: 'P-384', digest: 'sha384' });
const middle = certificate({ issuer: top, ca: true, digest: 'sha384' });
const leaf = certificate({ issuer: middle });
const roots = fs.readFileSync('/etc/ssl/certs/ca-certificates.crt') + top.pem;

// A figure counts only where each query was valid and no program complained, except as expected.
export async function inWorld(body, expected = /^$/, ecdhCurve = 'X25519') {
  const w = await World.start({ cert: leaf.pem + middle.pem, key: leaf.key, ecdhCurve });

  w.env.SSL_CERT_FILE = w.write('bundle.pem', roots);
  w.env.GH_NO_UPDATE_NOTIFIER = '1';
  w.config(MONITORS_ON + BOARD);
  w.repo();
  try {
    const result = await body(w);
    const complaints = w.children.flatMap(({ err }) => err.split('\n').filter(Boolean));

    assert.deepEqual(
      [...w.github.faults, ...complaints.filter((line) => !expected.test(line))],
      [],
    );
    return result;
  } finally {
    await w.stop();
  }
}

export const usualPull = (number) =>
  pull(number, {
    checks: many(8, (i) => check(`job ${i}`, i > 1 ? 'SUCCESS' : 'FAILURE')),
    reviewThreads: many(4, (i) => thread(`src/file${i}.c`, true)),
    latestOpinionatedReviews: [review('reviewer', 'APPROVED')],
    mergeStateStatus: 'BLOCKED',
  });

// Work for all three monitors, numbered from base + 1. Returns the first pull request.
export function watchUsual(w, { pulls = 5, base = 0 } = {}) {
  w.activate(issue(base + 1003, { projectItems: [card('In progress')] }));
  return w.watch(
    ...many(pulls, (n) => usualPull(base + n)),
    issue(base + 1001, bug()),
    issue(base + 1002),
  );
}

// gh asks for the checks by the pull request's id.
export function watchWithGh(w, pr, ...flags) {
  const root = w.github.root();
  const repo = `${w.github.host}/acme/app`;

  w.github.root = () => ({ ...root, node: () => pr });
  return w.spawn(GH, ['pr', 'checks', String(pr.number), '--repo', repo, '--watch', ...flags]);
}

export const isForHabits = ({ query }) => query.includes('pullRequests(last: 20');

// The habits are a repository's, and have a part of their own.
export const pointsSpent = (w) =>
  w.github.requests.reduce((sum, record) => sum + (isForHabits(record) ? 0 : record.cost), 0);

export const keyOf = ({ query, variables }) => query + JSON.stringify(variables);

// The stand-in then works out each answer once, so that its own time stays out of the figures.
export function rememberAnswers(github) {
  const answers = new Map();

  github.always = (_, record) => {
    const key = keyOf(record);

    if (!answers.has(key)) answers.set(key, JSON.stringify(github.answer(record)[1]));
    return [200, answers.get(key), { 'content-type': 'application/json' }];
  };
  return answers;
}
