type Variables = Readonly<Record<string, string | undefined>>;

/** The variables that carry the mode. The second is read only when the first is unset, for existing launchers. */
export const FLAG_VARIABLES = ['WORKER_RUN', 'AGENTIHOOKS_WORKER_RUN'] as const;

export const workerMode = {
  /** True only in an unattended worker run: the flag is exactly `1`. */
  active(env: Variables = process.env): boolean {
    return (env.WORKER_RUN ?? env.AGENTIHOOKS_WORKER_RUN) === '1';
  },
};
