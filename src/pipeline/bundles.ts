import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CachedScript, runCached } from '../system/code-cache.ts';

type Exports = Record<PropertyKey, unknown>;
type Bundle = (module: { exports: Exports }, exports: Exports, require: (id: string) => unknown, file: string) => void;

/**
 * Loads the hook's bundles, each with a code cache. The build leaves each as one ASCII function expression, which is
 * the quickest to read and needs no copy to wrap it. A library is a bundle of its own, loaded at its first use.
 */
export class Bundles {
  readonly #exports = new Map<string, Exports>();
  readonly #scripts: CachedScript[] = [];

  constructor(
    private readonly dist: string,
    private readonly cachePrefix: string,
  ) {}

  load(name: string): Exports {
    const loaded = this.#exports.get(name);
    if (loaded) return loaded;
    const file = join(this.dist, name);
    const script = runCached(readFileSync(file).toString('latin1'), file, this.cachePrefix);
    const module = { exports: {} };
    (script.value as Bundle)(module, module.exports, (id) => this.#require(id), file);
    this.#scripts.push(script);
    this.#exports.set(name, module.exports);
    return module.exports;
  }

  saveCaches(workloads: readonly string[]): void {
    for (const script of this.#scripts) script.save(workloads);
  }

  #require(id: string): unknown {
    // The proxy is the prototype because a bundled `import()` copies an object's own keys and keeps its prototype.
    if (id.startsWith('./'))
      return Object.create(new Proxy({}, { get: (_, key) => (key === '__esModule' ? true : this.load(id)[key]) }));
    return (
      process.getBuiltinModule(id) ?? process.getBuiltinModule('node:module').createRequire(join(this.dist, id))(id)
    );
  }
}
