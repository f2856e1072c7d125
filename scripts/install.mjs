// Runs `npm ci` in each given folder unless it is already installed for this lock file and this Node.
// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

for (const folder of process.argv.slice(2)) install(folder);

/** @param {string} folder */
function install(folder) {
  const stampFile = join(folder, 'node_modules', '.installed-for');
  const lock = createHash('sha256').update(readFileSync(join(folder, 'package-lock.json')));
  const stamp = `${lock.digest('hex')} ${process.versions.modules}`;
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  console.error(`Installing dependencies in ${folder}`);
  const { status } = spawnSync('npm', ['ci', '--include=dev'], { cwd: folder, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
