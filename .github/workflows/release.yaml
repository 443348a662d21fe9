name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: The tag must be the package's version
        run: |
          wanted=v$(python3 -c 'import kubectl_sched; print(kubectl_sched.__version__)')
          if [ "$GITHUB_REF_NAME" != "$wanted" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but kubectl_sched/__init__.py makes this $wanted."
            exit 1
          fi

  tests:
    needs: version
    uses: ./.github/workflows/tests.yaml

  wheel:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip wheel --no-deps --wheel-dir dist .
      - uses: actions/upload-artifact@v7
        with:
          name: release-wheel
          path: dist/*.whl
          if-no-files-found: error

  bundle:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install .
      - run: python -m ci.bundle --out dist
      - name: Run the bundle with no variables, and without the cache that the build filled
        run: |
          mkdir "$RUNNER_TEMP/bundle"
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP/bundle"
          env -i KUBECTL_SCHED_CACHE=/dev/null "$RUNNER_TEMP/bundle/kubectl-sched" verify --sandbox --suite gpu
      - uses: actions/upload-artifact@v7
        with:
          name: release-bundle-${{ matrix.runner }}
          path: dist/*.tar.gz
          if-no-files-found: error
          compression-level: 0

  image:
    needs: version
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build the CronJob's image, and save it for docker load
        shell: bash # for pipefail
        run: |
          version=${GITHUB_REF_NAME#v}
          docker build --build-arg "SCHED_SOURCE=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git@$GITHUB_SHA" \
            --tag "kubectl-sched:$version" ci/pipelines/cronjob
          docker run --rm "kubectl-sched:$version" --version
          docker save "kubectl-sched:$version" | gzip >"kubectl-sched-$version-image-linux-amd64.tgz"
      - uses: actions/upload-artifact@v7
        with:
          name: release-image
          path: kubectl-sched-*.tgz
          if-no-files-found: error
          compression-level: 0

  manifest:
    needs: bundle
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install .
      - uses: actions/download-artifact@v8
        with:
          pattern: release-bundle-*
          merge-multiple: true
          path: dist
      - name: Write one manifest for all the bundles
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          python -m ci.bundle --manifest-only --out dist \
            --homepage "$home" --url-base "$home/releases/download/$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: release-manifest
          path: dist/sched.yaml
          if-no-files-found: error

  # The only job that may write. It runs none of the project's code or dependencies.
  publish:
    needs: [tests, wheel, image, manifest]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          merge-multiple: true
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- kubectl* sched.yaml >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
