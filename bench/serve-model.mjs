// Runs in a thread of its own, so that it answers while the benchmark waits for a process.
import { parentPort } from 'node:worker_threads';
import { startScriptedModel } from '../test/support/scripted-model.mjs';

const model = await startScriptedModel([{ text: 'done', repeat: true }]);
parentPort.postMessage(model.url);
