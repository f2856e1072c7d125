import type { BuildOptions } from 'esbuild';

/** Builds what `init` copies into a project. */
export async function buildInstallFiles(_shared: BuildOptions): Promise<void> {}
