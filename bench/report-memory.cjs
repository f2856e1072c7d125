const { readFileSync, writeFileSync } = require('node:fs');

// On Linux, getrusage would count the memory of the process that started this one.
process.on('exit', () => {
  const status = process.platform === 'linux' ? readFileSync('/proc/self/status', 'utf8') : '';
  const kilobytes = /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS;
  writeFileSync(process.env.PEAK_FILE ?? '', String(kilobytes));
});
