// The REST routes and the mutations that gh needs, and a job's log.
import { failure, serialOf } from '../support/graph.js';
import { oid, user } from '../support/items.js';

const call = (field) => (typeof field === 'function' ? field() : field);
const idOf = (item) => String(item.id ?? serialOf(item));
const json = (body, status = 200) => [status, body, { 'content-type': 'application/json' }];
const refusal = (status, message) => json({ message }, status);
const ending = (part) => ({
  status: call(part.status ?? 'COMPLETED').toLowerCase(),
  conclusion: call(part.conclusion)?.toLowerCase() ?? null,
});
const logOf = (job) => `\ufeff${(job.steps ?? []).map((step) => step.log ?? '').join('')}`;

function actions({ w, pr }) {
  const api = `https://${w.github.host}/api/v3/repos/acme/app/actions`;
  const suites = () => [
    ...pr.suites,
    ...(pr.mergeCommit?.checkSuites ?? []),
    ...pr.timelineItems.flatMap((event) => event.beforeCommit?.checkSuites ?? []),
  ];
  const suiteOf = (id) => suites().find((suite) => suite.workflowRun.databaseId === Number(id));
  const jobOf = (id) =>
    suites()
      .flatMap((suite) => suite.checkRuns)
      .find((job) => idOf(job) === id);
  const describe = (job) => ({
    id: Number(idOf(job)),
    run_id: job.checkSuite.workflowRun.databaseId,
    name: job.name,
    ...ending(job),
    steps: job.steps?.map((step, i) => ({ name: step.name, number: i + 1, ...ending(step) })),
  });
  const hasEnded = (id) => ending(suiteOf(id)).status === 'completed';

  return {
    'GET actions/jobs/N': (id) => json(describe(jobOf(id))),
    'GET actions/jobs/N/logs': (id) => [302, '', { location: `${api}/jobs/${id}/blob` }],
    'GET actions/jobs/N/blob': (id) => [200, logOf(jobOf(id)), { 'content-type': 'text/plain' }],
    'GET actions/workflows/N': (id) =>
      json({ id: Number(id), name: suiteOf(id).workflowRun.workflow.name }),
    'GET actions/runs/N': (id) =>
      json({
        id: Number(id),
        workflow_id: Number(id),
        created_at: suiteOf(id).createdAt,
        jobs_url: `${api}/runs/${id}/jobs`,
        ...ending(suiteOf(id)),
      }),
    'GET actions/runs/N/jobs': (id) => json({ jobs: suiteOf(id).checkRuns.map(describe) }),
    'GET actions/runs/N/artifacts': () => json({ artifacts: [] }),
    'GET check-runs/N/annotations': () => json([]),
    'POST actions/runs/N/rerun-failed-jobs': (id) => {
      if (!hasEnded(id)) return refusal(403, 'This workflow is already running');
      for (const job of suiteOf(id).checkRuns.filter((run) => run.conclusion !== 'SUCCESS'))
        Object.assign(job, { status: 'QUEUED', conclusion: null });
      return json({}, 201);
    },
  };
}

function pulls(story) {
  const { w, pr } = story;

  return {
    'POST pulls/N/comments/N/replies': (_, id, { body }) => {
      const thread = pr.reviewThreads.find(({ comments }) => comments[0].fullDatabaseId === id);
      return json({ html_url: story.reply(thread, 'agent', body).url }, 201);
    },
    'POST pulls/N/requested_reviewers': (_, { reviewers }) => {
      story.set({ reviewRequests: reviewers.map((login) => ({ requestedReviewer: user(login) })) });
      story.event('ReviewRequestedEvent');
      return json({}, 201);
    },
    'PATCH pulls/N': (number, { base }) => {
      const item = w.github.items.get(`acme/app#${number}`);

      item.timelineItems?.push({
        __typename: 'BaseRefChangedEvent',
        previousRefName: item.baseRefName,
      });
      Object.assign(item, { baseRefName: base, baseRef: null });
      return json({});
    },
    'PUT pulls/N/update-branch': () => {
      story.push();
      story.set({ mergeStateStatus: 'CLEAN' });
      return json({}, 202);
    },
  };
}

function mutations(story) {
  const { pr } = story;

  return {
    resolveReviewThread: ({ input }) => {
      const thread = pr.reviewThreads.find(({ id }) => id === input.threadId);

      story.resolve(thread);
      return { thread };
    },
    mergePullRequest: ({ input }) => {
      if (input.pullRequestId !== idOf(pr) || input.expectedHeadOid !== pr.headRefOid)
        return failure('UNPROCESSABLE');
      Object.assign(story.merge([]), { oid: oid('5'), method: input.mergeMethod });
      return {};
    },
  };
}

// Makes the stand-in serve them for the story's pull request. Any other route is a fault.
export function serveGh(story) {
  const { github } = story.w;
  const routes = {
    ...actions(story),
    ...pulls(story),
    'GET /api/v3/meta': () => json({ installed_version: '3.20.0' }),
  };
  const root = github.root.bind(github);

  github.root = () => ({ ...root(), ...mutations(story) });
  github.always = (_, record) => {
    const path = record.path.replace('/api/v3/repos/acme/app/', '').replace(/\?.*/, '');
    const route = routes[`${record.method} ${path.replaceAll(/\b\d+\b/g, 'N')}`];

    if (path === '/api/graphql') return json(github.answer(record)[1]);
    if (route) return route(...(path.match(/\b\d+\b/g) ?? []), record);
    github.faults.push(`no route for ${record.method} ${record.path}`);
    return refusal(404, 'Not Found');
  };
}
