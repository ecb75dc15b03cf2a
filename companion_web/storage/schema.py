"""The migrations of the two SQLite files. Each produces the next format, so a released one is never edited."""

GAMES = (
    """
    CREATE TABLE games (id TEXT UNIQUE, record TEXT, summary TEXT, saved DEFAULT CURRENT_TIMESTAMP);
    CREATE TABLE pictures (game TEXT, number INTEGER, jpeg BLOB, UNIQUE (game, number));
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE boards (id TEXT PRIMARY KEY, game TEXT, options TEXT, png BLOB);
    """,
    # A game's text is its `record` and then its `additions`. Pictures wait here only until they reach their own file.
    # Format 1 wrote no dates, so each record's header gets the day on which it was saved.
    """
    CREATE TABLE additions (game TEXT, lines TEXT);
    CREATE INDEX additions_by_game ON additions (game);
    CREATE TABLE extras (game TEXT, key TEXT, value TEXT, UNIQUE (game, key));
    UPDATE games SET record =
        substr(record, 1, instr(record, char(10, 10)))
        || 'date: ' || strftime('%Y-%m-%d %H:%M', saved, 'localtime')
        || substr(record, instr(record, char(10, 10)))
    WHERE instr(record, char(10, 10)) AND datetime(saved) NOT NULL;
    """,
)

MOVE_PICTURES = ("CREATE TABLE pictures (game TEXT, number INTEGER, jpeg BLOB, UNIQUE (game, number));",)
