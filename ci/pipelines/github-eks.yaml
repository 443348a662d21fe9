# Copy to .github/workflows/, and set these repository variables:
#   SCHED_SOURCE   the git URL of kubectl-sched, as https://HOST/OWNER/kubectl-sched.git@COMMIT
#   AWS_ROLE_ARN   a role that trusts this repository through OIDC and has an access entry on the cluster
#   AWS_REGION, EKS_CLUSTER
name: Scheduling on EKS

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
  id-token: write

concurrency: sched-eks

env:
  SCHED_ARGS: --suite acceptance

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

      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.AWS_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Connect
        id: cluster
        env:
          EKS_CLUSTER: ${{ vars.EKS_CLUSTER }}
        run: aws eks update-kubeconfig --name "$EKS_CLUSTER"

      - name: Restore the last good run
        if: ${{ !inputs.reset }}
        uses: actions/cache/restore@v5
        with:
          path: sched-baseline.json
          key: sched-eks-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sched-eks-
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
          key: sched-eks-${{ github.run_id }}-${{ github.run_attempt }}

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
