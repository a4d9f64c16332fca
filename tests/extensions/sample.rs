//! Runs the modules in `samples`. Each is named after its extension, and its first comments say what to expect:
//!
//! | Comment | Says |
//! |---|---|
//! | `ALSO: +SPV_x` | other extensions that it needs |
//! | `FLAGS: --x` | flags of `spirv-translate`, for both directions |
//! | `WRITES: text` | what its assembly holds, also after it is lifted and compiled again |
//! | `READS: text` | what the lifted IR holds |
//! | `WITHOUT: dropped`, `lowered` or `refused` | what happens while the extension is off |
//! | `UNVALIDATED: why` | why spirv-val cannot accept it |
//!
//! An extension that is only read has assembly instead of IR.

use std::fs;
use std::path::Path;

use testkit::Finished;

pub struct Sample {
    pub name: String,
    pub is_written: bool,
    text: String,
}

pub fn all() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/extensions/samples");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: &Path| Sample {
        name: path.file_stem().unwrap().to_string_lossy().into(),
        is_written: path.extension().unwrap() == "ll",
        text: write_out(&fs::read_to_string(path).unwrap()),
    };
    paths.iter().map(|path| read(path)).collect()
}

/// Turns `REPEATED(3, i8 1)` into `[i8 1, i8 1, i8 1]`.
fn write_out(text: &str) -> String {
    let Some((before, rest)) = text.split_once("REPEATED(") else { return text.into() };
    let ((count, member), after) =
        rest.split_once(')').map(|(inner, after)| (inner.split_once(", ").unwrap(), after)).unwrap();
    format!("{before}[{}]{after}", vec![member; count.parse().unwrap()].join(", "))
}

impl Sample {
    pub fn says(&self, key: &str) -> Vec<&str> {
        self.text
            .lines()
            .filter_map(|line| line.strip_prefix("; ")?.strip_prefix(key)?.strip_prefix(": "))
            .collect()
    }

    fn translate(&self, flags: &[&str], input: &[u8]) -> Finished {
        let own = self.says("FLAGS").into_iter().flat_map(str::split_whitespace);
        let flags: Vec<_> = own.chain(flags.iter().copied()).chain(["-o", "-"]).collect();
        testkit::run(env!("CARGO_BIN_EXE_spirv-translate"), &flags, input)
    }

    fn output(&self, flags: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
        let finished = self.translate(flags, input);
        if finished.status == Some(0) {
            Ok(finished.stdout)
        } else {
            Err(format!("{flags:?}: {}", finished.stderr))
        }
    }

    fn expect(&self, key: &str, output: &[u8]) -> Result<(), String> {
        let (wanted, output) = (self.says(key), String::from_utf8_lossy(output));
        match wanted.iter().find(|text| !output.contains(**text)) {
            _ if wanted.is_empty() => Err(format!("it has no {key}")),
            Some(missing) => {
                Err(format!("{key} {missing}, but got:\n{}", output.chars().take(3000).collect::<String>()))
            }
            None => Ok(()),
        }
    }

    fn extensions(&self, own: &str) -> String {
        format!("--spirv-ext={}", self.says("ALSO").into_iter().chain([own]).collect::<Vec<_>>().join(","))
    }

    /// Returns the module.
    fn check_written(&self, ir: &[u8], name: &str) -> Result<Vec<u8>, String> {
        let spirv = self.output(&[&self.extensions(&format!("+{name}"))], ir)?;
        let assembly = self.output(&["-to-text"], &spirv)?;
        if !String::from_utf8_lossy(&assembly).contains(&format!("OpExtension \"{name}\"")) {
            return Err(format!("{name} is not declared"));
        }
        self.expect("WRITES", &assembly)?;
        if self.says("UNVALIDATED").is_empty() { validate(&spirv).map(|()| spirv) } else { Ok(spirv) }
    }

    fn check_read(&self, spirv: &[u8]) -> Result<Vec<u8>, String> {
        let ir = self.output(&["-r", "-S", "--spirv-target-env=SPV-IR"], spirv)?;
        self.expect("READS", &ir).map(|()| ir)
    }

    fn check_round_trip(&self) -> Result<(), String> {
        if !self.is_written {
            return self.check_read(self.text.as_bytes()).map(drop);
        }
        let spirv = self.check_written(self.text.as_bytes(), &self.name)?;
        self.check_written(&self.check_read(&spirv)?, &self.name)
            .map_err(|fault| format!("the second time: {fault}"))?;
        self.output(&["-r"], &spirv)?;
        let other_name = self.name.replace("INTEL", "ALTERA");
        if other_name != self.name && spirvpasses::Options::new().extensions(&other_name).is_ok() {
            self.check_written(self.text.as_bytes(), &other_name)?;
        }
        Ok(())
    }

    fn check_without(&self) -> Result<(), String> {
        let finished = self.translate(&[&self.extensions(&format!("-{}", self.name))], self.text.as_bytes());
        // The message may give either of an extension's names.
        let topic = self.name.splitn(3, '_').last().unwrap();
        match (&self.says("WITHOUT")[..], finished.status) {
            (["refused"], Some(1..)) if finished.stderr.contains(topic) => Ok(()),
            (["dropped" | "lowered"], Some(0)) => {
                let declared = spirvpasses::lift::report(&finished.stdout).unwrap().extensions;
                if declared.contains(&self.name) {
                    Err("it is still declared".into())
                } else {
                    validate(&finished.stdout)
                }
            }
            (expected, status) => {
                Err(format!("expected {expected:?}, but got {status:?}: {}", finished.stderr))
            }
        }
    }
}

fn validate(spirv: &[u8]) -> Result<(), String> {
    let finished = testkit::run("spirv-val", &["-"], spirv);
    if finished.status == Some(0) { Ok(()) } else { Err(finished.stderr) }
}

fn assert_all(samples: &[Sample], check: impl Fn(&Sample) -> Result<(), String>) {
    let faults: Vec<_> = samples
        .iter()
        .filter_map(|sample| Some(format!("{}: {}", sample.name, check(sample).err()?)))
        .collect();
    assert!(!samples.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_is_written_read_and_written_again() {
    assert_all(&all(), Sample::check_round_trip);
}

#[test]
fn each_is_dropped_lowered_or_refused_while_it_is_off() {
    assert_all(
        &all().into_iter().filter(|sample| sample.is_written).collect::<Vec<_>>(),
        Sample::check_without,
    );
}
