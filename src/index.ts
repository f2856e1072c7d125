export * from './headless/api.ts';
export { type Finding, type Judgement, judgeToolCall, type ToolCallToJudge } from './pipeline/judge.ts';
export { workerMode } from './worker-mode.ts';
