#!/usr/bin/env bash
# Runs a Prow job's command. If that fails, it explains the artifacts in the build log and in $ARTIFACTS/flaketrace.html.
# The exit code is always the command's own.
#   FLAKETRACE_PACKAGE            a tarball or git URL of flaketrace, unless the image has it
#   NODE_ARCHIVE, NODE_SHA256     the address and checksum of a Node.js .tar.gz, unless the image has Node.js 20.19 or later
# shellcheck disable=SC2317,SC2329 # The functions run in the shell that `timeout` starts.

has_node() {
  node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)' 2>/dev/null
}

explain() {
  tools=$(mktemp -d)
  trap 'rm -rf "$tools"' EXIT
  PATH=$tools/bin:$tools/node_modules/.bin:$PATH
  if ! has_node; then
    curl --fail --silent --show-error --location --output "$tools/node.tar.gz" "$NODE_ARCHIVE"
    echo "$NODE_SHA256  $tools/node.tar.gz" | sha256sum --check --quiet
    tar -xzf "$tools/node.tar.gz" -C "$tools" --strip-components 1
    hash -r
  fi
  command -v flaketrace >/dev/null || npm install --prefix "$tools" --no-audit --no-fund --loglevel error -- "$FLAKETRACE_PACKAGE"
  flaketrace explain "$ARTIFACTS"
  flaketrace explain "$ARTIFACTS" --format html >"$tools/flaketrace.html"
  mv "$tools/flaketrace.html" "$ARTIFACTS"
}

# Prow interrupts only this script when the job times out, so the signal is passed on to the command's process group.
set -m
"$@" &
suite=$!
trap 'kill -s INT -- "-$suite"' INT
trap 'kill -s TERM -- "-$suite"' TERM
wait "$suite"
status=$?
while kill -0 "$suite" 2>/dev/null; do
  wait "$suite"
  status=$?
done
trap - INT TERM
set +m

if [ "$status" -ne 0 ]; then
  export -f has_node explain
  timeout 300 bash -eu -c explain || echo 'flaketrace could not explain this run.' >&2
fi
exit "$status"
