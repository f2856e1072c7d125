/** Asking for an output by its name shows it even when it is marked as sensitive. */
const SENSITIVE_OUTPUT =
  /\boutput(?=.* [\w-]{0,80}(?:password|secret|token|(?:private|api|secret|access)_key|connection_string|kube_?config(?:_raw)?)(?: |$))/;

/**
 * Commands whose output is a credential: each pattern is tried on the program's arguments, joined by spaces. Its
 * first group, or else all that it matched, names the command in the refusal.
 */
const PRINTERS: Readonly<Record<string, RegExp>> = {
  // Code hosts and package registries
  gh: /^(auth token|auth status(?=.* (?:-t|--show-token)\b)|auth git-credential get|config get(?=.* oauth_token))/,
  glab: /^(auth status(?=.* (?:-t|--show-token)\b)|config get(?=.* token)|variable (?:get|export)|token (?:create|rotate))/,
  git: /(?:^|^-\S+ \S+ )(credential(?:-\w+)? (?:fill|get))$/,
  npm: /^token create|^(?:config )?get(?=.*(?:_auth|_password))/,
  pnpm: /^(?:config )?get(?=.*(?:_auth|_password))/,
  yarn: /^config get(?=.*(?:_auth|npmAuth))/,
  // Clouds
  aws: /\b(configure (?:get(?=.*(?:secret_access_key|session_token))|export-credentials)|sts (?:get-session-token|get-federation-token|assume-role\S*)|ecr(?:-public)? get-(?:login-password|login|authorization-token)|codeartifact get-authorization-token|eks get-token|rds generate-db-auth-token|sso get-role-credentials|iam create-access-key|secretsmanager (?:batch-)?get-secret-value|ssm get-parameter\S*(?=.* --with-decryption)|kms decrypt)(?!.*--query \S*(?:ARN|Arn|Name|VersionId|Expiration)\b)/,
  gcloud:
    /\b(auth (?:application-default )?print-(?:access|identity|refresh)-token|secrets versions access(?!.* --out-file)|config config-helper|sql generate-login-token|api-keys get-key-string|service-accounts keys create(?= (?:-|\/dev\/stdout)(?: |$)))/,
  az: /\b(account get-access-token|keyvault secret show|ad sp (?:create-for-rbac|credential reset)|ad app credential reset|acr credential show|storage account (?:keys list|show-connection-string)|acr login(?=.* --expose-token)|(?:webapp|functionapp) config appsettings list|list-keys)(?!.*--query \S*(?:expiresOn|\bid|name)\b)/,
  doctl: /^auth token|^registry docker-config|\bkubeconfig show/,
  oc: /^whoami(?=.* (?:-t|--show-token)\b)/,
  // Hosting
  heroku:
    /^(auth:token|authorizations:create|config(?= -|$)|config:get(?=.*(?:KEY|TOKEN|SECRET|PASSWORD|DATABASE_URL|REDIS_URL))|pg:credentials:url|redis:credentials)/,
  fly: /^(auth token|tokens create)/,
  flyctl: /^(auth token|tokens create)/,
  vercel: /^env pull(?=.* \/dev\/stdout)/,
  netlify: /^(env:get|env:list(?=.* --(?:plain|json)))/,
  railway: /^(?:variables|vars)(?!.*\b(?:set|delete)\b)/,
  firebase: /^(login:ci|functions:secrets:access|functions:config:get)/,
  supabase: /^projects api-keys/,
  wrangler: /^auth token/,
  stripe: /^config --list/,
  turso: /^(auth token|db tokens create)/,
  pulumi: /^(config|stack output|stack export)(?=.* --show-secrets)/,
  terraform: SENSITIVE_OUTPUT,
  tofu: SENSITIVE_OUTPUT,
  // Secret managers
  vault:
    /^(kv get(?!.*metadata)|read(?=.*(?:secret|creds|kv)\S*\/)|print token|token (?:create|lookup)|login(?!.*-no-print))/,
  bao: /^(kv get|print token|token create)/,
  op: /^(read(?!.* (?:-o|--out-file)\b)|item get(?=.* --(?:reveal|otp|format[= ]json|fields?))|document get|inject(?!.* (?:-o|--out-file)\b)|signin(?=.* --raw))/,
  bw: /^(get (?:password|item|totp|notes)|list items|unlock|export(?=.* --raw))/,
  bws: /^secret (?:get|list)/,
  lpass: /^(?:show|export)/,
  pass: /^(?!.*(?:-c|--clip)\b)(show(?= )|otp|grep|(?=[\w.-]+\/\S+$))/,
  gopass: /^(?!.*(?:-c|--clip)\b)(show|cat|otp)/,
  doppler: /^(secrets(?! (?:set|delete|upload)\b|.* --only-names| download(?!.* --no-file))|configure get token)/,
  infisical: /^(secrets(?! (?:set|delete|folders)\b)|export)/,
  chamber: /^(?:read|export|env)\b/,
  'aws-vault': /^(export|exec(?=.* --json))/,
  sops: /^(?!.*(?:^| )(?:-i|--in-place|--output)\b).*?(-d|--decrypt|decrypt)(?= |$)/,
  'ansible-vault': /^(view|decrypt(?=.* --output[= ]-))/,
  rails: /^credentials:(?:show|fetch)/,
  direnv: /^(?:export|dotenv|dump)\b/,
  // Keychains
  security: /^(find-(?:generic|internet)-password(?=.* -[a-z]?[wg]\b)|dump-keychain(?=.* -d)|export(?!.* -o))/,
  'secret-tool': /^(?:lookup|search)/,
  keyring: /^get\b/,
  'kwallet-query': /(?:^| )(-r|--read-password)\b/,
  gpg: /^(?!.*(?:^| )(?:-o|--output) (?!-(?: |$))).*?(--export-secret-(?:sub)?keys?|(?:--decrypt|-d)(?= .*(?:\.env|secret|credential|password|token)))/,
  wg: /^(showconf|show(?=.* (?:private-key|dump)))/,
};

const CREDENTIAL_HELPER = /^(?:docker|git)-credential-/;

/** The command's short name, when it prints a credential. */
export function printerName(program: string, args: readonly { text: string }[]): string | undefined {
  const pattern = CREDENTIAL_HELPER.test(program) ? /\bget$/ : Object.hasOwn(PRINTERS, program) && PRINTERS[program];
  if (!pattern || args.some(({ text }) => text === '--help' || text === 'help')) return undefined;
  const match = pattern.exec(
    args
      .map(({ text }) => text)
      .join(' ')
      .slice(0, 2000),
  );
  return match ? `\`${`${program} ${match[1] ?? match[0]}`.trim()}\`` : undefined;
}
