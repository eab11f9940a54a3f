CREATE TABLE IF NOT EXISTS records (
    format INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    seq INTEGER PRIMARY KEY,
    prev TEXT NOT NULL,
    time TEXT NOT NULL,
    type TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE,
    commitment TEXT NOT NULL,
    hash TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS records_by_type ON records (type, id);

CREATE TABLE IF NOT EXISTS payloads (
    id TEXT PRIMARY KEY,
    caller TEXT NOT NULL,
    erased_by TEXT NOT NULL,
    body BLOB NOT NULL
);

-- Not an index of the payloads, so that it can be written afresh without reading them.
CREATE TABLE IF NOT EXISTS by_caller (caller TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (caller, id)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS markers (marker TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS items (
    space TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    revision INTEGER NOT NULL,
    expires REAL,
    record TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (space, key)
);
CREATE INDEX IF NOT EXISTS items_by_expiry ON items (expires) WHERE expires IS NOT NULL;

CREATE TRIGGER IF NOT EXISTS records_refuse_update BEFORE UPDATE ON records
BEGIN SELECT RAISE(ABORT, 'the audit chain is append-only'); END;

CREATE TRIGGER IF NOT EXISTS records_refuse_delete BEFORE DELETE ON records
BEGIN SELECT RAISE(ABORT, 'the audit chain is append-only'); END;

-- INSERT OR REPLACE deletes a row without running the delete trigger.
CREATE TRIGGER IF NOT EXISTS records_refuse_replace BEFORE INSERT ON records
WHEN EXISTS (SELECT 1 FROM records WHERE seq = NEW.seq OR id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'the audit chain is append-only'); END;

CREATE TRIGGER IF NOT EXISTS payloads_refuse_update BEFORE UPDATE ON payloads
WHEN NEW.erased_by = '' OR length(NEW.body) > 0 OR NEW.id <> OLD.id
BEGIN SELECT RAISE(ABORT, 'a payload can only be erased'); END;

CREATE TRIGGER IF NOT EXISTS payloads_refuse_delete BEFORE DELETE ON payloads
BEGIN SELECT RAISE(ABORT, 'a payload can only be erased'); END;
