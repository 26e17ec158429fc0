import assert from 'node:assert/strict';
import { BOARD, MONITORS_ON } from '../../support/world.js';
import { CHECKS_TAKE, push } from '../checks.js';
import { Clock, MINUTE } from '../clock.js';
import { show } from '../report.js';
import { inWorld, many, watchUsual } from '../stage.js';

export const title = 'Twenty sessions for an hour';
const SESSIONS = 20;
const LIMIT = 5000;
const HOUR = 60 * MINUTE;
const AT_THE_RESERVE = /the last tenth|its checks could not all be read/;

function enter(w, n) {
  w.session = `s${n}`;
  w.project = w.folder(`home/project${n}`);
}

// The sessions push in turn, each as its last checks end, so all have checks running all the time.
async function hour(w, count) {
  const clock = new Clock(w);
  const pulls = many(SESSIONS, (n) => {
    enter(w, n);
    w.config(MONITORS_ON + BOARD);
    w.repo();
    return watchUsual(w, { base: n * 10000 });
  });
  const start = clock.now();
  const quota = { remaining: LIMIT, limit: LIMIT, reset: Math.ceil((start + HOUR) / 1000) };
  let lastAsked;

  w.github.quota = quota;
  w.github.requests = { push: () => (lastAsked = clock.now()) };
  w.github.allowResumption();
  for (const [i, pr] of pulls.entries()) {
    enter(w, i + 1);
    push(pr, clock, { count, ending: 'FAILURE' });
    await clock.startMonitor();
    await clock.after('git push');
  }
  for (
    let turn = 1, time;
    (time = start + (turn * CHECKS_TAKE) / SESSIONS) < start + HOUR;
    turn++
  ) {
    await clock.runTo(time);
    enter(w, (turn % SESSIONS) + 1);
    push(pulls[turn % SESSIONS], clock, { count, ending: 'FAILURE' });
    await clock.after('git push');
  }
  await clock.runTo(start + HOUR - 1000);

  const name = `With ${count} checks`;
  show(`${name}, points left`, quota.remaining, '', { least: LIMIT / 10 });
  show(`${name}, the minute of the last request`, Math.ceil((lastAsked - start) / MINUTE), '');

  // Points are easily saved by a monitor that has died, so each must be at work after the reset.
  w.github.quota = { ...quota, remaining: LIMIT, reset: quota.reset + HOUR / 1000 };
  for (const monitor of clock.monitors) monitor.out = '';
  for (const pr of pulls) pr.state = 'MERGED';
  await clock.runTo(start + HOUR + 3 * MINUTE);
  for (const { out } of clock.monitors) assert.match(out, /is merged/);
}

export async function run() {
  for (const count of [8, 450]) await inWorld((w) => hour(w, count), AT_THE_RESERVE);
}
