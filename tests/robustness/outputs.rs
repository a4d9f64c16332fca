//! An output is whole or absent, and an older one stays until then.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use testkit::{run, succeed, tempdir};

use crate::{CLC, LLC, TRANSLATE, assert_fails, chain, run_after};

/// Each tool, with an input whose output is larger than a pipe holds.
fn tools() -> [(&'static str, Vec<u8>); 3] {
    let stores = chain(6000, |this, _| format!("store volatile i32 {this}, ptr addrspace(1) %p"));
    let ir = format!("define spir_kernel void @k(ptr addrspace(1) %p) {{\n{stores}ret void }}").into_bytes();
    [(CLC, succeed(TRANSLATE, &["-"], &ir)), (LLC, ir.clone()), (TRANSLATE, ir)]
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_nothing() {
    for (tool, input) in tools() {
        let folder = tempdir().unwrap();
        let [older, fresh] = ["older", "fresh"].map(|name| folder.path().join(name).display().to_string());
        fs::write(&older, "kept").unwrap();
        for output in [&older, &fresh] {
            // Past the limit on a file's size, a write fails if the signal is ignored, and kills otherwise.
            let full = run_after("trap '' XFSZ && ulimit -f 8", &[tool, "-o", output], &input);
            assert_fails(&full, "File too large");
            assert_eq!(run_after("ulimit -c 0 -f 8", &[tool, "-o", output], &input).status, None);
        }
        assert_eq!(fs::read_to_string(&older).unwrap(), "kept");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_fails(&run(tool, &["-o", "/dev/full"], &input), "No space left");
    }
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    for (tool, input) in tools() {
        let folder = tempdir().unwrap();
        let path = folder.path().join("input");
        fs::write(&path, input).unwrap();
        let mut command = Command::new(tool);
        let mut child =
            command.arg(&path).arg("-o=-").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let finished = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&finished.stderr);
        assert!(finished.status.code() == Some(1) && said.contains("standard output: Broken pipe"), "{said}");
        assert_eq!(run_after("exec 2>/dev/full", &[tool, "-bogus"], b"").status, Some(1));
    }
}

#[test]
fn an_unwritable_path_is_named() {
    for (tool, input) in tools() {
        let folder = tempdir().unwrap();
        let at = |name| folder.path().join(name).display().to_string();
        fs::write(at("file"), "kept").unwrap();
        symlink(at("loop"), at("loop")).unwrap();
        for path in [at(""), at("absent/out"), at("file/out"), at("loop")] {
            assert_fails(&run(tool, &["-o", &path], &input), &format!("cannot write {path}: "));
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[test]
fn devices_pipes_and_links_are_written_through() {
    for (tool, input) in tools() {
        let (expected, folder) = (succeed(tool, &["-"], &input), tempdir().unwrap());
        let at = |name| folder.path().join(name).display().to_string();
        assert_eq!(succeed(tool, &["-o", "/dev/null"], &input), b"");
        assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
        for standard in ["/dev/stdout", "/dev/fd/1"] {
            assert_eq!(succeed(tool, &["-o", standard], &input), expected);
        }
        symlink("target", at("link")).unwrap();
        for mode in [0o600, 0o664] {
            succeed(tool, &["-o", &at("link")], &input);
            fs::set_permissions(at("target"), Permissions::from_mode(mode)).unwrap();
            succeed(tool, &["-o", &at("link")], &input);
            assert_eq!(fs::metadata(at("target")).unwrap().permissions().mode() & 0o777, mode);
        }
        assert!(fs::symlink_metadata(at("link")).unwrap().is_symlink());
        assert_eq!(fs::read(at("target")).unwrap(), expected);
    }
}
