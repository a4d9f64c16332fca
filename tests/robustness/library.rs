//! The library in a process that lives long and has threads.

use spirvpasses::{Error, ErrorKind, Options, clc, compile, lift};
use testkit::run;

use crate::SAXPY;

/// Tells a test that it is the only one in its process.
const ALONE: &str = "SPIRVPASSES_TEST_ALONE";

const LOWERED: &str = "define spir_kernel void @NAME(ptr addrspace(1) %p) {
  %a = load <3 x i7>, ptr addrspace(1) %p, align 1
  %b = call <3 x i7> @llvm.abs.v3i7(<3 x i7> %a, i1 false)
  store volatile <3 x i7> %b, ptr addrspace(1) %p
  ret void
}
declare <3 x i7> @llvm.abs.v3i7(<3 x i7>, i1)";

/// Each fails at another stage: parsing, verifying, a limit, a pass, the emitter and the requirements.
const FAILING: [&str; 6] = [
    "define void @NAME() { %a = add i32 %undefined, 1  nonsense }",
    "define i32 @NAME() { %a = add i32 %a, 1  ret i32 %a }",
    "define void @NAME([1000000000 x i7] %a) { ret void }",
    "define void @NAME(ptr %p) { load fp128, ptr %p  ret void }",
    "define void @NAME() { call void @__spirv_ControlBarrier(i32 2)  ret void }  declare void @__spirv_ControlBarrier(i32)",
    "define void @NAME(double %x) { ret void }",
];

/// One compile, whose names differ with `round`. Of ten, six fail, and one goes on to both readers.
fn work(round: usize, bitcode: &[u8]) -> Result<Vec<u8>, Error> {
    let options = Options::new().avoid_capabilities("Float64")?.explain(round % 20 < 10);
    let named = |ir: &str| compile(ir.replace("NAME", &format!("k{round}")).as_bytes(), &options);
    match round % 10 {
        stage @ ..6 => named(FAILING[stage]).map(|compiled| compiled.binary()),
        6 => compile(&bitcode[..bitcode.len() * (round % 20 / 10 + 1) / 2], &options)
            .map(|compiled| compiled.binary()),
        7 => {
            let spirv = named("define spir_kernel void @NAME(ptr addrspace(1) %p) { store i32 1, ptr addrspace(1) %p  ret void }")?.binary();
            assert!(lift::lift(&spirv[..spirv.len() - 4], &lift::Options::default()).is_err());
            let source = clc::translate(&spirv, &clc::Options::default())?.source;
            Ok([lift::lift(&spirv, &lift::Options::default())?.bytes, source.into_bytes()].concat())
        }
        _ => named(LOWERED).map(|compiled| compiled.binary()),
    }
}

fn run_rounds(rounds: std::ops::Range<usize>, bitcode: &[u8]) {
    for round in rounds {
        let outcome = work(round, bitcode).map(drop).map_err(|error| error.kind());
        assert!(
            outcome.is_err() == (round % 10 < 6 || round % 20 == 6) && outcome != Err(ErrorKind::Internal),
            "{round}: {outcome:?}"
        );
    }
}

fn bitcode() -> Vec<u8> {
    testkit::clang(SAXPY, &["-O2", "-g"])
}

/// Runs the test `name` again in a process of its own, behind `prefix`. False in that process.
fn is_delegated(name: &str, prefix: &[&str]) -> bool {
    if std::env::var_os(ALONE).is_some() {
        return false;
    }
    // Debian 12's valgrind cannot read the debug info that Rust writes.
    let folder = testkit::tempdir().unwrap();
    let [own, program] = [std::env::current_exe().unwrap(), folder.path().join("alone")]
        .map(|path| path.display().to_string());
    testkit::succeed("strip", &["--strip-debug", &own, "-o", &program], b"");
    let (setting, test) = (format!("{ALONE}=1"), format!("library::{name}"));
    let finished = run("env", &[&[&*setting], prefix, &[&program, "--exact", &test]].concat(), b"");
    let said = String::from_utf8_lossy(&finished.stdout);
    assert!(finished.status == Some(0) && said.contains("1 passed"), "{said}{}", finished.stderr);
    true
}

#[test]
fn ten_thousand_compiles_keep_memory_flat() {
    if is_delegated("ten_thousand_compiles_keep_memory_flat", &[]) {
        return;
    }
    let kibibytes = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap()
    };
    let bitcode = bitcode();
    run_rounds(0..1000, &bitcode);
    let warm = kibibytes();
    run_rounds(1000..10_000, &bitcode);
    println!("{warm} KiB after 1,000 compiles, and {} KiB after 10,000", kibibytes());
    assert!(kibibytes() <= warm + 256);
}

#[test]
fn valgrind_finds_no_fault_and_no_leak() {
    if run("sh", &["-c", "command -v valgrind"], b"").status != Some(0) {
        return testkit::leave_out("it needs valgrind");
    }
    let valgrind = [
        "valgrind",
        "-q",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
    ];
    if !is_delegated("valgrind_finds_no_fault_and_no_leak", &valgrind) {
        run_rounds(0..20, &bitcode());
    }
}

#[test]
fn eight_threads_give_the_same_bytes_and_errors_as_one() {
    const ROUNDS: usize = 100;
    if is_delegated("eight_threads_give_the_same_bytes_and_errors_as_one", &[]) {
        return;
    }
    let (bitcode, start) = (bitcode(), std::sync::Barrier::new(8));
    let all_from = |first: usize| {
        (first..first + ROUNDS).map(|round| work(round % ROUNDS, &bitcode)).collect::<Vec<_>>()
    };
    // The threads come first, so that they also race to set up what is made on first use.
    let results: Vec<_> = std::thread::scope(|scope| {
        let (start, all_from) = (&start, &all_from);
        let threads: Vec<_> =
            (0..8).map(|first| scope.spawn(move || (start.wait(), all_from(first)).1)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    for (first, result) in results.iter().enumerate() {
        assert!(*result == all_from(first), "thread {first}");
    }
}

#[test]
fn a_panic_becomes_an_error_that_asks_for_a_report() {
    let options = Options::new().print_after(Some("spirv-vectors"), |_, _| panic!("planted")).unwrap();
    let error = compile(LOWERED.as_bytes(), &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Internal);
    assert!(
        error.to_string().contains("planted") && error.to_string().contains("please report it"),
        "{error}"
    );
    compile(LOWERED.as_bytes(), &Options::new()).unwrap();
}
