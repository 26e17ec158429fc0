// Pull requests by chance: each is a few events, drawn from a seed, that leave GitHub's traces.
import { ago, asked, bot, check, ran, suite, user } from './items.js';
import { status } from './past.js';
import { Story, branch, red } from './story.js';

export function dice(seed) {
  let state = seed;

  return (sides) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 16) % sides;
  };
}

const blocked = (s, fields) => s.set({ mergeStateStatus: 'BLOCKED', ...fields });
const withJob = (job) => ran(suite([check('test', 'SUCCESS'), job]));
const optional = { isRequired: false };

const events = [
  (s) => s.review('rev', 'APPROVED'),
  (s) => s.review('rev', 'APPROVED', 'One thought.'),
  (s) => s.review('lead', 'CHANGES_REQUESTED', 'No.'),
  (s) => s.review('coderabbitai[bot]', 'COMMENTED', 'A summary.'),
  (s) => s.comment('lead'),
  (s) => s.comment('passer'),
  (s) => s.comment('helper'),
  (s) => s.comment('lander[bot]'),
  (s) => s.thread('rev'),
  (s) => s.thread('passer'),
  (s) => s.thread('coderabbitai[bot]'),
  (s) => s.agentReplies(s.thread('rev')),
  (s) => s.resolve(s.thread('rev')),
  (s) => s.push(),
  (s) => s.push(red(check('test', 'FAILURE'))),
  (s) => s.push(red(check('test', 'CANCELLED'))),
  (s) => s.push(red(check('test', null))),
  (s) => s.push(withJob(check('nightly', 'FAILURE', optional))),
  (s) => s.push(withJob(check('docs', null, optional))),
  (s) => s.set({ ...red(check('test', 'FAILURE')), baseRef: branch([check('test', 'FAILURE')]) }),
  (s) => s.pr.checks.push(status('jenkins', 'SUCCESS')),
  (s) => blocked(s).checks.push(status('visual', 'PENDING', 25, { isRequired: true })),
  (s) => blocked(s, { reviewDecision: 'REVIEW_REQUIRED' }),
  (s) => blocked(s, { reviewDecision: 'REVIEW_REQUIRED', ...asked(user('rev')) }),
  (s) => s.set(asked(bot('copilot-pull-request-reviewer'))),
  (s) => blocked(s),
  (s) => s.set({ mergeable: 'CONFLICTING', mergeStateStatus: 'DIRTY' }),
  (s) => s.set({ mergeStateStatus: 'BEHIND' }),
  (s) => s.set({ labels: [{ name: 'do not merge' }] }),
  (s) => s.set({ isDraft: true }),
  (s) => s.set({ autoMergeRequest: { enabledAt: ago(1) } }),
  (s) => s.event('RemovedFromMergeQueueEvent', { reason: 'failed_checks' }),
  (s) => (s.pr.repository.viewerPermission = 'READ'),
];

// Each event comes up at least once where there are as many pull requests as events.
export const EVENTS = events.length;

export async function pullsByChance(w, seed, count = EVENTS) {
  const draw = dice(seed);
  const first = draw(EVENTS);
  const stories = [];

  for (let n = 1; n <= count; n++) stories.push(await Story.open(w, {}, n));
  for (const [i, s] of stories.entries()) {
    if (draw(3) > 0) s.review('rev', 'APPROVED');
    await events[(first + i) % EVENTS](s);
    for (let more = draw(3); more > 0; more--) await events[draw(EVENTS)](s);
  }
  stories[0].pass(12);
  return stories;
}
