import { Loop } from '../loop.js';
import { show } from '../report.js';
import { inWorld, watchUsual } from '../stage.js';
import { memory, peak } from '../usage.js';

export const title = '500 pull requests against 50';
const TENFOLD = { most: 10 };

async function watching(w, pulls) {
  watchUsual(w, { pulls });
  w.github.allowResumption();

  const loop = await Loop.start(w);
  const figures = { cpu: await loop.run(10000 / pulls), peak: peak(loop.monitor) };

  show(`CPU a cycle, with ${pulls}`, figures.cpu, 'ms');
  show(`Peak memory, with ${pulls}`, figures.peak, 'MB');
  show(`Memory at rest, with ${pulls}`, memory(loop.monitor), 'MB');
  return figures;
}

export async function run() {
  const small = await inWorld((w) => watching(w, 50));
  const large = await inWorld((w) => watching(w, 500));

  show('CPU, 500 against 50', large.cpu / small.cpu, 'times', TENFOLD);
  show('Peak memory, 500 against 50', large.peak / small.peak, 'times', TENFOLD);
}
