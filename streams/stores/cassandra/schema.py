"""The keyspace's tables. Entry N leads from format version N to N + 1; a released entry never changes.

Workers may start together and may be killed half way, so every statement must be safe to repeat.
"""

VERSIONS = "CREATE TABLE IF NOT EXISTS versions (version int PRIMARY KEY)"

_ENTRIES = "(name text, part text, bucket int, key text, value blob, PRIMARY KEY ((name, part, bucket), key))"

MIGRATIONS = [
    [
        f"CREATE TABLE IF NOT EXISTS plain_entries {_ENTRIES}",
        f"""CREATE TABLE IF NOT EXISTS guarded_entries {_ENTRIES}
            WITH compaction = {{'class': 'LeveledCompactionStrategy'}}""",
        # A read fails at 100,000 tombstones, so those of work lists last only as long as hints do, not for ten days.
        f"""CREATE TABLE IF NOT EXISTS passing_entries {_ENTRIES}
            WITH gc_grace_seconds = 10800 AND compaction = {{'class': 'LeveledCompactionStrategy'}}""",
        """CREATE TABLE IF NOT EXISTS quads (
            heading blob, shard int, run_id text, chunk int, digest bigint, doc_id text, triples blob,
            PRIMARY KEY ((heading, shard), run_id, chunk, digest))""",
        """CREATE TABLE IF NOT EXISTS quad_filings (
            run text, chunk int, digest bigint, shard int, headings blob, facts blob,
            PRIMARY KEY (run, chunk, digest, shard))""",
        "CREATE TABLE IF NOT EXISTS quad_places (scope text PRIMARY KEY, taken counter)",
    ],
    # The tables stay. Runs now share parts, which a release that reads only format 1 would lose or sweep.
    [],
]
