//! Modules full of hints, with each word changed in turn.

use spirvpasses::ErrorKind;
use spirvpasses::lift::VariantDevice;

use crate::*;

const HINTED: &str = r#"
    @g = addrspace(1) global i32 0, !io_pipe_id !{i32 1}, !spirv.Decorations !{!{i32 5834, !"a", !"b"}} "VCGlobalVariable"
    define spir_func float @f(float "VCSingleElementVector"="1" %x) "VCFloatControl"="16" !loop_fuse !{i32 1, i32 0} {
      %y = fdiv contract float %x, %x, !fpmath !{float 2.5}, !spirv.Decorations !{!{i32 39, i32 1}}
      ret float %y
    }
    define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) "VCFloatControl"="48" !ip_interface !{!"csr"} {
    entry:
      br label %loop
    loop:
      %at = getelementptr i8, ptr addrspace(1) %p, i32 %n, !llvm.index.group !1,
            !spirv.Decorations !{!{i32 6442, i32 0, i32 1}, !{i32 6442, i32 1, i32 1}, !{i32 5900, i32 8}}
      %x = load float, ptr addrspace(1) %at, !alias.scope !2, !noalias !2
      %y = call spir_func float @f(float %x), !noalias !2
      %again = fcmp olt float %x, %y
      br i1 %again, label %loop, label %end, !llvm.loop !0
    end:
      ret void
    }
    !0 = distinct !{!0, !{!"llvm.loop.parallel_access_indices", !1}, !{!"llvm.loop.intel.loopcount_min", i64 1}}
    !1 = distinct !{}
    !2 = !{!3}
    !3 = distinct !{!3, !4}
    !4 = distinct !{!4}"#;

/// Calls `read` on `spirv` with each word after the header a little off, and expects no fault of ours.
fn damage(spirv: &[u8], read: impl Fn(&[u8]) -> Result<(), spirvpasses::Error>) {
    read(spirv).unwrap();
    let words = support::words(spirv);
    for position in 5..words.len() {
        let word = words[position];
        for other in
            [0, word.wrapping_add(1), word.wrapping_sub(1), word ^ 0x1_0000, word ^ 0x4_0000, u32::MAX]
        {
            if let Err(error) = read(&testkit::to_bytes(&support::with_word(&words, position, other))) {
                assert_ne!(error.kind(), ErrorKind::Internal, "word {position} as {other:#x}: {error}");
            }
        }
    }
}

#[test]
fn damaged_hints_are_lifted_or_refused() {
    let spirv = compiled(HINTED, &Options::new().extensions("all").unwrap()).binary();
    damage(&spirv, |spirv| lift::lift(spirv, &lift::Options::default()).map(drop));
}

#[test]
fn damaged_variants_are_chosen_or_refused() {
    damage(&testkit::assemble(variants::MODULE, "1.4"), |spirv| {
        lift::select_variants(spirv, &VariantDevice::default(), &lift::Options::default()).map(drop)
    });
}
