name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call: # from release.yaml

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11" # the oldest that is supported; the bundles and the job below have a newer one
      - run: bash ci/test.sh

  kind:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # One for each of SUPPORTED_KUBERNETES. kind publishes a node image for only some patches.
        kubernetes: [v1.30.13, v1.31.14, v1.32.11, v1.33.12, v1.34.11, v1.35.8, v1.36.4, v1.37.0]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install .
      - uses: helm/kind-action@v1
        with:
          version: v0.33.0
          node_image: kindest/node:${{ matrix.kubernetes }}
          kubectl_version: ${{ matrix.kubernetes }}
          config: ci/kind.yaml
          wait: 5m
      - name: Wait for the workers, which kind does not
        run: kubectl wait nodes --all --for=condition=Ready --timeout=5m
      - name: Verify
        run: |
          mkdir reports
          kubectl sched verify --virtual-nodes --suite core --suite gpu --suite pools \
            --junit reports/junit.xml --html reports/report.html --markdown reports/summary.md
      - name: Summarise
        if: always() && hashFiles('reports/summary.md') != ''
        run: cat reports/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: reports-${{ matrix.kubernetes }}-${{ github.run_attempt }}
          path: reports
