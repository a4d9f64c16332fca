//! Input and output files, with `-` for the standard streams.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use module::limits::INPUT_BYTES;
use module::{Diagnostic, ErrorKind};

pub const STANDARD_STREAM: &str = "-";

/// What messages call the file.
pub(crate) fn input_name(path: &Path) -> String {
    if path == Path::new(STANDARD_STREAM) { "<stdin>".into() } else { path.display().to_string() }
}

pub(crate) fn read_input(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let _span = tracing::info_span!("read").entered();
    let unreadable =
        |cause| Diagnostic::invalid(format!("cannot read the input: {cause}")).with_help("check the path");
    let (source, size): (Box<dyn Read>, _) = if path == Path::new(STANDARD_STREAM) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len());
        (Box::new(file), size)
    };
    INPUT_BYTES.check(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(INPUT_BYTES.most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    INPUT_BYTES.check(bytes.len() as u64)?;
    Ok(bytes)
}

/// Writes `text` to standard output.
pub(crate) fn print(text: &str) -> Result<(), Diagnostic> {
    write_output(Path::new(STANDARD_STREAM), text.as_bytes())
}

/// Writes all of `bytes` or, to a regular file, nothing: an older file stays until the new one is whole.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let _span = tracing::info_span!("write").entered();
    let is_standard = path == Path::new(STANDARD_STREAM) || path == Path::new("/dev/stdout");
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|start| path.starts_with(start));
    let written = if is_standard && crate::closed_output::was_closed() {
        Err(io::Error::from_raw_os_error(libc::EBADF))
    } else if is_standard {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if is_descriptor || path.metadata().is_ok_and(|existing| !existing.is_file()) {
        // Renaming would replace a device or a pipe, and hide the file from whoever holds it open.
        fs::write(path, bytes)
    } else {
        replace(&followed(path), bytes)
    };
    written.map_err(|cause| {
        // The temporary file's name, which `tempfile` adds, would only confuse.
        let cause = cause.raw_os_error().map_or_else(|| cause.kind().to_string(), |_| cause.to_string());
        let name = if is_standard { "to standard output".into() } else { path.display().to_string() };
        Diagnostic::error(ErrorKind::InvalidOption, format!("cannot write {name}: {cause}"))
    })
}

/// Where symbolic links lead, even if nothing is there yet.
fn followed(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming asks only the folder's leave, so the file is asked here.
    let older_mode = match OpenOptions::new().write(true).open(path) {
        Ok(older) => Some(older.metadata()?.permissions()),
        // The folder is asked too, for the system's own words about one that is missing.
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => folder_of(path).metadata().map(|_| None)?,
        Err(cause) => return Err(cause),
    };
    let fill = |file: &mut File| {
        // Some file systems have no modes.
        drop(older_mode.clone().map(|mode| file.set_permissions(mode)));
        file.write_all(bytes)
    };
    let whole = match written_without_name(folder_of(path), fill)? {
        Some(whole) => whole,
        None => {
            let mut named = tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o666))
                .tempfile_in(folder_of(path))?;
            fill(named.as_file_mut())?;
            named.into_temp_path()
        }
    };
    whole.persist(path).map_err(|failure| failure.error)
}

/// A file that gets a name only once it is whole, so that a kill leaves nothing behind. `None` where the system
/// has no such files.
#[cfg(target_os = "linux")]
fn written_without_name(
    folder: &Path,
    fill: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<Option<tempfile::TempPath>> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat, open};

    let Ok(descriptor) = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, 0o666.into())
    else {
        return Ok(None);
    };
    let mut file = File::from(descriptor);
    fill(&mut file)?;
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(tempfile::Builder::new().make_in(folder, link).ok().map(tempfile::NamedTempFile::into_temp_path))
}

#[cfg(not(target_os = "linux"))]
fn written_without_name(
    _: &Path,
    _: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<Option<tempfile::TempPath>> {
    Ok(None)
}
