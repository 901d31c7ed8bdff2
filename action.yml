name: flaketrace
description: Says why each failed Kubernetes end-to-end test failed, in the job summary and as annotations. It never changes the job's result.
branding:
  icon: crosshair
  color: red

inputs:
  path:
    description: The run's artifacts, as a folder, an archive or a file.
    default: _artifacts
  package:
    description: A tarball or git URL of flaketrace for npm to install. By default the one on PATH is used, or else this action's own source is built.
    default: ""
  config:
    description: A flaketrace.yaml with known issues. By default the one in the working folder.
    default: ""
  upload-page:
    description: Whether to upload the run page as an artifact when a test failed or flaked.
    default: "true"
  timeout-seconds:
    description: How long installing and explaining may take together.
    default: "300"

outputs:
  page:
    description: The path of the run page. Empty unless a test failed or flaked.
    value: ${{ steps.explain.outputs.page }}

runs:
  using: composite
  steps:
    - id: explain
      name: Explain the run
      continue-on-error: true
      shell: bash
      env:
        RUN: ${{ inputs.path }}
        PACKAGE: ${{ inputs.package }}
        CONFIG: ${{ inputs.config }}
        SECONDS_ALLOWED: ${{ inputs.timeout-seconds }}
      run: |
        explain() {
          work=$(mktemp -d "$RUNNER_TEMP/flaketrace-XXXXXX")
          if [ -n "$PACKAGE" ]; then
            npm install --prefix "$work" --no-audit --no-fund --loglevel error -- "$PACKAGE"
            flaketrace=("$work/node_modules/.bin/flaketrace")
          elif command -v flaketrace >/dev/null; then
            flaketrace=(flaketrace)
          else
            cp -R "$GITHUB_ACTION_PATH/." "$work/source"
            (cd "$work/source" && npm ci --include dev --ignore-scripts --no-audit --no-fund --loglevel error && npm run --silent build)
            flaketrace=(node "$work/source/dist/flaketrace.js")
          fi
          flaketrace+=(explain ${CONFIG:+--config "$CONFIG"})
          "${flaketrace[@]}" --format github -- "$RUN" | tee "$work/annotations"
          if [ -s "$work/annotations" ]; then
            "${flaketrace[@]}" --format html -- "$RUN" >"$work/flaketrace.html"
            printf 'page=%s\nname=%s\n' "$work/flaketrace.html" "${work##*/}" >>"$GITHUB_OUTPUT"
          fi
        }
        export -f explain
        # A hang would use up the job's own time limit. macOS has no `timeout`.
        limited=(env)
        if command -v timeout >/dev/null; then limited=(timeout --kill-after 5 "$SECONDS_ALLOWED"); fi
        "${limited[@]}" bash -eo pipefail -c explain </dev/null ||
          echo "::warning title=flaketrace::It could not explain this run (exit code $?). The job's result is unchanged."

    - id: upload
      name: Upload the run page
      if: steps.explain.outputs.page != '' && inputs.upload-page == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.explain.outputs.name }}
        path: ${{ steps.explain.outputs.page }}

    - name: Link to the run page
      if: steps.upload.outputs.artifact-url != ''
      continue-on-error: true
      shell: bash
      env:
        URL: ${{ steps.upload.outputs.artifact-url }}
      run: echo "[Download the run page]($URL) for the timeline, and each citation in its context." >>"$GITHUB_STEP_SUMMARY" || true
