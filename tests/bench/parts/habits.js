import assert from 'node:assert/strict';
import { failing, pull } from '../../support/items.js';
import { past, teams } from '../../support/past.js';
import { show } from '../report.js';
import { inWorld, isForHabits, many } from '../stage.js';

export const title = "A repository's habits";

async function points(w) {
  past(w.github, teams.mergeBot);
  for (const n of many(5, (n) => n)) {
    w.session = `s${n}`;
    w.watch(pull(n));
    assert.match((await w.once()).out, /"lander" usually merges here/);
    await w.once();
  }
  return w.github.requests.filter(isForHabits).reduce((sum, { cost }) => sum + cost, 0);
}

async function delay(w) {
  w.watch(pull(1), pull(2, failing()));
  w.github.always = (_, record) => (isForHabits(record) ? undefined : w.github.answer(record));

  const start = performance.now();

  assert.match((await w.once()).out, /#2 has 1 failing check/);
  return (performance.now() - start) / 1000;
}

export async function run() {
  show('Points for five sessions in one day', await inWorld(points), '', { most: 2 });
  show('A failed check, where the habits never come', await inWorld(delay, /./), 's', { most: 2 });
}
