-- Times are seconds since the Unix epoch. A `tally` holds counts by story key, packed as in tally.rs.

-- Every story that has ever had a count.
CREATE TABLE stories (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL
) STRICT;

-- The batches stored lately, so that a repeat is recognised. With a rowid, the table is in order of age and
-- grows at its end, and a batch dirties only one page of its own: in the index by view.
CREATE TABLE receipts (
    view TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    UNIQUE (view, seq)
) STRICT;

-- One row for each commit that has not yet been rolled up into `periods`.
CREATE TABLE journal (
    at INTEGER NOT NULL,
    batches INTEGER NOT NULL,
    tally BLOB NOT NULL
) STRICT;

-- The counts of each minute, hour and day (`span` is its length), and of all time (`span` is 0).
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

-- The latest report of each page view. `view` is erased when its receipts are.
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
CREATE INDEX vitals_by_cohort ON vitals (cohort, mode, at, inp_ms, long_tasks, index_ms);
CREATE INDEX vitals_still_named ON vitals (at) WHERE view IS NOT NULL;
