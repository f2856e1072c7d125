import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../errors.ts';
import { runCached } from '../system/code-cache.ts';
import { statOf } from '../system/files.ts';
import { DIST, findDependency } from '../system/installation.ts';
import { oneLine } from '../text/printable.ts';

type Connect = (path: string, options: BetterSqlite3.Options) => BetterSqlite3.Database;

/** A native module is loaded once in a process. */
let driver: Connect | undefined;

export function connect(path: string, timeout: number, readonly = false): BetterSqlite3.Database {
  try {
    driver ??= loadDriver(join(dirname(path), 'cache/driver'));
    return driver(path, { timeout, readonly });
  } catch (error) {
    if (error instanceof Error && error.name === 'SqliteError') throw error;
    // Node breaks its first sentence over several lines.
    const [cause] = oneLine(messageOf(error), 400).split('. ');
    throw new Error(`better-sqlite3 does not load (${cause}). Install worker-mode again with this Node`, {
      cause: error,
    });
  }
}

function loadDriver(cachePrefix: string): Connect {
  const folder = findDependency('better-sqlite3', DIST);
  if (!folder) throw new Error('it is not installed');
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { version: string };
  if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
    throw new Error(`version ${version} crashes on Node ${process.versions.node}`);
  }
  const Database = loadAsOneScript(folder, cachePrefix);
  // Version 12 would search for the module that it compiled, with a package that takes a millisecond to load.
  const compiled = join(folder, 'build/Release/better_sqlite3.node');
  const nativeBinding = statOf(compiled) && openAddon(compiled);
  return (path, options) => new Database(path, { ...options, nativeBinding: nativeBinding as string | undefined });
}

function openAddon(file: string): object {
  const addon = { exports: {} };
  process.dlopen(addon, file);
  return addon.exports;
}

type Module = { exports: unknown };
type ModuleBody = (module: Module, exports: unknown, require: (id: string) => unknown, folder: string) => void;

// `require` takes 6 ms over the driver's dozen files, which is most of what a hook may cost. They cannot be bundled,
// since they must match the installed version's native module. So they are joined here, and share a code cache.
function loadAsOneScript(folder: string, cachePrefix: string): typeof BetterSqlite3 {
  const lib = `${folder}/lib`;
  const files = [lib, `${lib}/methods`].flatMap((parent) =>
    readdirSync(parent).flatMap((name) => (name.endsWith('.js') ? [`${parent}/${name}`] : [])),
  );
  const entries = files.map(
    (file) =>
      `${JSON.stringify(file)}: (function (module, exports, require, __dirname) {${readFileSync(file, 'utf8')}\n})`,
  );
  const script = runCached(`({${entries.join()}})`, `${folder}/package.json`, cachePrefix);
  const bodies = script.value as Record<string, ModuleBody>;
  const modules = new Map<string, Module>();

  function load(id: string, from: string): unknown {
    const file = `${join(dirname(from), id).replace(/\.js$/, '')}.js`;
    const body = id.startsWith('.') ? bodies[file] : undefined;
    if (!body) return process.getBuiltinModule(id) ?? process.getBuiltinModule('node:module').createRequire(from)(id);
    if (!modules.has(file)) {
      const module = { exports: {} };
      modules.set(file, module);
      body(module, module.exports, (inner) => load(inner, file), dirname(file));
    }
    return modules.get(file)?.exports;
  }

  const Database = load('./index', `${lib}/index.js`) as typeof BetterSqlite3;
  script.save([]);
  return Database;
}
