# Build the Dockerfile and put its name under "image". Put a class from "kubectl get storageclasses" under
# "storageClassName". For metrics, set SCHED_PUSHGATEWAY. Then: kubectl apply -f role.yaml -f cronjob.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: kubectl-sched
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: nightly, namespace: kubectl-sched}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubectl-sched-nightly}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubectl-sched}
subjects:
  - {kind: ServiceAccount, name: nightly, namespace: kubectl-sched}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: results, namespace: kubectl-sched}
spec:
  storageClassName: replace-me # an EKS cluster made with 1.30 or later has no default class
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: kubectl-sched}
spec:
  schedule: "17 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 3300
      template:
        spec:
          serviceAccountName: nightly
          restartPolicy: Never
          terminationGracePeriodSeconds: 300 # time to clean up
          nodeSelector: {kubernetes.io/os: linux}
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: verify
              image: kubectl-sched:replace-me
              workingDir: /results
              env:
                - {name: SCHED_ARGS, value: --suite acceptance --jobs 4} # role.yaml must be for the same selection
                - {name: SCHED_RESET, value: "false"} # "true" ignores the baseline, to accept an intended change
                - {name: SCHED_PUSHGATEWAY, value: ""} # such as http://pushgateway.monitoring:9091
                - {name: SCHED_PUSH_GROUP, value: job/kubectl-sched} # add /cluster/NAME if clusters share a gateway
              command:
                - bash
                - -c
                - |
                  # shellcheck disable=SC2329 # the trap calls these functions
                  set -u
                  metrics=$(mktemp) || exit 3 # a new file, so an earlier night's cannot be pushed

                  # The image has no curl. PUT replaces the whole group, so a deleted pool's series go.
                  push() {
                    python - "${SCHED_PUSHGATEWAY%/}/metrics/$SCHED_PUSH_GROUP" "$metrics" "$1" <<'EOF'
                  import pathlib, sys, requests
                  url, path, status = sys.argv[1:]
                  body = pathlib.Path(path).read_bytes() + (
                      "# HELP kubectl_sched_job_exit_code The nightly job's exit code, even if no run began.\n"
                      f"# TYPE kubectl_sched_job_exit_code gauge\nkubectl_sched_job_exit_code {status}\n"
                  ).encode()
                  try:
                      reply = requests.put(url, body, timeout=30, allow_redirects=False)
                  except requests.RequestException as error:
                      sys.exit(f"error: the metrics were not pushed: {error}")
                  if reply.status_code not in (200, 202):
                      sys.exit(f"error: the metrics were not pushed: HTTP {reply.status_code}: {reply.text[:500]}")
                  print("The metrics were pushed.")
                  EOF
                  }
                  finish() {
                    status=$?
                    if [ -n "${SCHED_PUSHGATEWAY:-}" ]; then
                      push "$status" || [ "$status" != 0 ] || status=3
                    fi
                    rm -f "$metrics"
                    exit "$status"
                  }
                  trap finish EXIT
                  trap 'exit 143' TERM

                  read -ra args <<<"$SCHED_ARGS"
                  if [ -f sched-baseline.json ] && [ "${SCHED_RESET:-}" != true ]; then
                    args+=(--baseline sched-baseline.json)
                  else
                    echo "There is no baseline, so this run is compared with nothing."
                  fi
                  reports=sched-reports/$(date -u +%Y-%m-%dT%H%M%SZ)
                  mkdir -p "$reports" || exit 3
                  find sched-reports -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -r {} +
                  kubectl-sched cleanup # after a pod that was killed outright

                  kubectl-sched verify "${args[@]}" --junit "$reports/junit.xml" --json "$reports/results.json" \
                    --html "$reports/report.html" --metrics "$metrics" &
                  child=$!
                  trap 'kill -TERM "$child"; wait "$child"' TERM
                  wait "$child"
                  status=$?
                  if [ "$status" = 0 ]; then
                    cp "$reports/results.json" next.json && mv next.json sched-baseline.json || status=3
                  fi
                  kubectl-sched cleanup || [ "$status" != 0 ] || status=3
                  exit "$status"
              resources:
                requests: {cpu: 500m, memory: 1Gi}
                limits: {memory: 2Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: results, mountPath: /results}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - name: results
              persistentVolumeClaim: {claimName: results}
            - name: tmp
              emptyDir: {}
