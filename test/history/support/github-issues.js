// GitHub's REST API for one repository's issues, as its documentation describes it.
import { forTest } from '../../support/stand-ins/for-test.js';
import { serve } from '../../support/stand-ins/serve.js';

/** An issue that is `unlisted` is one that the lists do not show yet. One that is `gone` was deleted. */
export async function startIssues(initial = []) {
  const issues = [];
  const add = (issue) => {
    const number = issues.length + 1;
    issues.push({
      id: 1000 + number,
      number,
      created_at: '2025-10-08T00:00:00Z',
      html_url: `https://github.com/acme/widgets/issues/${number}`,
      state: 'open',
      title: '',
      labels: [],
      comments: [],
      ...issue,
    });
    return issues.at(-1);
  };
  initial.forEach(add);
  const server = await serve(({ url, method, body, headers }) => {
    const [found, number, comments] =
      /^\/repos\/acme\/widgets\/issues(?:\/(\d+))?(\/comments)?$/.exec(url.pathname) ?? [];
    if (!found) return undefined;
    if (method === 'GET' && number)
      return issues[number - 1].gone ? { status: 410, json: {} } : { json: issues[number - 1] };
    if (method === 'GET') {
      const { labels, page, per_page: size } = Object.fromEntries(url.searchParams);
      return {
        json: issues
          .filter((issue) => !issue.unlisted && (!labels || issue.labels.includes(labels)))
          .slice((page - 1) * size, page * size),
      };
    }
    if (headers.authorization !== 'Bearer test-token') return { status: 401, json: {} };
    if (comments) return { status: 201, json: { id: issues[number - 1].comments.push(JSON.parse(body).body) } };
    return number
      ? { json: Object.assign(issues[number - 1], JSON.parse(body)) }
      : { status: 201, json: add(JSON.parse(body)) };
  });
  const writes = () => server.requests.filter(({ method }) => method !== 'GET');
  return forTest(
    Object.assign(server, {
      issues,
      writes,
      env: { GITHUB_API_URL: server.origin, GITHUB_TOKEN: 'test-token', GH_TOKEN: '' },
    }),
  );
}
