-- A store as version 1 of the schema left it. Never edit this: every later version must open it.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE stories (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL
) STRICT;
INSERT INTO stories VALUES(1,'a','Kept');
CREATE TABLE receipts (
    view TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (view, seq)
) STRICT;
INSERT INTO receipts VALUES('k3v9x0q2',0,1728043200);
CREATE TABLE journal (
    at INTEGER NOT NULL,
    batches INTEGER NOT NULL,
    tally BLOB NOT NULL
) STRICT;
INSERT INTO journal VALUES(1728043200,1,X'0101000000');
CREATE TABLE periods (
    span INTEGER NOT NULL,
    start INTEGER NOT NULL,
    batches INTEGER NOT NULL,
    impressions INTEGER NOT NULL,
    viewable INTEGER NOT NULL,
    prefetches INTEGER NOT NULL,
    reads INTEGER NOT NULL,
    tally BLOB NOT NULL,
    PRIMARY KEY (span, start)
) STRICT;
INSERT INTO periods VALUES(0,0,300,300,2,3,4,X'01ac02020304');
INSERT INTO periods VALUES(86400,1728000000,300,300,2,3,4,X'01ac02020304');
CREATE TABLE vitals (
    view TEXT UNIQUE,
    seq INTEGER,
    at INTEGER NOT NULL,
    mode TEXT NOT NULL,
    cohort TEXT NOT NULL,
    inp_ms INTEGER,
    long_tasks INTEGER,
    index_ms INTEGER
) STRICT;
INSERT INTO vitals VALUES('k3v9x0q2',0,1728043200,'naive','assigned',56,2,NULL);
CREATE INDEX vitals_by_cohort ON vitals (cohort, mode, at, inp_ms, long_tasks, index_ms);
CREATE INDEX vitals_still_named ON vitals (at) WHERE view IS NOT NULL;
COMMIT;
PRAGMA user_version=1;
