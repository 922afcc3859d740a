"""The embedded store's tables. Entry N leads from format version N to N + 1; a released entry never changes."""

MIGRATIONS = [
    [
        """CREATE TABLE entries (
            name TEXT NOT NULL, partition TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL,
            UNIQUE (name, partition, key))""",
        """CREATE TABLE quads (
            scope TEXT NOT NULL, run_id TEXT NOT NULL, doc_id TEXT NOT NULL, chunk_index INTEGER NOT NULL,
            s BLOB NOT NULL, p BLOB NOT NULL, o BLOB NOT NULL, g TEXT NOT NULL,
            is_fact INTEGER NOT NULL, triple BLOB NOT NULL,
            UNIQUE (run_id, chunk_index, s, p, o, g))""",
        "CREATE INDEX quads_by_subject ON quads (s, scope, o)",
        "CREATE INDEX quads_by_object ON quads (o, scope, p)",
        """CREATE TABLE points (
            number INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL, run_id TEXT NOT NULL, id TEXT NOT NULL,
            doc_id TEXT NOT NULL, tag TEXT, vector BLOB NOT NULL, terms BLOB NOT NULL, payload TEXT NOT NULL,
            UNIQUE (run_id, space, id))""",
        "CREATE INDEX points_by_space ON points (space)",
        "CREATE TABLE spaces (space TEXT PRIMARY KEY, purges INTEGER NOT NULL)",
    ],
    # From here on runs share parts, which a release that reads only format 1 would lose or sweep.
    [
        """CREATE TABLE IF NOT EXISTS segments (
            space TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, file TEXT NOT NULL,
            layout TEXT NOT NULL, UNIQUE (space, first))""",
    ],
]
