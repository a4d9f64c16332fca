//! Input and output files, with `-` for the standard streams.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use module::{Diagnostic, ErrorKind};

pub const STANDARD_STREAM: &str = "-";

/// What messages call the file.
pub fn input_name(path: &Path) -> String {
    if path == Path::new(STANDARD_STREAM) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn read_input(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = match path == Path::new(STANDARD_STREAM) {
        true => io::stdin().read_to_end(&mut bytes),
        false => File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    match read {
        Ok(_) => Ok(bytes),
        Err(cause) => {
            Err(Diagnostic::invalid(format!("cannot read the input: {cause}")).with_help("check the path"))
        }
    }
}

/// Writes all of `bytes` or, to a regular file, nothing: an older file stays until the new one is whole.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = if path == Path::new(STANDARD_STREAM) || path == Path::new("/dev/stdout") {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        // Renaming onto a device or a pipe would replace it.
        fs::write(path, bytes)
    } else {
        replace(&path.canonicalize().unwrap_or_else(|_| path.into()), bytes)
    };
    written.map_err(|cause| {
        let cause = cause.raw_os_error().map_or_else(|| cause.kind().to_string(), |_| cause.to_string());
        Diagnostic::error(ErrorKind::InvalidOption, format!("cannot write {}: {cause}", path.display()))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut temporary =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
