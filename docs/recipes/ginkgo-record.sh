#!/usr/bin/env bash
# Runs a Ginkgo suite under the recorder, and explains it if it fails. The arguments and the exit code are Ginkgo's.
artifacts=${ARTIFACTS:-$PWD/_artifacts}

flaketrace record --output "$artifacts/recording" -- \
  ginkgo -v --output-dir "$artifacts" --junit-report junit.e2e_suite.1.xml "$@"
status=$?

if [ "$status" -ne 0 ]; then
  flaketrace explain "$artifacts"
  page=$(flaketrace explain "$artifacts" --format html) && echo "$page" >"$artifacts/flaketrace.html"
fi
exit "$status"
