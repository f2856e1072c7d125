import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scratch } from '../support/scratch.ts';
import { putOnPath, withCommands } from './worker.ts';

/** Answers what a launch asks of `codex app-server`: `initialize`, `config/read` and `hooks/list`. */
const APP_SERVER = `case $1 in delete) exit ;; app-server)
  hook() { printf '{"key":"%s","eventName":"%s","source":"sessionFlags","currentHash":"h"}' $1 $1; }
  read -r _; echo '{"id":0,"result":{}}'
  read -r _; read -r _; echo '{"id":1,"result":{"config":{}}}'
  read -r _; echo '{"id":2,"result":{"data":[{"warnings":[],"errors":[],"hooks":['"$(hook sessionStart),$(hook preToolUse)"']}]}}'
  exit
esac`;

/** A scratch project whose harness is this shell script, or is missing. `become` gives it another script. */
export function standIn(script?, harness = 'claude') {
  const place = scratch();
  place.env.PATH = ['/usr/bin', '/bin'].filter((folder) => !existsSync(join(folder, harness))).join(delimiter);
  const prelude = harness === 'codex' ? APP_SERVER : '[ "$1" = --version ] && exec echo 1.0';
  const become = (lines) => putOnPath(place, harness, `${prelude}\n${lines}`);
  if (script) become(script);
  return { ...withCommands(place, harness), become };
}

/** The receipt that our SessionStart hook leaves. The session's file is an empty one in the home folder. */
export const receipt = (session) => `touch "$HOME/session"
echo '{"event":"SessionStart","session":"${session}","transcript":"'"$HOME"'/session","blocks":[]}' >> "$WORKER_MODE_RECEIPTS"`;

export const emit = (event) => `printf '%s\\n' '${JSON.stringify(event)}'`;

const SPENT = { opus: { inputTokens: 100, costUSD: 0.25 } };
export const RESULT = {
  ...{ type: 'result', subtype: 'success', is_error: false, session_id: 's', result: 'done' },
  ...{ modelUsage: SPENT, model_usage_since_last_result: SPENT },
};

/** Shell lines with which a stand-in plays a session of Claude Code in which our hooks ran. */
export const INIT = emit({ type: 'system', subtype: 'init', session_id: 's' });
export const BEGIN = `${receipt('s')}\n${INIT}`;
export const ANSWER = emit({ type: 'assistant', message: { content: [] } });
export const SUCCEED = `${ANSWER}\n${emit(RESULT)}`;

/** A harness that takes its prompt for a shell script. */
export const OBEDIENT = `${BEGIN}\neval "$(cat)"\n${SUCCEED}`;
export const until = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;
