// A repository's past: the pull requests that were merged before, for each kind of team.
import { ago, bot, check, pull, ran, remark, review, suite, user } from './items.js';

const DAY = 24 * 60;

export const status = (context, state, minutes = 25, more = {}) => ({
  __typename: 'StatusContext',
  context,
  state,
  createdAt: ago(minutes),
  isRequired: false,
  ...more,
});

// Each was opened and pushed at `at` minutes ago, by one of five people, and merged ten days later.
// habit(at, i) gives the fields in which this team differs, and any further jobs and statuses.
export function past(github, habit = () => ({}), count = 20) {
  for (let i = 0; i < count; i++) {
    const at = (40 - i) * DAY;
    const { jobs = [], others = [], ...fields } = habit(at, i);
    const own = [
      check('test', 'SUCCESS', { startedAt: ago(at), completedAt: ago(at - 10) }),
      ...jobs,
    ];
    const { suites, checks } = ran(suite(own, { createdAt: ago(at) }));

    github.put(
      pull(100 + i, {
        state: 'MERGED',
        author: user(`dev${i % 5}`),
        viewerDidAuthor: false,
        createdAt: ago(at),
        mergedAt: ago(at - 10 * DAY),
        mergedBy: user(`dev${(i + 1) % 5}`),
        reviews: [{ ...review('rev', 'APPROVED'), submittedAt: ago(at - 20) }],
        suites,
        checks: [...checks, ...others],
        ...fields,
      }),
    );
  }
}

export const teams = {
  jenkins: (at) => ({ others: [status('jenkins', 'SUCCESS', at - 20)] }),
  mergeBot: () => ({ mergedBy: bot('lander') }),
  robot: (at) => ({ comments: [remark('helper', at - 0.5)] }),
  slowReviews: (at) => ({
    reviews: [{ ...review('rev', 'APPROVED'), submittedAt: ago(at - 3 * DAY) }],
  }),
  redJob: (at) => ({
    jobs: [check('nightly', 'FAILURE', { startedAt: ago(at), completedAt: ago(at - 5) })],
  }),
  byPush: (at) => ({
    state: 'CLOSED',
    timelineItems: [
      {
        __typename: 'ClosedEvent',
        createdAt: ago(at - DAY),
        actor: bot('pusher'),
        closer: { __typename: 'Commit' },
      },
    ],
  }),
};
