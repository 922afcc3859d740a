#!/usr/bin/env bash
# Builds the web app's libraries in pagetrail/web/static/vendor anew. Only this needs Node: the results are committed.
set -euo pipefail
target=$(cd "$(dirname "$0")/../pagetrail/web/static/vendor" && pwd)
libraries=(preact@11.3.0 htm@3.1.1 @lezer/markdown@1.8.3 @lezer/common@1.5.7 @lezer/highlight@1.2.5)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --no-audit --ignore-scripts --prefix . esbuild@0.25 "${libraries[@]}"

bundle() {
    node_modules/.bin/esbuild --bundle --minify --format=esm --log-level=warning --outfile="$target/$1" \
        --banner:js="// Built by scripts/vendor.sh. See LICENSES.txt."
}
bundle preact.js <<'JS'
export { createContext, h, render } from "preact";
export * from "preact/hooks";
export { default as htm } from "htm";
JS
bundle markdown.js <<<'export { parser, Strikethrough, Table } from "@lezer/markdown";'

for library in "${libraries[@]}"; do
    printf '==== %s ====\n\n%s\n\n' "$library" "$(cat "node_modules/${library%@*}/LICENSE")"
done >"$target/LICENSES.txt"
