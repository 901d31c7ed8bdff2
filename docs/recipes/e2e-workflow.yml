# .github/workflows/e2e.yml. Replace OWNER and REF with where your copy of flaketrace is.
name: e2e
on: [push, pull_request]
permissions:
  contents: read
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: make test-e2e
      - if: ${{ !cancelled() }}
        uses: OWNER/flaketrace@REF
        with:
          path: _artifacts
