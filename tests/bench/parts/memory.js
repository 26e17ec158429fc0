import { sleep, until } from '../../support/world.js';
import { Loop } from '../loop.js';
import { show } from '../report.js';
import { inWorld, oid, watchUsual } from '../stage.js';
import { descriptors, memory, stillness, wakeUps } from '../usage.js';

export const title = 'Memory';
const AT_REST = { most: 1.5 };
const start = (w) => w.spawn('gdlc-monitor', ['run', '--initial-delay', '0s']);

async function packOff(w) {
  w.config('');

  const monitor = start(w);
  await stillness(monitor);
  show('At rest, with the pack off', memory(monitor), 'MB', AT_REST);
}

async function atTheDefaults(w) {
  watchUsual(w);

  const monitor = start(w);
  await until(() => monitor.out.includes('bug-triage'));
  await stillness(monitor);
  show('At rest, with all three monitors', memory(monitor), 'MB', AT_REST);

  const before = wakeUps(monitor);
  await sleep(5000);
  show('Wake-ups in 5 s of rest', wakeUps(monitor) - before, '', { most: 0 });
}

async function overTime(w) {
  const pr = watchUsual(w);

  w.github.allowResumption();

  const loop = await Loop.start(w);
  loop.onCycle = (cycle) => {
    if (cycle % 2 !== 0) return;
    pr.headRefOid = oid(cycle);
    loop.answers.clear();
  };
  await loop.run(1000); // by which the dedup store is full

  const [early, open] = [memory(loop.monitor), descriptors(loop.monitor)];
  await loop.run(3000);

  const late = memory(loop.monitor);
  show('At rest, after 4,000 cycles', late, 'MB', AT_REST);
  show('Memory gained since cycle 1,000', (late - early) * 1000, 'kB', { most: 50 });
  show('Descriptors gained since cycle 1,000', descriptors(loop.monitor) - open, '', { most: 0 });
}

export async function run() {
  for (const body of [packOff, atTheDefaults, overTime]) await inWorld(body);
}
