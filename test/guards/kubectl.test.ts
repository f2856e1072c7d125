import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { judgeToolCall } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';
import { useShop } from '../support/shop.ts';

const shop = useShop();
const ours = (rules) => rules.filter((rule) => rule.startsWith('kubectl.'));
const lines = (text) => text.trim().split(/\n\s*/);

const BLOCKED = {
  mutation: lines(`
    ssh bastion kubectl delete pod api-1
    ssh edge-1 sudo k3s kubectl delete namespace shop
    kubectl -n shop delete pod api-0
    kubectl --namespace get --context shared-eu apply -k .
    /usr/local/bin/kubectl create namespace trial
    sudo -E kubectl replace --force -f api.yaml
    k edit deploy api
    oc delete project shop
    kubectl label node n1 tier=web --overwrite
    kubectl annotate deploy api note=--dry-run
    kubectl taint nodes n1 a=b:NoSchedule
    kubectl cordon n1
    kubectl rollout -n shop undo deploy/api
    kubectl autoscale deploy api --max 3
    kubectl expose deploy api --port 80
    kubectl set env deploy/api LOG_LEVEL=debug
    kubectl certificate approve csr-1
    kubectl auth reconcile -f rbac.yaml
    kubectl debug node/n1 --image=busybox
    kubectl run probe --image=busybox -- echo --dry-run=client --help
    kubectl cp fix.js shop/api-0:/app/index.js
    kubectl exec api-0 -- rm -rf /data
    kubectl exec -it db-0 -- psql -U shop -c 'DROP TABLE a'
    kubectl exec api-0 -- sh -c 'cd /app && npx prisma migrate reset'
    kubectl apply -f k8s --dry-run=false
    kubectl apply -f k8s --dry-run=client --dry-run=none
    kubectl apply -f k8s --dry-run=$MODE
    kubectl apply -f k8s --dry-run=server && kubectl apply -f k8s
    kubectl create cm a --from-literal=a=b --dry-run=client -o yaml | kubectl apply -f -
    helm template shop ./chart | kubectl apply -f -
    for pod in a b; do kubectl delete pod $pod; done
    bash -c "kubectl delete ns shop"
    K=kubectl; $K delete ns shop
    kubectl delete pod kind-shop -n minikube
    kubectl --context=kindred-eu delete pod a
    kubectl --context "$CONTEXT" delete pod a
    kubectl --context minikube --context shared-eu delete pod a
    kubectl --context minikube --server https://k8s.shop.invalid delete pod a
    kubectl --context minikube --cluster shared-eu delete pod a
    kubectl --context minikube get pods && kubectl delete pod a
    kubectl delete pod a && kubectl config use-context minikube
    kubectl config use-context minikube && kubectl --context shared-eu delete pod a
    kubectl config use-context minikube && kubectx shared-eu && kubectl delete pod a
    kubectl config use-context minikube || kubectl delete pod a
    kubectl config use-context kind-missing; kubectl delete pod a
    kubectl --kubeconfig other.yaml config use-context minikube && kubectl delete pod a
    kind create cluster && aws eks update-kubeconfig --name kind-shop && kubectl delete pod a
    KUBECONFIG=missing.yaml kubectl delete pod a`),
  secret: lines(`
    ssh bastion kubectl get secret db -o yaml
    kubectl get secret db -v=8
    kubectl get -f k8s/secret.yaml -o yaml
    kubectl get secret shop-db -o yaml
    kubectl get secrets -A -ojson
    kubectl get -o=yaml cm,secret
    kubectl get deploy/api secret/shop-db --output yaml
    kubectl --context minikube get secret shop-db -o yaml
    kubectl get secret shop-db --template '{{.data.password | base64decode}}'
    kubectl get secret shop-db -o go-template='{{range $k, $v := .data}}{{$k}}={{$v}}{{end}}'
    kubectl get secret shop-db -o custom-columns=NAME:.metadata.name,DATA:.data
    kubectl get secret shop-db -o jsonpath='{.metadata.annotations}'
    kubectl get secret shop-db -o jsonpath='{.data.name}'
    kubectl get secret shop-db -o jsonpath="{.data['tls.key']}"
    kubectl get secret shop-db -o json | jq -r '.data | map_values(@base64d)'
    kubectl get secret shop-db -o json | jq .
    kubectl get secret shop-db -o json | jq '{name: .metadata.name, data}'
    kubectl get secret shop-db -o yaml | grep password
    kubectl get secret shop-db -o yaml > backup.yaml
    echo "$(kubectl get secret shop-db -o jsonpath={.data.password} | base64 -d)"
    value=$(kubectl get secret shop-db -o jsonpath={.data.password}); echo $value | base64 -d
    kubectl get --raw /api/v1/namespaces/shop/secrets/shop-db
    kubectl create secret generic a --from-env-file=.env --dry-run=client -o yaml
    kubectl view-secret shop-db -a
    kubectl create token deployer
    oc whoami -t`),
  kubeconfig: lines(`
    kubectl config view --minify --flatten
    kubectl config view --raw -o json | jq .users
    kubectl config view --raw=true -o jsonpath='{.users[0].user.token}'`),
  environment: lines(`
    kubectl exec api -- cat /var/run/secrets/kubernetes.io/serviceaccount/token
    kubectl exec api -- node -p process.env.STRIPE_SECRET_KEY
    kubectl exec api-0 -- printenv
    kubectl exec api-0 env
    kubectl -n shop exec -it api-0 -c app -- /usr/bin/env
    kubectl exec api-0 -- sh -c 'env | sort'
    kubectl exec api-0 -- bash -lc 'export -p'
    kubectl exec api-0 -- sh -c set
    kubectl exec api-0 -- cat /proc/1/environ
    kubectl exec api-0 -- sh -c 'tr "\\0" "\\n" < /proc/1/environ'
    kubectl exec api-0 -- printenv DATABASE_URL
    kubectl exec api-0 -- sh -c 'echo $STRIPE_SECRET_KEY'
    kubectl exec api-0 -- node -e 'console.log(process.env)'
    kubectl exec api-0 -- cat /app/.env
    kubectl exec api-0 -- cat /var/run/secrets/kubernetes.io/serviceaccount/token
    kubectl set env deploy/api --list --resolve`),
};

const PASSING = lines(`
  ssh bastion kubectl get pods
  ssh bastion kubectl get secret db -o json | jq '.data | keys'
  kubectl get secret db -v=6
  kubectl exec api -- cat /var/run/secrets/kubernetes.io/serviceaccount/namespace
  kubectl
  kubectl get pods -l app=delete -o yaml
  kubectl -n apply get deploy scale
  kubectl diff -f k8s/
  kubectl kustomize k8s/overlays/eu
  kubectl explain secret.data
  kubectl top pods; kubectl events; kubectl version
  kubectl wait --for=delete pod/api-0
  kubectl port-forward svc/api 8080:80
  kubectl rollout history deploy/api
  kubectl apply view-last-applied deploy/api
  kubectl help delete
  kubectl drain -h
  kubectl apply -f k8s --dry-run=server
  kubectl delete pod a --dry-run
  kubectl create deploy api --image=shop --dry-run=client -o yaml > k8s/api.yaml
  kubectl create secret generic a --from-literal=a=b --dry-run=client -o yaml
  kubectl set image -f api.yaml api=shop:2 --local -o yaml
  kubectl set env deploy/api --list
  kubectl label pod api-0 --list
  kubectl cp api-0:/tmp/heap.json heap.json
  kubectl config set-context --current --namespace shop
  kubectl config delete-context old
  kubectl config use-context shared-eu
  kubectl --context k3d-shop delete ns shop
  kubectl --context rancher-desktop exec api-0 -- rm -rf /data
  kubectl --context kind-shop exec api-0 -- rm --context shared-eu
  CONTEXT=kind-shop; kubectl --context "$CONTEXT" apply -f k8s
  kubectx minikube && helm template shop chart | kubectl apply -f - && kubectl delete pod a
  kubectl config use-context minikube && kubectl apply -f a.yaml; kubectl get pods
  kubectl config use-context minikube && kubectl delete $(kubectl get pods -o name | head -1)
  kind create cluster --name shop; kubectl apply -f k8s
  minikube start && kubectl apply -f k8s
  minikube kubectl -- apply -f k8s
  microk8s kubectl delete pod a
  kubectl get secrets -A
  kubectl get secret shop-db -o name
  kubectl get secrets -o wide
  kubectl get pod secret -o yaml
  kubectl get sealedsecrets,externalsecrets -o yaml
  kubectl get cm -n secrets -o yaml
  kubectl get secrets -o jsonpath='{.items[*].metadata.name}'
  kubectl get secrets -o jsonpath='{range .items[*]}{.metadata.name}{"\\t"}{.type}{"\\n"}{end}'
  kubectl get secrets -o custom-columns=NAME:.metadata.name,TYPE:.type
  kubectl get secret shop-db -o go-template='{{range $k, $v := .data}}{{$k}} {{end}}'
  kubectl get secret shop-db -o json | jq '.data | keys'
  kubectl get secret shop-db -o json | jq -r '.data | keys[]'
  kubectl get secret shop-db -o jsonpath='{.data}' | jq keys
  kubectl get secrets -o json | jq -r '.items[] | .metadata.name'
  kubectl get secret shop-db -o yaml >/dev/null
  kubectl get secret shop-db -o jsonpath={.data.password} | base64 -d | wc -c
  kubectl get secret tls -o jsonpath='{.data.tls\\.crt}' | base64 -d | openssl x509 -noout -dates
  kubectl get secret shop-db -o yaml | kubectl --context kind-shop apply -f -
  PGPASSWORD=$(kubectl get secret shop-db -o jsonpath={.data.password} | base64 -d) psql -c 'SELECT 1'
  kubectl config view
  kubectl config view --raw -o jsonpath='{.clusters[0].cluster.server}'
  kubectl exec api-0 -- ls /app
  kubectl exec api-0 -- cat /etc/hosts
  kubectl exec api-0 -- env LOG_LEVEL=debug node --version
  kubectl exec api-0 -- sh -c 'set -e; echo $HOSTNAME'
  kubectl exec api-0 -- sh -c 'test -n "$API_TOKEN" && echo set'
  kubectl exec api-0 -- sh -c 'env | cut -d= -f1'
  kubectl exec api-0 -- node -p process.env.NODE_ENV
  kubectl exec api-0 -- env | grep '^LOG_LEVEL='
  kubectl exec db-0 -- psql -c 'SELECT 1'
  echo kubectl delete ns shop
  grep -rn "kubectl delete" docs`);

describe.each(Object.entries(BLOCKED))('kubectl.%s refuses', (rule, commands) => {
  test.each(commands)('%s', async (command) => {
    expect(ours(await shop.rules(command))).toEqual([`kubectl.${rule}`]);
  });
});

test.each(PASSING)('passes %s', async (command) => {
  expect(ours(await shop.rules(command))).toEqual([]);
});

test('the sample cases get their verdicts', async () => {
  const samples = lines(readFileSync(join(import.meta.dirname, 'cases.jsonl'), 'utf8')).map((line) => JSON.parse(line));
  for (const sample of samples.filter(({ guard, expect }) => guard === 'kubectl' || expect === 'allow')) {
    expect(ours(await shop.rules(sample)).length > 0, sample.id).toBe(sample.expect === 'block');
  }
});

test.each(Object.entries(BLOCKED))(
  'every guard allows the commands that kubectl.%s offers',
  async (rule, [command]) => {
    const { route } = (await shop.judge(command)).findings.find((finding) => finding.rule === `kubectl.${rule}`);
    const offered = [...route.matchAll(/`(.+?)`/g)].map(([, text]) =>
      text.startsWith('--') ? `${command} ${text.replace(/--context$/, '$& minikube')}` : text,
    );
    expect(offered.length).toBeGreaterThan(1);
    for (const text of offered) expect(await shop.rules(text), text).toEqual([]);
  },
);

describe('the kubeconfig', () => {
  const kubeconfig = (name, cluster = { server: 'https://k8s.shop.invalid' }, user = {}) =>
    stringify({
      'current-context': name,
      contexts: [{ name, context: { cluster: 'c', user: 'u' } }],
      clusters: [{ name: 'c', cluster }],
      users: [{ name: 'u', user }],
    });
  const [local, shared] = [kubeconfig('kind-shop'), kubeconfig('shared-eu')];
  const loopback = { server: 'https://127.0.0.1:6443' };
  const apply = 'kubectl apply -f k8s';

  test.each([
    ['a local current context', { '~/.kube/config': local }, apply, 'pass'],
    ['a BOM and CRLF', { '~/.kube/config': `\ufeff${local.replaceAll('\n', '\r\n')}` }, apply, 'pass'],
    ['JSON', { '~/.kube/config': '{"current-context":"minikube"}' }, apply, 'pass'],
    ['no file', {}, apply, 'block'],
    ['an empty file', { '~/.kube/config': '' }, apply, 'block'],
    ['a broken file', { '~/.kube/config': 'current-context: minikube\n: [' }, apply, 'block'],
    ['--kubeconfig', { '~/.kube/config': local, 'é u': shared }, `${apply} --kubeconfig 'é u'`, 'block'],
    ['the first of a list', { a: local, b: shared }, `KUBECONFIG=missing:a:b ${apply}`, 'pass'],
    ['the first of a list', { a: local, b: shared }, `export KUBECONFIG=b:a; ${apply}`, 'block'],
    ['a switch that will work', { a: local, b: shared }, `export KUBECONFIG=b:a; kubectx kind-shop; ${apply}`, 'pass'],
    ['a switch that may happen', { '~/.kube/config': local }, `if [ -f a ]; then kubectx eu; fi; ${apply}`, 'block'],
    ['a server on this machine', { '~/.kube/config': kubeconfig('default', loopback) }, apply, 'pass'],
    [
      'a tunnel by its login',
      { '~/.kube/config': kubeconfig('eu', loopback, { exec: { command: 'aws' } }) },
      apply,
      'block',
    ],
    ['a tunnel by its name', { '~/.kube/config': kubeconfig('prod', loopback) }, apply, 'block'],
    [
      'a configured context',
      {
        '~/.kube/config': shared,
        '~/.worker-mode/config.yaml': 'guards: { kubectl: { localContexts: ["shared-*"] } }',
      },
      apply,
      'pass',
    ],
  ])('%s', async (_, files, command, expected) => {
    const place = scratch();
    place.write(files);
    const { verdict, findings } = await judgeToolCall({
      tool: 'Bash',
      input: { command },
      cwd: place.project,
      env: place.env,
    });
    expect(verdict).toBe(expected);
    expect(ours(findings.map(({ rule }) => rule))).toEqual(expected === 'block' ? ['kubectl.mutation'] : []);
  });
});
