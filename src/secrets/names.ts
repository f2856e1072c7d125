/** Whether a variable of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return /(?:^|_)(?:TOKEN|SECRET|PASSWORD|KEY)$/i.test(name);
}
