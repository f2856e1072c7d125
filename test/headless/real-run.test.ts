import { describe, expect, test } from 'vitest';
import { HARNESSES, workplace } from './worker.ts';

describe.each(HARNESSES)('%s', (harness) => {
  test('an ok run', async () => {
    const place = await workplace(harness);
    place.play(place.shell('echo "flag=$WORKER_RUN/$WORKER_RUN_ID"'), { text: 'All good.' });
    const run = await place.work();
    expect(run.json).toMatchObject({
      status: 'ok',
      output: 'All good.',
      exit_code: 0,
      reason: null,
      harness,
      turns: 2,
    });
    expect(place.sent()).toContain(`flag=1/${run.json.run}`);
  });
});
