# Copy into .gitlab-ci.yml, add a pipeline schedule, and set these CI/CD variables:
#   SCHED_SOURCE   the git URL of kubectl-sched, as https://HOST/OWNER/kubectl-sched.git@COMMIT
#   KUBECONFIG     of type File, and protected
#   AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY   for EKS, unless the runner has a role
# To accept an intended change, run a pipeline with SCHED_RESET=true.
scheduling:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: sched
  timeout: 55m
  variables:
    SCHED_ARGS: --suite acceptance
    RUNNER_SCRIPT_TIMEOUT: 45m # leaves time for after_script and the artifacts
  cache: # with several runners, it must be a shared one
    key: sched-baseline
    paths: [sched-baseline.json]
    when: on_success
  before_script:
    - pip install "git+${SCHED_SOURCE:?set this variable to the git URL of kubectl-sched}"
    - | # An EKS kubeconfig gets its token from aws, which this image lacks. Install any other credential plugin here too.
      if grep -qw aws "${KUBECONFIG:?set this variable to a kubeconfig, with the type File}"; then
        apt-get update
        apt-get install --yes --no-install-recommends awscli
      fi
  script:
    - |
      read -ra args <<<"$SCHED_ARGS"
      if [ -f sched-baseline.json ] && [ "${SCHED_RESET:-}" != true ]; then
        args+=(--baseline sched-baseline.json)
      else
        echo "There is no baseline, so this run is compared with nothing."
      fi
      mkdir -p sched-reports
      kubectl-sched verify "${args[@]}" --junit sched-reports/junit.xml --json sched-reports/results.json \
        --html sched-reports/report.html --markdown sched-reports/summary.md
    - cp sched-reports/results.json sched-baseline.json
  after_script:
    - kubectl-sched cleanup
  artifacts:
    when: always
    paths: [sched-reports]
    reports:
      junit: sched-reports/junit.xml
