#!/bin/sh
# What `make demo` shows. It needs `pagetrail` on the PATH, and PAGETRAIL_HOME for its data and the marked page.
set -eu
here=$(dirname "$0")

step() {
    printf '\n== %s\n' "$1"
    shift
    pagetrail "$@"
}

step "The version of 2022" ingest "$here/cycles_2022.pdf" --id cycles-2022 --work cycles --effective 2022-01-01
step "The version of 2025" ingest "$here/cycles_2025.pdf" --id cycles-2025 --work cycles --effective 2025-01-01
step "A pinpoint, marked on its page" cite "Article 2(1)(b)" --png "$PAGETRAIL_HOME/marked.png"
step "What changed" diff cycles-2022 cycles-2025
step "The register of duties in force" duties
printf '\nTo see it all in a browser: PAGETRAIL_HOME=%s %s serve\n' "$PAGETRAIL_HOME" "$(command -v pagetrail)"
