// Whose turn a review is, over many cycles, with the agent's words passing through the hook.
import assert from 'node:assert/strict';
import { failure } from '../support/graph.js';
import { ago, asked, bot, user } from '../support/items.js';
import { MERGE, story } from '../support/story.js';
import { MONITORS_ON } from '../support/world.js';

const THREAD = /^[^|]*has 1 unresolved review thread[^|]*$/;
const feedback = (from) => new RegExp(`^[^|]*feedback that has no answer \\(from ${from}\\)[^|]*$`);

story('an answered thread waits, stalls once, and is news with a reply', async (s, w) => {
  const thread = s.thread('rev');

  await s.tells(THREAD);
  await s.agentReplies(thread);
  await s.isSilent(1, 40);
  assert.equal(JSON.parse((await w.monitor('sweep --mine --json')).out).items[0].nextMove, 'rev');
  await s.tells(/has stalled[^|]*"rev"[^|]*$/, 30);
  await s.isSilent(300);
  s.reply(thread, 'rev');
  await s.tells(THREAD);
  await s.agentReplies(thread);
  s.resolve(thread);
  await s.tells(MERGE);
});

story("the user's own thread is the agent's turn, until a tool call answers", async (s) => {
  const thread = s.thread('agent');

  await s.tells(THREAD);
  await s.agentReplies(thread);
  await s.isSilent();
  s.reply(thread, 'agent');
  await s.tells(THREAD);
});

story('a reply that is a draft, or cannot be read, answers nothing', async (s) => {
  s.reply(s.thread('rev'), 'agent', 'Unsent.', { state: 'PENDING' });
  s.thread('rev').comments = failure('FORBIDDEN');
  await s.tells(/has at least 1 unresolved review thread \(in "src\/0.c"\)/);
});

story('a bot that answers every reply cannot keep the agent talking', async (s) => {
  const thread = s.thread('coderabbitai[bot]');

  for (const told of [THREAD, THREAD, /^$/, /^$/]) {
    await s.tells(told);
    await s.agentReplies(thread);
    s.reply(thread, 'coderabbitai[bot]');
  }
});

story("a stranger's thread that stops the merge is the user's, once", async (s) => {
  s.thread('passer');
  s.pr.baseRef.refUpdateRule = { requiresConversationResolution: true };
  s.set({ mergeStateStatus: 'BLOCKED' });
  await s.tells(/^[^|]*"passer"[^|]*next step: ask the user[^|]*$/);
  await s.isSilent(300);
});

story("show prints any app's thread, and no command that the token cannot run", async (s) => {
  s.thread('scanner[bot]', 'A null pointer.').viewerCanResolve = false;
  await s.tells(/next step: (?!.*resolve)/);

  const [{ comments, reply, resolve }] = (await s.shown()).threads;

  assert.deepEqual([comments[0].body, resolve], ['A null pointer.', null]);
  assert.match(reply, /^gh api \S+\/replies /);
});

story('summaries and approvals with text are read first, and coverage is not', async (s) => {
  s.comment('codecov[bot]');
  s.comment('greptile-apps[bot]', 'Five of five.');
  s.review('unheard-of[bot]', 'COMMENTED', 'Nothing found.');
  s.review('lead', 'APPROVED', 'Not before Tuesday.');

  const told = await s.next();

  assert.match(told, /^[^|]*next step: read [^|]*then merge it if they raise nothing[^|]*$/);
  for (const name of ['greptile-apps', 'unheard-of', 'lead']) assert.ok(told.includes(name), name);
  assert.doesNotMatch(told, /codecov|Tuesday/);
  assert.match(JSON.stringify(await s.shown()), /^(?=.*Five of)(?=.*Nothing f)(?=.*Tuesday)/);
});

story('an app in reviewBots gives feedback by an edit too', async (s, w) => {
  const comment = s.comment('checker[bot]');

  w.config(`${MONITORS_ON}prSettlement: { reviewBots: [checker] }`);
  await s.tells(feedback('"checker"'));
  await s.agentComments();
  await s.tells(MERGE);
  comment.lastEditedAt = ago(0);
  await s.tells(feedback('"checker"'));
});

for (const [who, told] of [
  ['agent', feedback('"lead"')],
  ['lead', MERGE],
])
  story(`a request for changes that ${who} has dismissed`, async (s) => {
    s.review('rev', 'APPROVED');

    const review = s.review('lead', 'CHANGES_REQUESTED', 'Not like this.');

    review.state = 'DISMISSED';
    s.set({ reviewDecision: 'APPROVED', author: user('agent') });
    s.pr.latestOpinionatedReviews.pop();
    s.event('ReviewDismissedEvent', {
      previousReviewState: 'CHANGES_REQUESTED',
      actor: user(who),
      review,
    });
    await s.tells(told);
  });

const reading = {
  'a request': () => asked(bot('copilot-pull-request-reviewer')),
  'its eyes': () => ({
    reactionGroups: [
      { content: 'EYES', reactors: [{ ...bot('chatgpt-codex-connector'), reactedAt: ago(0) }] },
    ],
  }),
};

for (const [sign, fields] of Object.entries(reading)) {
  story(`a bot that is reading, by ${sign}, is waited for until a deadline`, async (s) => {
    s.set(fields());
    await s.isSilent();
    await s.tells(/^[^|]*a review bot has not finished[^|]*$/, 70);
  });
}

story(
  "a bot's threads on push after push are left to the user, and a person's are not",
  async (s, w) => {
    w.config(`${MONITORS_ON}prSettlement: { maxRounds: 2 }`);
    for (const told of [THREAD, /on 2 pushes in a row[^|]*ask the user[^|]*$/, /^$/]) {
      s.pr.reviewThreads.forEach((thread) => s.resolve(thread));
      s.push();
      s.thread('cursor[bot]');
      await s.tells(told);
    }
    s.thread('rev');
    await s.tells(THREAD);
  },
);

story('a command does not answer someone whose membership is concealed', async (s) => {
  s.review('lead', 'COMMENTED', 'Wait.', { authorAssociation: 'CONTRIBUTOR' });
  await s.agentComments('/retest');
  s.comment('agent', '@codex review');
  await s.tells(feedback('"lead"'));
});

story(
  "a comment under the agent's login is the user's, unless a tool call posted it",
  async (s, w) => {
    s.comment('agent', 'From before the watch.', { createdAt: ago(50) });
    s.comment('agent');
    await w.after('gh pr comment 1 -R acme/app --body-file notes.md >/dev/null');
    s.pass(10);
    await w.mcp('mcp__github__add_issue_comment', {}, { url: s.comment('agent').url });
    await s.tells(MERGE);
    s.pass(10);

    const { url } = s.comment('agent', '/etc/app.conf is the wrong place for this.');

    await w.after('gh api repos/acme/app/issues/1/comments', `[{"html_url":"${url}"}]`);
    await s.tells(feedback('the user'));
    await s.agentComments();
    await s.tells(MERGE);
  },
);

story('"merge it" is repeated once', async (s) => {
  await s.tells(MERGE);
  await s.tells(MERGE, 31);
  await s.isSilent(70, 600);
});

story('threads cost a point more only while one is open', async (s) => {
  const thread = s.thread('rev');

  await s.next();
  assert.equal(await s.points(), 2);
  s.resolve(thread);
  assert.equal(await s.points(), 1);
});

story('an objection that the agent wrote past is read before the merge', async (s) => {
  s.comment('lead', 'Wait.');
  await s.agentComments('Rebased.');
  await s.tells(/next step: read [^|]*"lead"/);
});

story("the user is heard after a stranger, and after the agent's reply in a thread", async (s) => {
  const thread = s.thread('rev');

  await s.agentReplies(thread);
  s.pass(10);
  s.comment('passer');
  s.comment('agent');
  await s.tells(feedback('the user'));
  s.reply(thread, 'agent');
  await s.tells(THREAD);
});

story('a bot that was called by a command is waited for', async (s) => {
  await s.agentComments('@codex review');
  Object.assign(s.pr.comments[0], reading['its eyes']());
  await s.isSilent();
  s.pr.comments[0].reactionGroups = [];
  s.comment('chatgpt-codex-connector[bot]', 'No issues.');
  await s.tells(/read the summary/);
});

for (const [between, told] of [
  [[], MERGE],
  [[{ oid: 'more' }], /its approval is of an earlier commit/],
])
  story(`an approval, ${between.length} more commits, and an update of the branch`, async (s) => {
    const approved = { oid: s.pr.headRefOid };
    const update = {
      signature: { __typename: 'GpgSignature', isValid: true, wasSignedByGitHub: true },
      parents: [between[0] ?? approved, { oid: 'base' }],
    };

    s.review('rev', 'APPROVED');
    s.push();

    const commits = [approved, ...between, { ...s.pr.head(), ...update }];

    s.set({ commits: commits.map((commit) => ({ commit })) });
    await s.tells(told);
  });
