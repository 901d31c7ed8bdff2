# .github/workflows/dashboard.yml. It needs GitHub Pages set to deploy from Actions, and two repository variables:
# FLAKETRACE_PACKAGE, a tarball or git URL of flaketrace, and FLAKETRACE_JOBS, job or workflow links with blanks between.
name: dashboard
on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:
concurrency: dashboard
permissions:
  actions: read
  contents: write
  id-token: write
  pages: write
jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # To rank suspect commits
      - name: Install flaketrace
        env:
          PACKAGE: ${{ vars.FLAKETRACE_PACKAGE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/tools" --no-audit --no-fund -- "$PACKAGE"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >>"$GITHUB_PATH"
      # The store lives on a branch, since a cache can be evicted.
      - name: Fetch the store
        run: |
          if git rev-parse --verify --quiet origin/flaketrace-history; then
            git worktree add -B flaketrace-history "$RUNNER_TEMP/history" origin/flaketrace-history
          else
            git worktree add --detach "$RUNNER_TEMP/history"
            git -C "$RUNNER_TEMP/history" switch --orphan flaketrace-history
          fi
      - name: Ingest new runs
        env:
          GH_TOKEN: ${{ github.token }}
          JOBS: ${{ vars.FLAKETRACE_JOBS }}
        run: |
          read -r -a jobs <<<"$JOBS"
          flaketrace ingest --store "$RUNNER_TEMP/history/store" "${jobs[@]}"
      - name: Save the store
        run: |
          cd "$RUNNER_TEMP/history"
          git add --all
          git diff --cached --quiet || git -c user.name=flaketrace -c user.email= commit --message 'Add runs'
          git push origin flaketrace-history
      - name: Build the dashboard
        run: flaketrace dashboard --store "$RUNNER_TEMP/history/store" --repo . --since 60d --output "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site
      - uses: actions/deploy-pages@v4
