// Validates and runs a query against GitHub's published schema. Data is plain objects: an array
// stands for a connection, a function takes the arguments, and an Error is a field that fails.
import fs from 'node:fs';
import * as graphql from 'graphql';

const file = new URL('../node_modules/@octokit/graphql-schema/schema.json', import.meta.url);
const schema = graphql.buildClientSchema(JSON.parse(fs.readFileSync(file)), { assumeValid: true });
const documents = new Map();

// GitHub's ids outgrew GraphQL's Int, and it serves them all the same.
graphql.GraphQLInt.serialize = Number;

export const failure = (type, extensions) => Object.assign(new Error(type), { type, extensions });

function countsOf(checks, type) {
  const states = checks
    .filter(({ __typename }) => __typename === type)
    .map((run) => run.conclusion ?? run.status ?? run.state);

  if (checks.some((run) => run instanceof Error)) return null;
  return [...new Set(states)]
    .sort()
    .map((state) => ({ state, count: states.filter((other) => other === state).length }));
}

function page(list, { first, last, after }) {
  if (!((first ?? last) >= 1 && (first ?? last) <= 100)) throw failure('EXCESSIVE_PAGINATION');

  const start = last ? Math.max(0, list.length - last) : Number(after ?? 0);
  const end = start + (first ?? last);
  return {
    nodes: list.slice(start, end),
    edges: () => list.slice(start, end).map((node) => ({ node, reactedAt: node.reactedAt })),
    totalCount: list.length,
    checkRunCountsByState: () => countsOf(list, 'CheckRun'),
    statusContextCountsByState: () => countsOf(list, 'StatusContext'),
    pageInfo: { hasNextPage: end < list.length, endCursor: String(end) },
  };
}

// An object with no id of its own has one that lasts as long as it does.
const serials = new WeakMap();
let latest = 2 ** 35;

export function serialOf(object) {
  if (!serials.has(object)) serials.set(object, ++latest);
  return serials.get(object);
}

// What the schema does not allow to be null, where a test does not care.
const unremarkable = {
  asCodeOwner: false,
  authorAssociation: 'NONE',
  authorCanPushToRepository: false,
  body: '',
  bodyText: (source) => source.body ?? '',
  canBeRebased: true,
  committedViaWeb: false,
  createdAt: '2020-01-01T00:00:00Z',
  isCrossRepository: false,
  isMergeQueueEnabled: false,
  isMinimized: false,
  isOutdated: false,
  diffHunk: '',
  requiresLinearHistory: false,
  mergeCommitAllowed: true,
  messageHeadline: 'A change',
  pattern: 'main',
  rebaseMergeAllowed: true,
  requireCodeOwnerReview: false,
  requireLastPushApproval: false,
  requiredApprovingReviewCount: 0,
  requiredReviewThreadResolution: false,
  requiresCodeOwnerReviews: false,
  requiresConversationResolution: false,
  requiresSignatures: false,
  squashMergeAllowed: true,
  status: 'COMPLETED',
  title: '',
  tree: (source) => ({ oid: source.oid }),
  type: 'REQUIRED_STATUS_CHECKS',
  updatedAt: (source) => source.createdAt,
  url: 'https://localhost/',
  viewerCanReply: true,
  viewerCanResolve: true,
  viewerDidAuthor: false,
};

// RemovedFromMergeQueueEvent is REMOVED_FROM_MERGE_QUEUE_EVENT.
const itemTypeOf = ({ __typename }) => __typename.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

function fieldResolver(source, args, fails, { fieldName, parentType, returnType }) {
  const fault = fails?.(`${parentType.name}.${fieldName}`);

  if (fault) return failure(fault);
  if (['id', 'databaseId'].includes(fieldName) && source[fieldName] === undefined)
    return serialOf(source);

  let value = typeof source[fieldName] === 'function' ? source[fieldName](args) : source[fieldName];
  const usual = unremarkable[fieldName];

  if (value === undefined && graphql.isNonNullType(returnType))
    value = typeof usual === 'function' ? usual(source) : usual;
  if (args.itemTypes && Array.isArray(value))
    value = value.filter((item) => !item.__typename || args.itemTypes.includes(itemTypeOf(item)));

  const isConnection = graphql.getNamedType(returnType).name.endsWith('Connection');

  return isConnection && !(value instanceof Error) && value !== null
    ? page(value ?? [], args)
    : value;
}

// GitHub's formula: each connection costs the product of its parents' page sizes.
function requestsOf(document, node = document.definitions[0], parents = 1) {
  const size = node.arguments?.find((arg) => ['first', 'last'].includes(arg.name.value))?.value
    .value;
  const { selectionSet } =
    node.kind === 'FragmentSpread'
      ? document.definitions.find(({ name }) => name?.value === node.name.value)
      : node;

  return (selectionSet?.selections ?? []).reduce(
    (sum, child) => sum + requestsOf(document, child, parents * (size ?? 1)),
    size ? parents : 0,
  );
}

// What an older server that lacks these fields and types would say.
function undefinedIn(document, lacks) {
  const errors = [];
  const refuse = (name, code, key) => {
    if (!lacks.includes(name)) return undefined;
    errors.push({ message: `${name} does not exist`, extensions: { code, [key]: name } });
    return false;
  };

  graphql.visit(document, {
    Field: (node) => refuse(node.name.value, 'undefinedField', 'fieldName'),
    Argument: (node) => refuse(node.name.value, 'argumentNotAccepted', 'argumentName'),
    InlineFragment: (node) => refuse(node.typeCondition.name.value, 'undefinedType', 'typeName'),
  });
  return errors;
}

// Throws where the query is not valid, since that is our bug. fails may give a Type.field an error.
export function execute({ query, variables }, rootValue, lacks, fails) {
  if (!documents.has(query)) {
    const parsed = graphql.parse(query);
    const [invalid] = graphql.validate(schema, parsed);

    if (invalid) throw invalid;
    documents.set(query, parsed);
  }

  const document = documents.get(query);
  const cost = Math.max(1, Math.round(requestsOf(document) / 100));
  const refused = lacks.length ? undefinedIn(document, lacks) : [];
  if (refused.length) return { cost, body: { errors: refused } };

  const { data, errors } = graphql.executeSync({
    schema,
    document,
    rootValue,
    fieldResolver,
    contextValue: fails,
    variableValues: variables,
  });
  const described = errors?.map(({ message, path, originalError }) => {
    if (!originalError?.type) throw new Error(`${message} at ${path}`);
    return { message, path, type: originalError.type, extensions: originalError.extensions };
  });
  return { cost, body: { data, errors: described } };
}
