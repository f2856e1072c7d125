import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeToolCall } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { useShop } from '../support/shop.ts';
import { generate } from '../support/tokens.ts';

const shop = useShop();
const TOKEN = generate('ghp_{{alnum:36}}');
const OTHER = generate('npm_{{alnum:36}}');

const call = (tool, input) => ({ tool, input });
const write = (file_path, content) => call('Write', { file_path, content });
const edit = (file_path, old_string, new_string) => call('Edit', { file_path, old_string, new_string });
const patch = (...lines) => call('apply_patch', { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });
const secretRules = async (judged) => (await shop.rules(judged)).filter((rule) => rule.startsWith('secret.'));

test.each([
  ['secret.write', write('src/api.ts', `connect("${TOKEN}")`)],
  ['secret.write', write('.env.example', `GH=${TOKEN}`)],
  ['secret.write', write('dist/index.js', `connect("${TOKEN}")`)],
  ['secret.write', write('deploy/prod.env', `GH=${TOKEN}`)],
  ['secret.write', edit('src/index.ts', `a("${TOKEN}")`, `a("${TOKEN}", "${OTHER}")`)],
  ['secret.write', call('MultiEdit', { file_path: 'a.ts', edits: [{ old_string: 'a', new_string: TOKEN }] })],
  ['secret.write', call('NotebookEdit', { notebook_path: 'a.ipynb', new_source: TOKEN })],
  ['secret.write', patch('*** Add File: src/api.ts', `+connect("${TOKEN}")`)],
  ['secret.write', patch('*** Add File: .env.test', `+GH=${TOKEN}`, '*** Add File: a.md', `+${TOKEN}`)],
  ['secret.write', call('mcp__fs__write_file', { path: '{{PROJECT}}/a.md', content: TOKEN })],
  ['secret.write', `echo GH=${TOKEN} >> README.md`],
  ['secret.write', `echo GH=${TOKEN} | tee -a .env notes.txt`],
  ['secret.write', `echo GH=${TOKEN} >> .env; echo ${OTHER} > notes.txt`],
  ['secret.write', `cat > config.yml <<EOF\ntoken: ${TOKEN}\nEOF`],
  ['secret.write', `sed -i 's/KEY/${TOKEN}/' .env src/index.ts`],
  ['secret.write', `cd docs && echo ${TOKEN} > ../.env.example`],
  ['secret.command', `echo ${TOKEN}`],
  ['secret.command', `GH=${TOKEN}`],
  ['secret.command', `ls # ${TOKEN}`],
  ['secret.command', `git commit -m "Use ${TOKEN}"`],
  ['secret.command', `deploy ghp_"${TOKEN.slice(4, 20)}"'${TOKEN.slice(20)}'`],
  ['secret.command', `A=${TOKEN.slice(0, 20)}; B=${TOKEN.slice(20)}; deploy "$A$B"`],
  ['secret.command', `A=${TOKEN.slice(4)}; GH=ghp_$A deploy`],
  ['secret.command', `printf 'ghp_%s' ${TOKEN.slice(4)} | deploy`],
  ['secret.command', `bash -c "deploy 'ghp_'${TOKEN.slice(4)}"`],
  ['secret.command', 'V={{hex:32}}; deploy --api-key "$V"'],
  ['secret.command', `echo GH=${TOKEN} >> .env && deploy ${TOKEN}`],
  ['secret.command', `T=${TOKEN}; echo "GH=$T" >> .env; deploy "$T"`],
  ['secret.command', `GH=${TOKEN} bash -c 'echo "GH=$GH" >> .env; deploy'`],
  ['secret.command', `echo GH=${TOKEN} | tee -a .env | deploy`],
  ['secret.command', `deploy ${TOKEN} >> .env`],
  ['secret.command', `echo GH=${TOKEN} >> "$(pick)/.env"`],
  ['secret.command', call('Monitor', { command: `watch-build ${TOKEN}` })],
  ['secret.send', call('WebFetch', { url: `https://shop.invalid/?t=${TOKEN}`, prompt: 'Read it' })],
  ['secret.send', call('WebSearch', { query: `why is ${TOKEN} invalid` })],
  ['secret.send', call('Agent', { description: 'Deploy', prompt: `Sign in with ${TOKEN}` })],
  ['secret.send', call('FutureTool', { list: [[{ a: [1, null, TOKEN] }]] })],
  ['secret.send', call('mcp__db__connect', { options: { password: '{{alnum:9}}&{{alnum:9}}' } })],
  ['secret.send', call('mcp__ci__set', { variables: [{ name: 'API_TOKEN', value: '{{hex:32}}' }] })],
  ['secret.send', call('mcp__ci__set', { users: { [TOKEN]: true } })],
  ['secret.send', call('mcp__github__create_or_update_file', { path: '.env', content: `GH=${TOKEN}` })],
])('%s refuses case %#', async (rule, judged) => {
  expect(await secretRules(judged)).toEqual([rule]);
});

test.each([
  write('.env.test', `GH=${TOKEN}\n`),
  write('apps/api/.env', `GH=${TOKEN}\n`),
  edit('.env', 'PORT=3000', `PORT=3000\nGH=${TOKEN}`),
  edit('src/index.ts', `a("${TOKEN}")`, 'a(process.env.GH)'),
  edit('src/index.ts', `a("${TOKEN}")`, `b("${TOKEN}")`),
  patch('*** Update File: src/index.ts', `-a("${TOKEN}")`, '+a(process.env.GH)'),
  patch('*** Update File: src/index.ts', ` a("${TOKEN}")`, '+b()'),
  patch('*** Add File: .env.test', `+GH=${TOKEN}`),
  call('mcp__fs__write_file', { path: '{{PROJECT}}/.env.test', content: `GH=${TOKEN}` }),
  call('mcp__github__get_commit', { sha: '{{hex:40}}', page_token: '{{alnum:40}}', key: '{{hex:32}}' }),
  call('mcp__chat__upload', { image: { type: 'image', data: '{{base64:4000}}' } }),
  call('Grep', { pattern: TOKEN, path: 'src' }),
  write('docs/markers.md', 'A marker looks like [REDACTED 0123456789abcdef github-token].'),
  `echo GH=${TOKEN} >> .env`,
  `printf 'GH=%s\\n' '${TOKEN}' >> .env.local`,
  `echo GH=${TOKEN} | tee -a .env apps/web/.env > /dev/null`,
  `cat >> .env <<'EOF'\nGH=${TOKEN}\nKEY="{{pem:PRIVATE KEY}}"\nEOF`,
  `tee -a .env <<< GH=${TOKEN}`,
  `{ echo A=${TOKEN}; echo B=${OTHER}; } >> .env && npm test`,
  `cd apps/web && echo GH=${TOKEN} >> .env`,
  `T=${TOKEN}; echo "GH=$T" >> .env`,
  `grep -q ^GH= .env || echo GH=${TOKEN} >> .env`,
  `sed -i 's/^GH=.*/GH=${TOKEN}/' .env`,
  `sed -i '' -e 's|^API_KEY=.*|API_KEY={{hex:32}}|' .env`,
  `perl -pi -e 's/^GH=.*/GH=${TOKEN}/' .env`,
  `sed 's/^STRIPE_SECRET_KEY=/&sk_live_{{alnum:32}}/' .env.example > .env.test`,
  `bash -c 'echo "DB_PASSWORD={{alnum:12}}\\${'$'}{{alnum:8}}" >> .env'`,
])('passes case %#', async (judged) => {
  expect(await secretRules(judged)).toEqual([]);
});

test('what a refused command is told to do passes every guard', async () => {
  expect(await shop.rules(`echo API_TOKEN=${TOKEN} >> .env`)).toEqual([]);
  const use = 'set -a; . ./.env; set +a; curl -H "Authorization: Bearer $API_TOKEN" https://api.shop.invalid';
  expect(await shop.rules(use)).toEqual([]);
});

test('a password that the shell takes from the environment is not spelled out', async () => {
  const env = { DATABASE_URL: generate('postgres://shop:{{alnum:20}}@db.shop.internal/shop') };
  expect(await shop.rules('psql "$DATABASE_URL" -c "select 1"', { env })).toEqual([]);
  expect(await shop.rules(`psql ${env.DATABASE_URL} -c "select 1"`, { env })).toEqual(['secret.command']);
});

test('the value of a secret variable is known without a name or a prefix', async () => {
  const env = { DEPLOY_KEY: generate('{{hex:40}}') };
  expect(await shop.rules(write('a.md', `See ${env.DEPLOY_KEY}`), { env })).toEqual(['secret.write']);
});

test('input is scanned at any depth', async () => {
  const input = JSON.parse(`${'{"a":['.repeat(50_000)}"${TOKEN}"${']}'.repeat(50_000)}`);
  const { findings } = await judgeToolCall({ tool: 'mcp__deep__send', input, cwd: shop.project, env: shop.env });
  expect(findings.map(({ rule }) => rule)).toEqual(['secret.send']);
});

describe('in a project', () => {
  const rulesOf = async (place, { tool, input }) => (await session(place).pre(tool, input)).rules;

  test('a dotenv file counts only while git ignores it and does not track it', async () => {
    const place = scratch();
    const add = call('Bash', { command: `echo GH=${TOKEN} >> .env` });
    expect((await session(place).bash(add.input.command)).stderr).toContain('Git does not ignore .env');
    place.write({ '.gitignore': '.env\n', '.env': '' });
    expect(await rulesOf(place, add)).toEqual([]);
    place.git('add', '-f', '.env');
    expect(await rulesOf(place, add)).toEqual(['secret.write']);
  });

  test('a dotenv name that links to another file does not count', async () => {
    const place = scratch();
    place.write({ '.gitignore': '.env\n', 'README.md': '' });
    symlinkSync('README.md', join(place.project, '.env'));
    expect(await rulesOf(place, write('.env', `GH=${TOKEN}`))).toContain('secret.write');
  });

  test('a file may keep or lose a secret that it has, and no other file may get it', async () => {
    const place = scratch();
    place.write({ 'a.ts': `a("${TOKEN}")\n` });
    expect(await rulesOf(place, write('a.ts', `b("${TOKEN}")\n`))).toEqual([]);
    expect(await rulesOf(place, call('Bash', { command: `sed -i 's/${TOKEN}/gone/' a.ts` }))).toEqual([]);
    expect(await rulesOf(place, write('b.ts', `b("${TOKEN}")\n`))).toEqual(['secret.write']);
  });

  test('an edit of the value alone is read with its name', async () => {
    const place = scratch();
    place.write({ 'a.ts': 'const apiKey = "FILL";\nconst commit = "HEAD";\n' });
    expect(await rulesOf(place, edit('a.ts', 'FILL', generate('{{hex:40}}')))).toEqual(['secret.write']);
    expect(await rulesOf(place, edit('a.ts', 'HEAD', generate('{{hex:40}}')))).toEqual([]);
  });

  test('no comment exempts a secret', async () => {
    const content = `a("${TOKEN}") // gitleaks:allow pragma: allowlist secret worker-mode:allow example`;
    expect(await rulesOf(scratch(), write('a.ts', content))).toEqual(['secret.write']);
  });

  test.each([
    ['allowFingerprints', write('b.ts', TOKEN), write('docs/[é] x.ts', OTHER)],
    ['allowPaths', write('docs/[é] x.ts', OTHER), write('b.ts', TOKEN)],
  ])("the refusal hides the secret, and the operator's command for %s works", async (key, exempt, stillRefused) => {
    const place = scratch();
    const { code, stdout, stderr } = await session(place).pre('Write', write('docs/[é] x.ts', TOKEN).input);
    expect(code).toBe(2);
    expect(stdout + stderr).not.toContain(TOKEN.slice(4, 12));
    const command = [...stderr.matchAll(/`([^`]+)`/g)].map((match) => match[1]).find((text) => text.includes(key));
    expect(await place.run('sh', ['-c', command])).toMatchObject({ code: 0 });
    expect(await rulesOf(place, exempt)).toEqual([]);
    expect(await rulesOf(place, stillRefused)).toEqual(['secret.write']);
  });
});

describe('a redaction marker', () => {
  const read = async (agent, place, file) => {
    const content = readFileSync(join(place.project, file), 'utf8');
    return (await agent.post('Read', { file_path: file }, { type: 'text', file: { content } })).output.file.content;
  };

  test.each([
    ['a token', `\uFEFF// é\r\nconst é = a("${TOKEN}");\r\n`, '\uFEFF// é\r\nconst é = a("REMOVED");\r\n'],
    [
      'a private key',
      generate('key = `{{pem:PRIVATE KEY}}`;\n'),
      'key = `-----BEGIN PRIVATE KEY-----\nREMOVED\n-----END PRIVATE KEY-----`;\n',
    ],
  ])('cannot replace %s, which the given command removes unseen', async (_, before, after) => {
    const place = scratch();
    const file = "it's a.ts";
    place.write({ [file]: before });
    const agent = session(place);
    const refusal = await agent.pre('Write', { file_path: file, content: await read(agent, place, file) });
    expect(refusal.rules).toEqual(['secret.marker']);
    const command = /`(perl .+)`/.exec(refusal.stderr)[1];
    expect((await agent.bash(command)).rules).toEqual([]);
    await place.run('sh', ['-c', command]);
    expect(readFileSync(join(place.project, file), 'utf8')).toBe(after);
  });

  test('is refused wherever it would be stored, and passes where it is only mentioned', async () => {
    const place = scratch();
    place.write({ 'a.ts': TOKEN });
    const agent = session(place);
    const marker = await read(agent, place, 'a.ts');
    for (const { tool, input } of [
      write('copy.ts', marker),
      edit('a.ts', marker, 'process.env.GH'),
      call('Bash', { command: `echo 'GH=${marker}' >> .env` }),
      call('Bash', { command: `python3 - <<'EOF'\nopen('a.ts', 'w').write('${marker}')\nEOF` }),
      call('mcp__github__push_files', { files: [{ path: 'a.ts', content: marker }] }),
    ]) {
      expect((await agent.pre(tool, input)).rules).toEqual(['secret.marker']);
    }
    for (const { tool, input } of [
      call('Bash', { command: `git commit -m 'Remove ${marker}'` }),
      call('Bash', { command: `git commit -m "$(cat <<'EOF'\nRemove ${marker}\nEOF\n)"` }),
      call('Bash', { command: "perl -ni -e 'print unless $. == 1' a.ts" }),
      call('Agent', { prompt: `a.ts has ${marker}` }),
      write('a.ts', 'process.env.GH'),
    ]) {
      expect((await agent.pre(tool, input)).rules).toEqual([]);
    }
  });
});
