//! Opens an SQLite database and brings its schema up to date, copies one, or sets a damaged one aside.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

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
        let connection = read_only(path)?;
        ensure!(
            version(&connection, migrations)? == migrations.len(),
            "it was written by an older version of Idlewire; start this version's server once to upgrade it"
        );
        Ok(connection)
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes the database as it stands at one instant to a new file, however busy its writer is.
pub fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    read_only(from)?.execute("VACUUM INTO ?", [to.to_str().context("the path is not UTF-8")?])?;
    let verdict: String = read_only(to)?.query_row("PRAGMA quick_check", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is damaged: {verdict}");
    Ok(())
}

/// Whether the file is at fault, and not the disk, its permissions or its version.
pub fn is_damage(error: &anyhow::Error) -> bool {
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Renames a database that is closed, with its write-ahead log, so that a new one can take its place.
pub fn set_aside(path: &Path) -> anyhow::Result<PathBuf> {
    let aside = damaged_name(path, set_aside_from(path).count() + 1);
    for suffix in ["-wal", "-shm", ""] {
        let [from, to] = [path, &aside].map(|path| with_suffix(path, suffix));
        if from.exists() {
            fs::rename(&from, to).with_context(|| format!("cannot rename {}", from.display()))?;
        }
    }
    Ok(aside)
}

/// The databases that were set aside from `path`, and are still there.
pub fn set_aside_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    (1..).map(|number| damaged_name(path, number)).take_while(|name| name.exists())
}

fn damaged_name(path: &Path, number: usize) -> PathBuf {
    with_suffix(path, &format!(".damaged-{number}"))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn read_only(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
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
