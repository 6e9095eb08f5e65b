-- A dump of the figures that the 0.1.0 binary wrote. figures.json is its /api/stats. Never edit them.
PRAGMA page_size=1024;
BEGIN TRANSACTION;
CREATE TABLE journal (
    at INTEGER NOT NULL,
    batches INTEGER NOT NULL,
    tally BLOB NOT NULL
) STRICT;
INSERT INTO "journal" VALUES(1799091094,1,X'0101000000');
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
INSERT INTO "periods" VALUES(60,1799091000,3,6,3,1,3,X'010302000301020101000101000000');
INSERT INTO "periods" VALUES(86400,1799020800,3,6,3,1,3,X'010302000301020101000101000000');
INSERT INTO "periods" VALUES(3600,1799089200,3,6,3,1,3,X'010302000301020101000101000000');
INSERT INTO "periods" VALUES(0,0,3,6,3,1,3,X'010302000301020101000101000000');
CREATE TABLE receipts (
    view TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (view, seq)
) STRICT;
INSERT INTO "receipts" VALUES('view-0000',0,1799091030);
INSERT INTO "receipts" VALUES('view-0000',1,1799091030);
INSERT INTO "receipts" VALUES('view-0000',2,1799091030);
INSERT INTO "receipts" VALUES('view-0000',3,1799091094);
CREATE TABLE stories (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL
) STRICT;
INSERT INTO "stories" VALUES(1,'tcoqmtyy5hzn','After forty years of silence, the first ship crosses the Strait of Ismé');
INSERT INTO "stories" VALUES(2,'7cuun35apcsl','Housing bill survives by one vote after member for Selstead switches sides');
INSERT INTO "stories" VALUES(3,'wikmlnnrolgo','Gannetwold agrees to buy Quoinmarsh in a 36m crowns bet on freight');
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
INSERT INTO "vitals" VALUES('view-0000',2,1799091030,'naive','assigned',56,NULL,NULL);
CREATE INDEX vitals_by_cohort ON vitals (cohort, mode, at, inp_ms, long_tasks, index_ms);
CREATE INDEX vitals_still_named ON vitals (at) WHERE view IS NOT NULL;
COMMIT;
PRAGMA user_version=1;
