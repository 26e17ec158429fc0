// The stand-in GitHub: TLS on loopback, a token check, and the graph.
import { once } from 'node:events';
import https from 'node:https';
import { execute, failure, serialOf } from './graph.js';
import { leaf } from './pki.js';

export const TOKEN = 'ghp_marker0123456789markerABCDEFGHIJKLMN';

export class GitHub {
  items = new Map();
  requests = [];
  faults = []; // queries that were not valid
  script = []; // what to do in place of the next answers: [status, body, headers], or a function
  lacks = [];
  commits = []; // beside the pull requests' heads
  refs = {}; // by name
  parents = {}; // of forks
  milestones = {}; // by repository
  hidden = {}; // the failure that a repository answers with
  seesBoards = true;
  scopes = 'repo, project, read:org';
  quota = null; // or { remaining, limit, reset }, which each query then spends
  token = TOKEN;
  login = 'agent';
  connections = 0;
  keepAlive = true;
  now = Date.now; // its own clock

  static async start({ address = '127.0.0.1', ...tls } = {}) {
    const github = new GitHub();

    github.server = https.createServer(
      { cert: leaf.pem, key: leaf.key, ...tls },
      (request, response) => {
        const chunks = [];
        request.on('data', (chunk) => chunks.push(chunk));
        request.on('end', () =>
          github.serve(request, response, JSON.parse(Buffer.concat(chunks).toString() || '{}')),
        );
      },
    );
    github.server.on('connection', () => github.connections++);
    await once(github.server.listen(0, address), 'listening');
    github.port = github.server.address().port;
    github.host = `localhost:${github.port}`;
    return github;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  // By session id, the only way that BearSSL knows.
  allowResumption() {
    const sessions = new Map();

    this.server.on('newSession', (id, data, done) =>
      done(void sessions.set(id.toString('hex'), data)),
    );
    this.server.on('resumeSession', (id, done) =>
      done(null, sessions.get(id.toString('hex')) ?? null),
    );
  }

  // Returns the first.
  put(...items) {
    for (const item of items)
      this.items.set(`${item.repository.nameWithOwner}#${item.number}`, item);
    return items[0];
  }

  url(item) {
    const kind = item.__typename === 'Issue' ? 'issues' : 'pull';
    return `https://${this.host}/${item.repository.nameWithOwner}/${kind}/${item.number}`;
  }

  get mutations() {
    return this.requests.filter(({ query }) => query && !query.startsWith('query'));
  }

  // The check runs of every commit that a pull request leads to.
  run(id) {
    const commits = [...this.items.values()].flatMap((pr) => [
      pr.head?.(),
      pr.mergeCommit,
      ...(Array.isArray(pr.timelineItems) ? pr.timelineItems : []).map((e) => e.beforeCommit),
    ]);

    return commits
      .flatMap((commit) => commit?.statusCheckRollup?.contexts ?? [])
      .find((run) => String(run.id ?? serialOf(run)) === id);
  }

  card(id) {
    for (const content of this.items.values()) {
      const found = content.projectItems?.find?.((card) => card.id === id);
      if (found) return Object.assign(found, { content });
    }
    return failure('NOT_FOUND');
  }

  // It has the cards that items show of it, and those that they keep as foreignCards.
  board(owner) {
    const cards = () =>
      [...this.items.values()].flatMap((content) =>
        [...(content.projectItems ?? []), ...(content.foreignCards ?? [])]
          .filter(({ project }) => project.number === 1 && project.owner.login === owner)
          .map((card) => ({ ...card, content })),
      );
    const isIn = (query) => (card) =>
      !query || query === `repo:${card.content.repository.nameWithOwner}`;

    return {
      id: 'BOARD',
      number: 1,
      fields: () => cards()[0]?.project.fields,
      items: ({ query }) => cards().filter(isIn(query)),
    };
  }

  open(type, repo, states = ['OPEN']) {
    return [...this.items.values()].filter(
      (item) =>
        item.__typename === type &&
        states.includes(item.state) &&
        item.repository.nameWithOwner === (repo ?? item.repository.nameWithOwner),
    );
  }

  root() {
    const find =
      (repo, type) =>
      ({ number }) => {
        const item = this.items.get(`${repo}#${number}`.toLowerCase());
        return item && (item instanceof Error || (type ?? item.__typename) === item.__typename)
          ? item
          : failure('NOT_FOUND');
      };
    const repository = (repo) => ({
      nameWithOwner: repo,
      parent: () => this.parents[repo] && repository(this.parents[repo]),
      pullRequest: find(repo, 'PullRequest'),
      issue: find(repo, 'Issue'),
      issueOrPullRequest: find(repo),
      issues: () => this.open('Issue', repo),
      milestones: () => this.milestones[repo],
      defaultBranchRef: { name: 'main' },
      viewerDefaultMergeMethod: 'SQUASH',
      ref: ({ qualifiedName }) => this.refs[qualifiedName],
      object: ({ oid }) =>
        [...this.commits, ...[...this.items.values()].map((pr) => pr.head?.())].find(
          (commit) => commit?.oid === oid,
        ),
      pullRequests: ({ headRefName, baseRefName, states }) =>
        this.open('PullRequest', repo, states).filter(
          (pr) =>
            pr.headRefName === (headRefName ?? pr.headRefName) &&
            pr.baseRefName === (baseRefName ?? pr.baseRefName),
        ),
    });
    const owner = ({ login }) => ({
      projectV2: ({ number }) =>
        number === 1 && this.seesBoards ? this.board(login) : failure('NOT_FOUND'),
    });

    return {
      viewer: {
        login: this.login,
        pullRequests: () => this.open('PullRequest').filter((pr) => pr.viewerDidAuthor),
      },
      rateLimit: { remaining: 4999 },
      organization: owner,
      user: owner,
      node: ({ id }) => this.run(id) ?? this.card(id),
      repository: ({ owner, name }) =>
        this.hidden[`${owner}/${name}`] ?? repository(`${owner}/${name}`),
      updateProjectV2ItemFieldValue: ({ input }) => {
        const card = this.card(input.itemId);
        card.status = card.project.field.options.find(
          ({ id }) => id === input.value.singleSelectOptionId,
        ).name;
        return { projectV2Item: card };
      },
    };
  }

  answer(record) {
    if (record.method === 'GET') return [404, { message: 'Not Found' }];

    const projectScope = record.query.startsWith('query') ? /project/ : /(^| )project/;
    const lacking = [
      [/projectItems|[pP]rojectV2/, projectScope, 'read:project'],
      [/on (Organization|Team) ?\{/, /read:org/, 'read:org'],
    ].filter(([field, scope]) => field.test(record.query) && !scope.test(this.scopes));

    if (record.headers.authorization?.split(' ')[1] !== this.token)
      return [401, { message: 'Bad credentials' }];
    if (lacking.length) {
      const errors = lacking.map(([, , scope]) => ({
        type: 'INSUFFICIENT_SCOPES',
        message:
          'A field requires one of the following scopes: ' +
          `['${scope}'], but your token has only: ['repo'].`,
      }));
      return [200, { errors }];
    }
    try {
      const { cost, body } = execute(record, this.root(), this.lacks, this.fails);
      record.cost = cost;
      if (this.quota) this.quota.remaining -= cost;
      return [200, body];
    } catch (error) {
      this.faults.push(error.message);
      return [500, ''];
    }
  }

  serve(request, response, payload) {
    const record = {
      ...payload,
      headers: request.headers,
      method: request.method,
      path: request.url,
      at: performance.now(),
      resumed: request.socket.isSessionReused(),
    };

    this.requests.push(record);

    const scripted = this.script.shift() ?? this.always;
    const reply =
      typeof scripted === 'function'
        ? scripted(response, record)
        : (scripted ?? this.answer(record));
    if (!Array.isArray(reply)) return;

    const [status, body, headers] = reply;
    response.writeHead(status, {
      date: new Date(this.now()).toUTCString(),
      'x-oauth-scopes': this.scopes,
      connection: this.keepAlive ? 'keep-alive' : 'close',
      ...Object.fromEntries(
        Object.entries(this.quota ?? {}).map(([name, value]) => [`x-ratelimit-${name}`, value]),
      ),
      ...headers,
    });
    response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
}
