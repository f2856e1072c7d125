import type { Kind } from './change.ts';

/**
 * One tool. `changes`, `reads` and `selects` are patterns for the start of its subcommand: its arguments without the
 * options. Lists of options are separated by spaces.
 */
export interface Tool {
  /** Subcommands that change the target. An empty pattern is every call. */
  changes?: string;
  /** Subcommands that do not, whatever else the row says. */
  reads?: string;
  /** Its other subcommands are judged by their verb, as in `gcloud run services delete`. */
  verbs?: true;
  /** A pattern for arguments that make any call a change. */
  when?: string;
  /** A pattern for arguments that make it a dry run, besides the usual `--dry-run`. */
  unless?: string;
  /** Options that carry SQL. With one of them, the statement decides. */
  sql?: string;
  /** Subcommands that open a SQL console, or one for the app's own code. What they are given decides. */
  sqlConsole?: string;
  codeConsole?: string;
  /** A pattern for the names of the variables that aim it. */
  variables?: string;
  /** Options whose values are no target. */
  ignores?: string;
  /** No other options, and no operands, name the target. */
  only?: string;
  /** Subcommands that `only` does not hold for, since they work on something shared. */
  shared?: string;
  /** Subcommands that choose the target of later calls. */
  selects?: string;
  /** Options and variables that outrank that choice. */
  chosenBy?: string;
  /** It works on the cluster of the kubeconfig's context. */
  cluster?: true;
}

const AWS = 'AWS_(DEFAULT_)?PROFILE|AWS_VAULT';
const GOOGLE = 'CLOUDSDK_(CORE_PROJECT|ACTIVE_CONFIG_NAME)|GOOGLE_(CLOUD_)?PROJECT|GCLOUD_PROJECT';
const CLOUD = `${AWS}|${GOOGLE}`;
const DATABASE = '(DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|DIRECT)_(UR[IL]|HOST|NAME)|PG(HOST|DATABASE|SERVICE)';
const FRAMEWORK = `${DATABASE}|(NODE|APP|RAILS|RACK|MIX|FLASK|ASPNETCORE|DOTNET)_ENV(IRONMENT)?|DJANGO_SETTINGS_MODULE`;
export const SCRIPT_VARIABLES = `${CLOUD}|${DATABASE}|(DEPLOY_|APP_|RAILS_|TARGET_)?(ENV|ENVIRONMENT|STAGE)`;

const TERRAFORM =
  'apply|destroy|import|taint|untaint|refresh|force-unlock|state (rm|mv|push|replace-provider)|workspace delete';
const WORKSPACES = {
  selects: 'workspace (select|new)',
  chosenBy: 'TF_WORKSPACE',
  variables: `TF_WORKSPACE|TF_CLI_ARGS\\w*|TF_VAR_(env|environment|stage)|${CLOUD}`,
};

/** A key lists the names of one program. */
// biome-ignore format: one tool a line
export const TOOLS: Partial<Record<Kind, Record<string, Tool>>> = {
  infrastructure: {
    'terraform tofu': { changes: TERRAFORM, ...WORKSPACES },
    terragrunt: { changes: `(run-all |(stack )?run )?(${TERRAFORM})|(apply|destroy)-all`, ...WORKSPACES },
    pulumi: { changes: 'up|update|destroy|down|import|refresh|cancel|watch|state (delete|move|rename|unprotect)|stack (rm|import|rename)', selects: 'stack (select|init)', chosenBy: '-s --stack', variables: `PULUMI_STACK|${CLOUD}` },
    'cdk aws-cdk cdktf': { changes: 'deploy|destroy|bootstrap|import|rollback|watch', unless: '--no-execute', variables: CLOUD },
    'ansible-playbook': { changes: '', unless: '--check|-C|--syntax-check|--list-\\w+', variables: 'ANSIBLE_INVENTORY' },
    ansible: { when: '-m|--module-name', unless: '--check|-C|--list-hosts|(-m|--module-name)[ =](\\w+\\.\\w+\\.)?(ping|setup|debug|stat|slurp|\\w+_(facts|info)|shell|command|raw)', ignores: '-a --args', variables: 'ANSIBLE_INVENTORY' },
    helm: { changes: 'install|upgrade|uninstall|delete|del|un|rollback|secrets (install|upgrade)', cluster: true, variables: 'HELM_(NAMESPACE|KUBECONTEXT)' },
    helmfile: { changes: 'apply|sync|destroy|delete', cluster: true, variables: 'HELMFILE_ENVIRONMENT' },
    skaffold: { changes: 'run|deploy|dev|delete|apply', cluster: true, variables: 'SKAFFOLD_(PROFILE|NAMESPACE)' },
    flux: { changes: 'reconcile|suspend|resume|delete|create|bootstrap|install|uninstall', unless: '--export', cluster: true },
    'istioctl linkerd cilium velero': { verbs: true, reads: 'manifest|install-cni', cluster: true },
    argocd: { verbs: true, changes: 'app (actions run|terminate-op)', reads: 'context|app (manifests|resources)', variables: 'ARGOCD_SERVER' },
    eksctl: { verbs: true, changes: 'drain', reads: 'utils write-kubeconfig', variables: AWS },
    kops: { when: '--yes|-y', variables: `KOPS_CLUSTER_NAME|${CLOUD}` },
    nomad: { verbs: true, changes: '(job )?(run|revert|dispatch)', variables: 'NOMAD_(ADDR|NAMESPACE)' },
    'vault bao consul': { changes: 'write|delete|kv (put|patch|delete|destroy|rollback|import|metadata delete)|policy (write|delete)|(secrets|auth) (enable|disable)', variables: 'VAULT_(ADDR|NAMESPACE)|CONSUL_HTTP_ADDR' },
    aws: { changes: '[a-z][\\w-]* [a-z][\\w-]*', reads: 'configure|sso|sts|login|logout|history|\\S+ ((batch-|admin-)?(describe|list|get|head|search|lookup|filter|validate|estimate|simulate|select|check|download|test|generate|detect)(-\\S+)?|ls|presign|query|scan|tail|wait|help|package|decrypt|encrypt|update-kubeconfig|st(art|op)-(query|live-tail|session)|(create|delete)-change-set)', unless: '--no-execute-changeset|--generate-cli-skeleton|help$|--endpoint-url[ =]http://(localhost|127\\.0\\.0\\.1)\\S*', sql: '--sql --query-string --statement', ignores: '--query --value --secret-string --payload --item --key --body --message-body', variables: AWS },
    gcloud: { verbs: true, sqlConsole: 'sql connect', changes: '(alpha |beta )?(functions call|(scheduler jobs|workflows) run)', reads: '(alpha |beta )?(config|auth|components|deploy \\S+ (list|describe))', selects: 'config (set (core/)?project|configurations activate)', chosenBy: '--project --configuration CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME', ignores: '--set-env-vars --update-env-vars --image', variables: GOOGLE },
    gsutil: { changes: 'cp|mv|rsync|rm|rb|mb|setmeta|\\S+ (set|ch)', unless: 'rsync (-\\w+ )*-\\w*n\\w*', variables: GOOGLE },
    bq: { changes: 'rm|mk|load|update|cp|insert|truncate', sqlConsole: 'query', variables: GOOGLE },
    az: { verbs: true, changes: 'webapp deployment source config-zip', reads: 'account|config|configure|extension', unless: '--what-if', selects: 'account set', chosenBy: '--subscription', ignores: '--settings --value --image', variables: 'AZURE_DEFAULTS_GROUP' },
    azd: { changes: 'up|down|deploy|provision', unless: '--preview', selects: 'env select', chosenBy: '-e --environment', variables: 'AZURE_ENV_NAME' },
    'doctl hcloud linode-cli oci scw': { verbs: true, reads: 'auth|context|kubernetes cluster kubeconfig', variables: 'DIGITALOCEAN_CONTEXT|HCLOUD_CONTEXT|OCI_CLI_PROFILE' },
    rclone: { changes: 'copy|copyto|sync|move|moveto|delete|deletefile|purge|rmdirs?', unless: '-n' },
    'kafka-topics kafka-topics.sh kafka-configs kafka-configs.sh': { when: '--(create|delete|alter)' },
  },
  deploy: {
    'vercel vc': { changes: '', reads: 'build|dev|pull|ls|list|logs?|inspect|whoami|login|logout|link|switch|help|open|curl|bisect|\\S+ (ls|list|pull|inspect|status|run)' },
    'netlify ntl netlify-cli': { verbs: true },
    wrangler: { verbs: true, changes: 'publish', reads: 'd1 migrations create', unless: '--local', sql: '--command', variables: 'CLOUDFLARE_ENV' },
    'fly flyctl': { verbs: true, changes: 'launch|machines? run', reads: 'scale show|auth', sqlConsole: '(postgres|pg|mpg) connect', unless: '--build-only', chosenBy: '-a --app -c --config FLY_APP', ignores: '--build-target --dockerfile --image', variables: 'FLY_APP' },
    heroku: { verbs: true, changes: 'container:release|ps:type|pg:killall', reads: 'run(:detached)?|git:\\S+|plugins\\S*', sql: '-c --command', sqlConsole: '(pg:)?psql', variables: 'HEROKU_APP' },
    railway: { verbs: true, when: '--set(-from-stdin)?', reads: 'run', sqlConsole: 'connect', selects: '(environment|env|link)(?! (new|delete|rm|edit))', chosenBy: '-e --environment', variables: 'RAILWAY_ENVIRONMENT(_NAME)?' },
    'firebase firebase-tools': { verbs: true, reads: 'emulators:\\S+|target:\\S+', selects: 'use', chosenBy: '-P --project', variables: GOOGLE },
    supabase: { verbs: true, changes: 'migration repair', reads: 'start|stop', unless: '--local', selects: 'link', chosenBy: '--db-url --project-ref', variables: 'SUPABASE_(DB_URL|PROJECT_ID)' },
    'serverless sls': { changes: 'deploy|remove|rollback|invoke', reads: 'deploy list|invoke local', unless: '--noDeploy', variables: `STAGE|${AWS}` },
    sam: { changes: 'deploy|delete|sync|remote invoke', unless: '--no-execute-changeset', variables: `SAM_CONFIG_ENV|${AWS}` },
    sst: { changes: 'deploy|remove|dev|secrets? (set|remove|load)', variables: `SST_STAGE|${AWS}` },
    eb: { changes: 'deploy|create|terminate|setenv|scale|swap|restore|upgrade', selects: 'use', variables: AWS },
    amplify: { changes: 'push|publish|delete|env remove', selects: 'env checkout', variables: AWS },
    'copilot render dokku koyeb neonctl func shopify sf databricks modal': { verbs: true, variables: AWS },
    'pscale turso': { verbs: true, sqlConsole: '(db )?shell' },
    wp: { verbs: true, changes: 'search-replace', sqlConsole: 'db (query|cli)', only: '--ssh --url --http' },
    kamal: { verbs: true, changes: 'setup|\\S+ boot' },
    'cap mina dep': { changes: '(\\S+ )?(deploy(:(?!check)\\S+)?|rollback|\\S+:(restart|start|stop))' },
    'eas eas-cli': { changes: 'submit|update|deploy|(update|channel|branch|env):(edit|delete|republish|rollback|create|update)' },
    'convex zappa chalice vapor deployctl': { changes: 'deploy|undeploy|update|rollback|delete|import|env (set|remove)' },
    doppler: { changes: 'secrets (set|delete|upload)', variables: 'DOPPLER_CONFIG' },
    gh: { changes: 'workflow run|(secret|variable) (set|delete|remove)', ignores: '-b -R --repo' },
    'docker podman docker-compose': { changes: '(compose |container |service |stack |volume |system |image |network )?(up|down|run|rm|rmi|stop|start|restart|kill|create|update|scale|deploy|rollback|prune)', only: '--context -H --host', shared: 'stack|service', ignores: '--image', selects: 'context use', chosenBy: '--context -H --host DOCKER_HOST DOCKER_CONTEXT', variables: 'DOCKER_(HOST|CONTEXT)' },
    pm2: { changes: 'deploy', reads: 'deploy( \\S+){1,2} (list|curr|current|prev|previous|ref)' },
  },
  migration: {
    prisma: { changes: 'migrate (deploy|dev|reset|resolve)|db (push|seed|execute)', ignores: '-n --name', variables: DATABASE },
    'drizzle-kit': { changes: '(push|migrate)(:\\w+)?', variables: DATABASE },
    knex: { changes: 'migrate:(latest|up|down|rollback|unlock)|seed:run', variables: FRAMEWORK },
    'sequelize sequelize-cli': { changes: 'db:\\S+', reads: 'db:migrate:status', variables: FRAMEWORK },
    'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': { changes: 'migration:(run|revert)|schema:(sync|drop)|query', variables: FRAMEWORK },
    'mikro-orm': { changes: 'migration:(up|down|fresh)|seeder:run', when: '--run', variables: FRAMEWORK },
    'node-pg-migrate db-migrate migrate-mongo sql-migrate': { changes: 'up|down|redo|reset', variables: FRAMEWORK },
    'rails rake': { changes: '(\\S+ )?(db|data):(migrate|rollback|drop|reset|seed|setup|create|prepare|purge|truncate_all|(schema|structure|fixtures):load)\\S*', reads: '\\S+:status', sqlConsole: 'db|dbconsole', codeConsole: 'runner|r|console|c', variables: FRAMEWORK },
    'manage.py django-admin django': { changes: 'migrate|flush|loaddata|createsuperuser|changepassword|reset_db|clearsessions', unless: '--plan|--check', sqlConsole: 'dbshell', codeConsole: 'shell(_plus)?', variables: FRAMEWORK },
    alembic: { changes: 'upgrade|downgrade|stamp', unless: '--sql', variables: `ALEMBIC_CONFIG|${FRAMEWORK}` },
    flask: { changes: 'db (upgrade|downgrade|stamp)', unless: '--sql', variables: FRAMEWORK },
    artisan: { changes: 'migrate(:(fresh|refresh|reset|rollback))?|db:(seed|wipe)', unless: '--pretend', codeConsole: 'tinker', variables: FRAMEWORK },
    console: { changes: 'doctrine:(migrations:(migrate|execute)|(schema|database):(update|drop|create)|fixtures:load)', unless: '--dump-sql', variables: FRAMEWORK },
    mix: { changes: 'ecto\\.(migrate|rollback|drop|reset|create|setup|load)', variables: FRAMEWORK },
    'dotnet dotnet-ef': { changes: '(ef )?database (update|drop)', ignores: '-c', variables: FRAMEWORK },
    flyway: { changes: '(\\S+ )?(migrate|clean|repair|undo|baseline)', variables: 'FLYWAY_(URL|ENVIRONMENT|CONFIG_FILES)' },
    liquibase: { changes: '(update|rollback|drop-?[aA]ll|changelog-?[sS]ync|clear-?[cC]heck[sS]ums)(?!\\S*(-sql|SQL))\\S*|execute-sql', variables: 'LIQUIBASE_COMMAND_URL' },
    'migrate dbmate': { changes: 'up|down|drop|force|goto|migrate|rollback|load', variables: DATABASE },
    goose: { changes: '(\\S+ .+ )?(up|up-to|up-by-one|down|down-to|redo|reset)', variables: `GOOSE_DBSTRING|${DATABASE}` },
    atlas: { verbs: true, changes: 'schema clean', reads: 'migrate (?!apply|down|set)\\S+|schema inspect|config', variables: DATABASE },
    'sqlx diesel': { changes: '(migrate|migration) (run|revert|redo)|(database|db) (drop|reset|setup|create)', variables: DATABASE },
    sqitch: { changes: 'deploy|revert|rebase', variables: 'SQITCH_TARGET' },
    hasura: { changes: '(migrate|metadata|seed) (apply|clear|delete)|deploy', variables: 'HASURA_GRAPHQL_ENDPOINT' },
    dbt: { changes: 'run|build|seed|snapshot|run-operation', ignores: '--state -s --select', variables: 'DBT_TARGET' },
  },
  data: {
    'dropdb createdb dropuser createuser': { changes: '', ignores: '-T --template -U --username', variables: 'PG(HOST|SERVICE)' },
    pg_restore: { when: '-d\\S*|--dbname', only: '-h --host -d --dbname', variables: 'PG(HOST|SERVICE)' },
    mysqladmin: { changes: 'drop|create|shutdown|kill|password|flush-\\S+', variables: 'MYSQL_HOST' },
    'mongorestore mongoimport mysqlimport': { changes: '', unless: '--dryRun', only: '--uri -h --host -d --db --nsTo' },
  },
};
