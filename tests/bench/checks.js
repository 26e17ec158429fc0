// A pull request's checks as time passes.
import { check } from '../support/items.js';
import { MINUTE } from './clock.js';
import { many, oid } from './stage.js';

export const CHECKS_TAKE = 10 * MINUTE;
let pushes = 0;

// A new head, whose checks end one by one, evenly. All pass but the last, which ends as given.
export function push(pr, clock, { count, ending }) {
  const began = clock.now();
  const startedAt = new Date(began).toISOString().replace(/\.\d+/, '');
  const runs = many(count, (i) => check(`job ${i}`, null, { startedAt }));
  const current = () => {
    const ended = Math.floor(((clock.now() - began) / CHECKS_TAKE) * count);

    for (const [i, run] of runs.slice(0, ended).entries()) {
      run.status = 'COMPLETED';
      run.conclusion = i === count - 1 ? ending : 'SUCCESS';
    }
    return runs;
  };

  Object.assign(pr, { headRefOid: oid(++pushes), updatedAt: startedAt });
  Object.defineProperties(pr, {
    checks: { get: current },
    mergeStateStatus: {
      get: () => (current().at(-1).conclusion === 'SUCCESS' ? 'CLEAN' : 'BLOCKED'),
    },
  });
}
