import { defaults } from './defaults.ts';
import { type Layer, mergeLayers, valueAt } from './layer.ts';
import { completeConfig, parseLayer } from './parse.ts';
import type { Config } from './schema.ts';
import { trustHash, withoutTrust } from './trust.ts';

export interface ConfigFile {
  path: string;
  text: string;
}

/** All that decides the config, apart from trust and the environment's layer. */
export interface Sources {
  user?: ConfigFile;
  project?: ConfigFile;
  projectId: string;
  profile?: string;
}

export interface Resolved {
  config: Config;
  problems: string[];
  /** For a project's file with keys that need trust: what applies until it has that. */
  untrusted?: { config: Config; file: string; hash: string; keys: string[] };
}

export function resolveConfig({ user, project, projectId, profile }: Sources): Resolved {
  const problems: string[] = [];
  const [base = {}, own = {}] = [user, project].map((file) => {
    const parsed = file && parseLayer(file.text, file.path);
    for (const problem of parsed?.problems ?? []) problems.push(problem);
    return parsed?.layer;
  });
  const complete = (top: Layer): Config => {
    const layer = mergeLayers(base, top);
    return completeConfig(profileGuards(layer, profile).reduce(mergeLayers, layer));
  };

  const { layer, withheld: keys } = withoutTrust(own, mergeLayers(defaults, base));
  const resolved = { config: complete(own), problems };
  if (!project || keys.length === 0) return resolved;
  const hash = trustHash(projectId, project.text);
  return { ...resolved, untrusted: { config: complete(layer), file: project.path, hash, keys } };
}

/** The guard settings of a profile and of those it extends, the most basic first. */
function profileGuards(layer: Layer, profile: string | undefined): Layer[] {
  const chain = new Set<string>();
  for (let name: unknown = profile; typeof name === 'string' && !chain.has(name); ) {
    chain.add(name);
    name = valueAt(layer, ['profiles', name, 'extends']);
  }
  return [...chain].reverse().map((name) => ({ guards: valueAt(layer, ['profiles', name, 'guards']) ?? {} }));
}
