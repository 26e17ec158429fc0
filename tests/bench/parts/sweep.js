import assert from 'node:assert/strict';
import { show } from '../report.js';
import { MONITOR, inWorld, many, rememberAnswers, usualPull } from '../stage.js';
import { measure } from '../usage.js';

export const title = 'A sweep of 2,500 pull requests against 250';
const COMMAND = 'sweep --repo acme/app';
const ROUNDS = 15;

const median = (runs) => runs.map(({ time }) => time).sort((a, b) => a - b)[(ROUNDS - 1) / 2];
const peak = (runs) => Math.max(...runs.map((run) => run.peak));
const sweep = (w) => measure(w, [MONITOR, ...COMMAND.split(' ')], { runs: 1, status: 1 });

// Returns how many requests a sweep takes.
async function fill(w, count) {
  w.github.put(...many(count, usualPull));
  rememberAnswers(w.github);
  assert.equal(new Set((await w.monitor(COMMAND)).out.match(/acme\/app#\d+/g)).size, count);
  return w.github.requests.length;
}

// The two take turns, so that a change in the machine's load falls on both.
async function compare(small, large) {
  const [few, lots] = [[], []];

  show('Requests, for 250', await fill(small, 250), '', { most: 40 });
  show('Requests, for 2,500', await fill(large, 2500), '');
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await sweep(small));
    lots.push(await sweep(large));
  }
  show('Time, for 250', median(few), 'ms');
  show('Time, for 2,500', median(lots), 'ms');
  show('Time, 2,500 against 250', median(lots) / median(few), 'times', { most: 10 });
  show('Peak memory, for 250', peak(few), 'MB');
  show('Peak memory, for 2,500', peak(lots), 'MB', { most: 64 });
}

export const run = () => inWorld((small) => inWorld((large) => compare(small, large)));
