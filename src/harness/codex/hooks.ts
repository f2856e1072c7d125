import { resolve } from 'node:path';
import { stringOf } from '../../text/json.ts';
import type { HookAdapter } from '../adapter.ts';
import { jsonResponse, readPayload } from '../payload.ts';
import { exitCodeOf } from './transcript.ts';

export const codexHooks: HookAdapter = {
  read(name, payload, { env, cwd }) {
    const fields = readPayload(name, payload, env, cwd);
    const { tool, transcriptPath, output } = fields;
    const ranShell = name === 'PostToolUse' && tool?.shell !== undefined;
    const exitCode = ranShell && transcriptPath && tool.id ? exitCodeOf(transcriptPath, tool.id) : undefined;
    const failure = exitCode ? { name: 'PostToolUseFailure' as const, output: `Exit code ${exitCode}\n${output}` } : {};
    // The payload's cwd follows the call's workdir. The hook process starts in the session's folder.
    const startFolder = tool ? resolve(cwd, stringOf(payload.workspace_cwd) ?? '') : fields.cwd;
    return { ...fields, ...failure, harness: 'codex', startFolder, outputReplaceable: name === 'PostToolUse' };
  },

  carriesContext({ name }, refused) {
    return name !== 'SessionEnd' && !refused;
  },

  respond({ name }, { reason, context, notice, output }) {
    if (name === 'SessionEnd') return { exitCode: 0, stdout: '', stderr: notice };
    // A block is exit 2 with stderr and nothing else: a deny beside any other field lets the call run.
    // After a tool, the same is the only way to replace its output.
    const replacement = output === undefined ? '' : (stringOf(output) ?? JSON.stringify(output));
    if (name === 'Stop' ? context : name !== 'SessionStart' && (reason || replacement)) {
      return { exitCode: 2, stdout: '', stderr: `${[replacement, reason, context].filter(Boolean).join('\n\n')}\n` };
    }
    const additionalContext = reason || context || undefined;
    const eventName = name === 'PostToolUseFailure' ? 'PostToolUse' : name;
    const stdout = jsonResponse(eventName, { systemMessage: notice || undefined }, { additionalContext });
    return { exitCode: 0, stdout, stderr: '' };
  },
};
