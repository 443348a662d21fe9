# Copy to .github/workflows/, and set this repository variable:
#   SCHED_SOURCE   the git URL of kubectl-sched, as https://HOST/OWNER/kubectl-sched.git@COMMIT
name: Scheduling on kind

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      reset:
        description: Ignore the baseline, to accept an intended change
        type: boolean
        default: false

permissions:
  contents: read

concurrency: sched-kind

env:
  SCHED_ARGS: --suite acceptance --virtual-nodes

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 55
    steps:
      - uses: actions/checkout@v5 # for your kubectl-sched.yaml and scenarios, if any
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install
        env:
          SCHED_SOURCE: ${{ vars.SCHED_SOURCE }}
        run: pip install "git+${SCHED_SOURCE:?set this variable to the git URL of kubectl-sched}"

      - uses: helm/kind-action@v1
        id: cluster
        with: # for real workers in three zones, copy ci/kind.yaml and name it under "config:"
          wait: 5m
      - name: Wait for the cluster # kind waits only for the control plane, and goes on if that is late
        run: |
          kubectl wait nodes --all --for=condition=Ready --timeout=5m
          kubectl wait deployments --all --all-namespaces --for=condition=Available --timeout=5m

      - name: Restore the last good run
        if: ${{ !inputs.reset }}
        uses: actions/cache/restore@v5
        with:
          path: sched-baseline.json
          key: sched-kind-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sched-kind-
      - name: Verify
        timeout-minutes: 40
        run: |
          read -ra args <<<"$SCHED_ARGS"
          if [ -f sched-baseline.json ]; then
            args+=(--baseline sched-baseline.json)
          else
            echo "::notice::There is no baseline, so this run is compared with nothing."
          fi
          mkdir -p sched-reports
          exec kubectl-sched verify "${args[@]}" --junit sched-reports/junit.xml --json sched-reports/results.json \
            --html sched-reports/report.html --markdown sched-reports/summary.md
      - name: Renew the baseline
        run: cp sched-reports/results.json sched-baseline.json
      - uses: actions/cache/save@v5
        with:
          path: sched-baseline.json
          key: sched-kind-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Clean up
        if: always() && steps.cluster.outcome == 'success'
        run: kubectl-sched cleanup
      - name: Summarise
        if: always() && hashFiles('sched-reports/summary.md') != ''
        run: cat sched-reports/summary.md >>"$GITHUB_STEP_SUMMARY"
      - name: Publish JUnit and the other reports
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: sched-reports-${{ github.run_attempt }}
          path: sched-reports
