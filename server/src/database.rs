//! Opens an SQLite database and brings its schema up to date.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

/// How long a statement waits for another connection's lock.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// Opens or creates the database at `path`, in WAL mode, and applies the migrations that it lacks.
///
/// The schema's version is the number of migrations applied, so the list may only grow at its end.
/// `page_bytes` applies only to a new database.
pub fn open(path: &Path, migrations: &[&str], page_bytes: u32) -> anyhow::Result<Connection> {
    open_and_migrate(path, migrations, page_bytes).with_context(|| format!("cannot open {}", path.display()))
}

/// Opens a database only to read it, which is safe beside the process that writes it.
pub fn open_to_read(path: &Path, migrations: &[&str]) -> anyhow::Result<Connection> {
    let open = || {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        ensure!(
            version(&connection, migrations)? == migrations.len(),
            "it was written by an older version of Idlewire; start this version's server once to upgrade it"
        );
        Ok(connection)
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

fn open_and_migrate(path: &Path, migrations: &[&str], page_bytes: u32) -> anyhow::Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Checked first, so that a database which is refused is also left untouched.
    let applied = version(&connection, migrations)?;
    connection.pragma_update(None, "page_size", page_bytes)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    for (version, migration) in (1_u32..).zip(migrations).skip(applied) {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(migration).with_context(|| format!("migration {version} failed"))?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok(connection)
}

fn version(connection: &Connection, migrations: &[&str]) -> anyhow::Result<usize> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    ensure!(
        version <= migrations.len(),
        "it was written by a newer version of Idlewire (its schema is {version}, and this version knows {}); \
         upgrade Idlewire, or choose another folder with --data",
        migrations.len()
    );
    Ok(version)
}
