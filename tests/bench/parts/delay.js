import { pending, pull } from '../../support/items.js';
import { sleep, until } from '../../support/world.js';
import { show } from '../report.js';
import { inWorld, many, watchWithGh } from '../stage.js';
import { sum } from '../usage.js';

export const title = 'From a failed check to the line';
const TRIALS = 20;
const PERIOD = 10000; // of both programs' looks

const isGh = ({ headers }) => headers['user-agent'].startsWith('GitHub CLI');

// Fails a check that long after the watcher's second look. Returns the seconds until it says so.
async function failAndWait(w, pr, phase, watcher, isOwn, said) {
  const looks = () => w.github.requests.filter(isOwn).map(({ at }) => at);
  const second = () => looks().find((at) => at > looks()[0] + PERIOD / 2);

  await until(second, 'a second look', 3 * PERIOD);
  await sleep(second() + phase - performance.now());
  Object.assign(pr.checks[0], { status: 'COMPLETED', conclusion: 'FAILURE' });

  const failed = performance.now();
  await until(() => said.test(watcher.out), 'the failure is told', 12 * PERIOD);
  return (performance.now() - failed) / 1000;
}

// Each program has a pull request of its own, so that both meet the same phase.
async function trial(w, phase) {
  const [ours, theirs] = many(2, (n) => w.github.put(pull(n, pending())));

  await w.before('ls');

  const monitor = w.spawn('gdlc-monitor', ['run']);
  await until(async () => /a monitor is running/.test((await w.monitor('status')).out));
  await w.after('gh pr create --fill', w.github.url(ours));
  return Promise.all([
    failAndWait(w, ours, phase, monitor, (r) => !isGh(r), /#1 has 1 failing/),
    failAndWait(w, theirs, phase, watchWithGh(w, theirs), isGh, /^lint\tfail/m),
  ]);
}

export async function run() {
  let [made, begun] = [0, 0];
  const trials = await Promise.all(
    many(TRIALS, (n) =>
      inWorld(async (w) => {
        // Making a world blocks the stand-ins, so all are made first. Trials then begin in turn.
        made++;
        await until(() => made === TRIALS && begun === n - 1, 'its turn', 300000);

        const delays = trial(w, ((n - 1) * PERIOD) / TRIALS);
        await Promise.race([delays, until(() => w.github.requests.some(isGh))]);
        begun++;
        return delays;
      }),
    ),
  );

  for (const [i, name, limit] of [
    [0, 'The monitor', { most: 11 }],
    [1, '`gh pr checks --watch`'],
  ]) {
    const delays = trials.map((pair) => pair[i]);

    show(`${name}, worst of ${TRIALS}`, Math.max(...delays), 's', limit);
    show(`${name}, mean`, sum(delays) / TRIALS, 's');
  }
}
