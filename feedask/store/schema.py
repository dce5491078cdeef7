"""The tables, as ordered migrations. A released migration never changes. Times are Unix seconds."""

from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database, Migrations

from feedask.store.reindexing import rebuild_keywords

articles = Migrations("articles")
history = Migrations("history")


def migrate(path: Path, name: str, application_id: int) -> None:
    """A new file is made aside and then moved into place, so that no reader meets it half made."""
    with FileLock(f"{path}.migration.lock"):
        target = path if path.exists() else path.with_suffix(".new")
        target.touch()
        target.chmod(0o600)  # SQLite gives its journals the same mode.
        with closing(Database(target, execute_plugins=False)) as database:
            # Passages are over 1 KB, and would leave small pages part empty.
            database.execute("PRAGMA page_size = 16384")
            database.execute(f"PRAGMA application_id = {application_id}")
            {"articles": articles, "history": history}[name].apply(database)
            database.enable_wal()
        target.replace(path)


def _run(database: Database, script: str) -> None:
    for statement in script.split(";"):
        database.execute(statement)


@articles()
def m001_articles(database: Database) -> None:
    _run(
        database,
        """
        CREATE TABLE sources (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL,  -- a hash of the address, which may hold a secret
            name TEXT NOT NULL,
            title TEXT,
            host TEXT NOT NULL,
            tags TEXT NOT NULL,
            listed INTEGER NOT NULL,  -- whether sources.yaml still names it
            language TEXT,
            etag TEXT, last_modified TEXT, body_hash TEXT, moved_to TEXT,
            last_success INTEGER, last_new INTEGER, last_error TEXT, retry_at INTEGER,
            failures INTEGER NOT NULL DEFAULT 0,
            gone INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE hosts (host TEXT PRIMARY KEY, retry_at INTEGER NOT NULL);
        CREATE TABLE fetch_log (
            id INTEGER PRIMARY KEY,
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            at INTEGER NOT NULL, status TEXT NOT NULL, entries INTEGER NOT NULL, new INTEGER NOT NULL, detail TEXT
        );
        CREATE INDEX fetch_log_by_source ON fetch_log (source_id);
        CREATE TABLE articles (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            source_id INTEGER NOT NULL REFERENCES sources,  -- whose version of the text is kept
            story_id INTEGER,  -- the first of a group of near-identical copies, or NULL for itself
            published_at INTEGER,
            fetched_at INTEGER NOT NULL,
            teaser INTEGER NOT NULL,
            from_page INTEGER NOT NULL DEFAULT 0,
            page_tries INTEGER NOT NULL DEFAULT 0,
            page_retry_at INTEGER NOT NULL DEFAULT 0,
            url TEXT NOT NULL, title TEXT NOT NULL, author TEXT NOT NULL, summary TEXT NOT NULL,
            sketch BLOB NOT NULL
        );
        CREATE INDEX articles_by_date ON articles (published_at, fetched_at);
        CREATE INDEX articles_by_source ON articles (source_id, teaser, from_page);
        CREATE TABLE entries (  -- each time a source carried an article, with 64-bit hashes of what identifies it
            id INTEGER PRIMARY KEY,
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            article_id INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
            guid INTEGER, link INTEGER, content INTEGER NOT NULL
        );
        CREATE INDEX entries_by_article ON entries (article_id, source_id);
        CREATE INDEX entries_by_guid ON entries (source_id, guid);
        CREATE INDEX entries_by_link ON entries (link);
        CREATE INDEX entries_by_content ON entries (content);
        CREATE TABLE sketch_bands (band INTEGER PRIMARY KEY, article_id INTEGER NOT NULL);
        CREATE TABLE passages (  -- in order of id, these are the article's text, which is stored nowhere else
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            article_id INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
            heading TEXT NOT NULL, text TEXT NOT NULL
        );
        CREATE INDEX passages_by_article ON passages (article_id);
        CREATE INDEX passage_owners ON passages (id, article_id);
        CREATE VIRTUAL TABLE keywords USING fts5 (context, body, content='', tokenize="ascii tokenchars '.+#'");
        CREATE VIRTUAL TABLE vocabulary USING fts5vocab (keywords, row);
        INSERT INTO keywords (keywords, rank) VALUES ('hashsize', 16000000);
        INSERT INTO keywords (keywords, rank) VALUES ('automerge', 8);
        CREATE TABLE vectors (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
            model TEXT NOT NULL,
            data BLOB NOT NULL  -- int8, one row of numbers for each window of the passage
        );
        CREATE UNIQUE INDEX vectors_by_passage ON vectors (passage_id, model);
        PRAGMA user_version = 1
        """,
    )


@articles()
def m002_archive(database: Database) -> None:
    _run(
        database,
        """
        ALTER TABLE articles RENAME COLUMN author TO authors;  -- one on each line
        ALTER TABLE articles ADD COLUMN categories TEXT NOT NULL DEFAULT '';
        ALTER TABLE articles ADD COLUMN claimed_at INTEGER;  -- a date that was in the future when it was read
        ALTER TABLE articles ADD COLUMN is_backfilled INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX articles_by_authors ON articles (authors);
        CREATE INDEX articles_by_claim ON articles (claimed_at) WHERE claimed_at IS NOT NULL;
        ALTER TABLE entries ADD COLUMN is_credited INTEGER NOT NULL DEFAULT 1;
        ALTER TABLE entries ADD COLUMN is_unmended INTEGER NOT NULL DEFAULT 1;
        UPDATE entries SET is_credited = 0 WHERE EXISTS (
            SELECT 1 FROM articles a JOIN entries own ON own.article_id = a.id AND own.source_id = a.source_id
            WHERE a.id = entries.article_id AND a.source_id != entries.source_id
            AND (a.from_page OR own.content != entries.content)
        );
        CREATE TABLE versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            article_id INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            kept_at INTEGER NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL
        );
        CREATE INDEX versions_by_article ON versions (article_id, source_id);
        CREATE TABLE vector_signs (  -- the sign of each number of a run of vectors, for a quick first pass
            last_vector_id INTEGER PRIMARY KEY, passage_ids BLOB NOT NULL, signs BLOB NOT NULL
        );
        ALTER TABLE sources ADD COLUMN backfill_next TEXT;
        UPDATE sources SET etag = NULL, last_modified = NULL,  -- so that the next poll reads every feed afresh
            body_hash = substr(body_hash, 1, instr(body_hash, ' '));
        INSERT INTO keywords (keywords) VALUES ('delete-all');
        PRAGMA user_version = 2
        """,
    )
    rebuild_keywords(database.conn)


@history()
def m001_history(database: Database) -> None:
    _run(
        database,
        """
        CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation_id INTEGER,  -- the id of the conversation's first run
            asked_at TEXT NOT NULL, question TEXT NOT NULL,
            useful INTEGER, reason TEXT, comment TEXT,
            answer TEXT NOT NULL, trace TEXT NOT NULL
        );
        CREATE INDEX runs_by_conversation ON runs (conversation_id);
        CREATE TABLE corrections (
            id INTEGER PRIMARY KEY AUTOINCREMENT, made_at TEXT NOT NULL, question TEXT NOT NULL, text TEXT NOT NULL
        );
        CREATE TABLE digests (tag TEXT PRIMARY KEY, last_article_id INTEGER NOT NULL, made_at INTEGER NOT NULL);
        PRAGMA user_version = 1
        """,
    )


@history()
def m002_watches(database: Database) -> None:
    _run(
        database,
        """
        ALTER TABLE digests ADD COLUMN last_fetched_at INTEGER;  -- of that article, to tell a rebuilt store
        CREATE TABLE watches (id INTEGER PRIMARY KEY AUTOINCREMENT, made_at INTEGER NOT NULL, question TEXT NOT NULL);
        CREATE TABLE watch_reports (  -- what a digest has told, and need not tell again
            watch_id INTEGER NOT NULL REFERENCES watches ON DELETE CASCADE, quote TEXT NOT NULL
        );
        PRAGMA user_version = 2
        """,
    )
