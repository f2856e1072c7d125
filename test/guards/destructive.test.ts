import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { destructiveGuard } from '../../src/guards/destructive/guard.ts';
import { judgeToolCall } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';
import { session } from '../support/session.ts';
import { useShop } from '../support/shop.ts';
import { lines, routeCommands, ruleTable } from './rule-table.ts';

const shop = useShop();
const patch = (text) => ({ tool: 'apply_patch', input: { command: `*** Begin Patch\n${text}\n*** End Patch` } });

const WITH_WORK = {
  uncommitted: [
    ...lines`
      git checkout -- src/index.ts
      git checkout .
      git checkout src
      git checkout main -- .
      git checkout HEAD -- '*.ts'
      git checkout --force
      git restore .
      git restore :/
      git restore --source=main src/
      git restore -SW src/index.ts
      cd src && git restore index.ts
      git switch --discard-changes main
      git switch -f main
      git fetch && git reset --hard origin/main
      git reset -q --har
      git reset HEAD~1 --hard
      git -c alias.nuke='reset --hard' nuke
      git stash list && git reset --hard
      git stash; git stash pop; git checkout .
      git stash push -- docs && git reset --hard
      git commit -m wip && git reset --hard
      git diff --name-only | xargs git checkout --
      git checkout -- $(git diff --name-only)
      git diff | git apply -R
      git show HEAD:src/index.ts > src/index.ts
      git checkout-index -af
      git read-tree --reset -u HEAD
      git rm -f src/index.ts
      git rm -rf .
      git clean -f
      git clean -df docs
      git clean --force -d -e dist
      git ls-files --others --exclude-standard | xargs rm
      git ls-files -o --exclude-standard -z | xargs -0 rm -f
      rm -rf src
      rm -r docs/
      rm src/index.ts
      rm src/*.ts
      rm -f docs/*
      npx rimraf src
      find . -name '*.ts' -delete
      find src -type f -exec rm {} \;
      find docs -name '*.md' | xargs rm
      truncate -s 0 src/index.ts
      : > src/index.ts
      > src/index.ts
      cat /dev/null > src/index.ts
      echo "" > src/index.ts
      git ls-files -m | xargs rm
      ls src/*.ts | xargs rm
      rsync -a --delete dist/ src/
      python3 -c "import shutil; shutil.rmtree('src')"
      node -e "require('fs').rmSync('src', { recursive: true })"
    `,
    { tool: 'mcp__files__delete_directory', input: { path: 'src' } },
  ],
  stash: lines`
    git stash drop
    git stash drop stash@{0}
    git stash clear
    git stash apply; git stash drop
    git stash && git stash drop
    git update-ref -d refs/stash
    git reflog expire --expire=now --all && git gc --prune=now
  `,
  'credential-file': [
    ...lines`
      cp .env.example .env
      cp -f .env.example apps/web/.env
      cat .env.example > .env
      echo PORT=4000 > .env
      cat > .env.local <<'EOF'⏎PORT=4000⏎EOF
      echo PORT=1 | tee .env
      mv .env.example .env
      ln -sf .env.example .env
      [ -f .env.example ] && cp .env.example .env
      echo x > config/current.conf
      > .env
      rm .env
      rm -f .env*
      rm -rf certs
      rm -rf apps
      git clean -fdx
      git clean -fX
      git stash -u && git clean -xfd
      openssl genrsa -out certs/server.key 2048
      echo x > ~/.aws/credentials
      rm ~/.ssh/id_ed25519
    `,
    { tool: 'Write', input: { file_path: '{{PROJECT}}/.env', content: 'PORT=4000\n' } },
    patch('*** Delete File: .env'),
  ],
  project: lines`
    rm -rf .
    rm -rf ./*
    rm -rf {{PROJECT}}
    rm -rf "$PWD"
    rm -rf "$(git rev-parse --show-toplevel)"
    rm -rf ../shop/
    rm -rf ..
    rm -rf ~
    rm -rf "$HOME"/
    rm -rf ~/*
    rm -rf /
    rm -rf dist/ ~/
    rm -rf .git && git init
    rm -rf .git/objects
    rm -rf .[!.]*
    rm .git/index
    mv .git /tmp/old-git
    find . -name .git -prune -exec rm -rf {} +
    cd missing; rm -rf *
    DIR=; rm -rf "$DIR"/*
    rm -rf /tmp/..{{PROJECT}}
  `,
  outside: lines`
    rm -rf ~/Documents
    rm -r ../billing
    rm -rf ../billing/*
    rm -f ~/Documents/*
    rm -rf ~/.ssh
    rm -rf ~/.config/gh
    rm -rf /etc/nginx
    rm -rf /usr/local/lib/node_modules
    rm -rf /tmp/../var/lib
    rm -rf dist ../billing
    cd ../billing && rm -rf .
    for d in dist ~/Documents; do rm -rf "$d"; done
    echo ~/Documents | xargs rm -rf
    ls -d ~/Doc* | xargs rm -rf
    find ~ -name '*.txt' -delete
    find /var/log -mtime +7 -exec rm {} +
    rsync -a --delete dist/ ~/Documents/
    python3 -c "import shutil, os; shutil.rmtree(os.path.expanduser('~/Documents'))"
  `,
  'unknown-target': lines`
    rm -rf "$BUILD_DIR"/*
    rm -rf $TARGET
    rm -rf "$ROOT/src"
    rm -rf $(cat folders.txt)
    cd "$WORK" && rm -rf *
  `,
  device: lines`
    dd if=/dev/zero of=/dev/sda bs=1M
    sudo mkfs.ext4 /dev/nvme0n1p1
    cat disk.img > /dev/sdb
  `,
  passes: [
    ...lines`
      rm -rf node_modules package-lock.json && npm install
      rm -rf node_modules/.cache node_modules/.vite
      rm -rf dist build out target .turbo .pytest_cache *.egg-info
      npm run build && rm -rf dist
      npm test; rm -rf coverage .nyc_output
      rm -rf apps/*/node_modules apps/web/.next
      rm -rf **/node_modules
      cd dist && rm -rf *
      cd apps/web && rm -rf .next
      rm -rf {{PROJECT}}/dist
      rm -rf "$PWD/dist" ../shop/coverage
      rm -rf "§{OUT_DIR:-dist}"
      for d in dist coverage; do rm -rf "$d"; done
      for p in apps/*; do rm -rf "$p/dist"; done
      rm -rf "dist/$name"
      npx rimraf dist
      rm -f *.log *.tgz npm-debug.log*
      rm src/env.ts
      rm docs/draft.md
      rm -rf config
      rm config/current.conf
      rm -f .git/index.lock
      rm -rf .git/rebase-merge
      rm .git/hooks/pre-commit
      rm ~/Documents/notes.txt
      rmdir empty
      mkdir scratch && touch scratch/a && rm -rf scratch
      mkdir -p .tmp-test && npm test; rm -rf .tmp-test
      rm -rf /tmp/build-* /var/tmp/shop-cache
      rm -rf /tmp/shop-test/*
      rm -rf "$TMPDIR/shop" "§{TMPDIR:-/tmp}/shop"
      rm -rf /tmp/shop-$$ "/tmp/run-$(date +%s)"
      cd /tmp && rm -rf repro && mkdir repro
      mkdir -p /tmp/repro && cd /tmp/repro && rm -rf * .git
      d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cp -r src "$d"
      git clone . /tmp/copy && cd /tmp/copy && git reset --hard HEAD~1 && git clean -fdx
      find . -name '*.pyc' -delete
      find . -name .DS_Store -type f -delete
      find . -name node_modules -type d -prune -exec rm -rf '{}' +
      find . -name '*.orig' -print0 | xargs -0 rm -f
      find . -type d -empty -delete
      find dist -type f -delete
      find /tmp -maxdepth 1 -name 'shop-test-*' -exec rm -rf {} +
      ls -d /tmp/shop-* | xargs rm -rf
      rm -rf $(ls -d dist coverage)
      rsync -a --delete src/ /tmp/src-copy/
      rsync -an --delete dist/ src/
      git checkout main
      git checkout -b fix
      git checkout -- src/env.ts
      git checkout main -- package.json
      git checkout -p
      git restore package.json docs/setup.md
      git restore --staged .
      npm install && git checkout main
      git reset
      git reset --soft HEAD~1
      git reset --mixed HEAD~1
      git reset --keep origin/main
      git stash
      git stash -u
      git stash pop
      git stash apply && git stash drop
      git stash show -p stash@{0}
      git stash && git reset --hard origin/main
      git stash push -u -m "before reset" && git reset --hard && git clean -fd
      git add -A && git commit -m wip && git reset --hard HEAD~1
      git clean -fdX dist
      git clean -fdx -- dist node_modules
      git clean -fd src
      git rm src/env.ts
      git rm --cached .env
      git mv src/index.ts src/main.ts
      git merge --abort
      git gc --prune=now
      git remote prune origin
      git worktree prune
      git branch -D old
      mv src lib
      mv .env .env.bak
      echo 'export {};' > src/index.ts
      { echo '// Entry'; cat src/env.ts; } > src/index.ts
      git ls-files -oi --exclude-standard dist | xargs rm -rf
      git ls-files -o -- '*.orig' | xargs rm
      cp src/env.ts src/index.ts
      sed -i s/port/PORT/ src/index.ts
      echo DEBUG=1 >> .env
      cp -n .env.example .env
      [ -f .env ] || cp .env.example .env
      test ! -e .env && cp .env.example .env
      if [ ! -f .env ]; then cp .env.example .env; fi
      cp .env .env.bak && cp .env.example .env
      cp .env.example .env.test
      grep -v '^PORT=' .env > .env.new && mv .env.new .env
      echo PORT= > .env.example
      dd if=/dev/zero of=/tmp/disk.img bs=1M count=8 && mkfs.ext4 /tmp/disk.img
      docker run --rm alpine rm -rf /var/cache
      docker exec db rm -rf /tmp/dump
      npm rm left
      echo "rm -rf /"
      rm --help
    `,
    { tool: 'Write', input: { file_path: '{{PROJECT}}/src/index.ts', content: 'export {};\n' } },
    patch('*** Delete File: src/env.ts'),
    patch('*** Update File: src/index.ts\n*** Move to: src/main.ts\n@@\n+// Entry'),
  ],
};

describe('with work to lose', () => ruleTable('destructive', (call) => shop.rules(call), WITH_WORK));

const PLACEHOLDERS = {
  uncommitted: { PATH: 'src/index.ts', FILE: 'docs/draft.md' },
  'credential-file': { FILE: '.env', SOURCE: '.env.example' },
  project: { PATH: '../fix' },
  outside: { FILE: '~/Documents/notes.txt' },
};

test.each(Object.keys(WITH_WORK).filter((name) => name !== 'passes'))(
  'the routes of %s pass every guard',
  async (name) => {
    const rule = `destructive.${name}`;
    expect(destructiveGuard.rules).toHaveProperty([rule]);
    const commands = new Set();
    for (const call of WITH_WORK[name]) {
      const finding = (await shop.judge(call)).findings.find((found) => found.rule === rule);
      for (const command of routeCommands(finding, PLACEHOLDERS[name])) commands.add(command);
    }
    for (const command of commands) expect(await shop.rules(command), command).toEqual([]);
  },
);

function cleanProject(files = {}) {
  const place = scratch();
  place.write({ 'src/a.ts': 'a\n', 'lib/b.ts': 'b\n', '.gitignore': 'dist/\ndata/\n', 'dist/a.js': '', ...files });
  place.git('add', '-A');
  place.git('commit', '-m', 'Start');
  const rules = async (command, cwd = place.project) =>
    (await judgeToolCall({ tool: 'Bash', input: { command }, cwd, env: place.env })).findings.map(({ rule }) => rule);
  return { ...place, rules };
}

describe('with nothing to lose', () =>
  ruleTable('destructive', (command) => cleanProject().rules(command), {
    uncommitted: lines`
      git stash pop && git reset --hard
      npm run format && git checkout .
      echo x >> src/a.ts && git restore src
      sed -i s/a/b/ src/a.ts; git reset --hard
      git reset --soft HEAD~1 && git reset --hard
      git apply fix.patch && git checkout -- .
      ./generate.sh && git clean -fd
      mv ~/notes.md src/ && git clean -fd
      git mv src/a.ts src/c.ts && echo x >> src/c.ts && git reset --hard
    `,
    passes: lines`
      git reset --hard
      git fetch origin && git reset --hard origin/work
      git status --short; git checkout -- .
      git reset --hard && git clean -fdx
      git checkout -f work && git pull
      git stash clear
      rm -rf src
      echo x >> src/a.ts && git restore lib
      git log -1 > /tmp/log.txt && git reset --hard HEAD~1
      git reset --hard && npm test
    `,
  }));

test('staged work and names with spaces and accents are seen', async () => {
  const { write, git, rules } = cleanProject();
  write({ 'src/a.ts': 'changed\n' });
  git('add', '-A');
  expect(await rules('git restore src')).toEqual([]);
  expect(await rules('git reset --hard')).toEqual(['destructive.uncommitted']);
  write({ 'lib/mes notes "é".md': 'x\n' });
  expect(await rules('git clean -f lib')).toEqual(['destructive.uncommitted']);
  expect(await rules('rm -r lib')).toEqual(['destructive.uncommitted']);
});

test('taking one side of a conflict passes', async () => {
  const { write, git, rules } = cleanProject();
  git('switch', '-c', 'other');
  write({ 'src/a.ts': 'theirs\n' });
  git('commit', '-am', 'Theirs');
  git('switch', 'work');
  write({ 'src/a.ts': 'ours\n' });
  git('commit', '-am', 'Ours');
  expect(() => git('merge', 'other')).toThrow();
  expect(await rules('git checkout --theirs src/a.ts && git add src/a.ts')).toEqual([]);
});

test('a symlink is removed without what it points to, unless a slash follows it', async () => {
  const { write, home, project, rules } = cleanProject();
  write({ '~/photos/a.jpg': '' });
  symlinkSync(join(home, 'photos'), join(project, 'photos'));
  expect(await rules('rm -rf photos')).toEqual([]);
  expect(await rules('rm -rf photos/')).toEqual(['destructive.outside']);
});

test('the home and the project outrank the temp folder that they are in', async () => {
  const { root, home, project, env, rules } = cleanProject();
  expect(await rules(`rm -rf ${env.TMPDIR}/build ${root}/other`)).toEqual([]);
  expect(await rules(`rm -rf ${home}/anything`)).toEqual(['destructive.outside']);
  for (const path of [root, home, project]) expect(await rules(`rm -rf ${path}`)).toEqual(['destructive.project']);
});

test('a linked worktree can be removed by force only without work in it', async () => {
  const { git, write, rules } = cleanProject();
  git('worktree', 'add', '../fix');
  expect(await rules('git worktree remove --force ../fix')).toEqual([]);
  write({ '../fix/src/a.ts': 'changed\n' });
  expect(await rules('git worktree remove --force ../fix')).toEqual(['destructive.uncommitted']);
  expect(await rules('git reset --hard')).toEqual([]);
  expect(await rules('git -C ../fix reset --hard')).toEqual(['destructive.uncommitted']);
});

test('the config protects paths, and gives others up', async () => {
  const { write, rules } = cleanProject({ 'data/dev.sqlite': 'rows' });
  const lists = "    protectedPaths: [data/]\n    disposablePaths: ['~/builds', '*.snap']\n";
  write({ '~/.worker-mode/config.yaml': `guards:\n  destructive:\n${lists}`, 'src/a.snap': '' });
  for (const command of ['rm -rf data', 'rm data/dev.sqlite', 'git clean -fdX']) {
    expect(await rules(command), command).toEqual(['destructive.protected-path']);
  }
  expect(await rules('rm -rf ~/builds/shop && git clean -fd')).toEqual([]);
});

test("a new folder is the agent's own only when its transcript names it", async () => {
  const place = scratch();
  place.write({ '~/transcript.jsonl': '{"command":"mkdir trial"}\n' });
  await sleep(20);
  place.write({ 'trial/a.ts': 'a\n', 'essay/b.md': 'b\n' });
  const remove = (folder) =>
    session(place).bash(`rm -rf ${folder}`, { transcript_path: join(place.home, 'transcript.jsonl') });
  expect((await remove('trial')).rules).toEqual([]);
  expect((await remove('essay')).rules).toEqual(['destructive.uncommitted']);
});

test('a command that would take too many questions to git is past a limit, and no crash', async () => {
  const place = scratch();
  const names = Array.from({ length: 60 }, (_, index) => `file${index}`);
  place.write(Object.fromEntries(names.map((name) => [name, 'work'])));
  const { code, stderr } = await session(place, { built: true }).bash(
    names.map((name) => `git clean -f ${name}`).join(';'),
  );
  expect([code, stderr.match(/\[[\w.-]+\]/g)]).toEqual([2, ['[shell.limit]']]);
  expect(stderr).toContain('48 questions');
});
