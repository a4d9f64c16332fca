//! What no kernel can express.

use spirvpasses::{ErrorKind, Options, compile};

#[test]
fn every_place_is_reported_at_once() {
    let ir = r#"
        declare i32 @personality(...)
        declare void @thrower()
        define void @exceptions() personality ptr @personality {
            invoke void @thrower() to label %done unwind label %caught
        caught:
            landingpad { ptr, i32 } cleanup
            ret void
        done:
            ret void
        }
        define void @assembly() {
            call void asm sideeffect "nop", ""()
            ret void
        }
        define void @extended(ptr %p) {
            store x86_fp80 zeroinitializer, ptr %p
            ret void
        }
        define void @scalable(ptr %p) {
            store <vscale x 4 x i32> zeroinitializer, ptr %p
            ret void
        }
        define void @environment() {
            call void @llvm.set.rounding(i32 0)
            ret void
        }"#;
    let error = compile(ir.as_bytes(), &Options::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    for (function, cause) in [
        ("exceptions", "exceptions"),
        ("assembly", "inline assembly"),
        ("extended", "x86_fp80"),
        ("scalable", "vscale"),
        ("environment", "llvm.set.rounding"),
    ] {
        let mut reports = error.diagnostics().iter().map(|fault| fault.to_string());
        assert!(
            reports.any(|text| text.contains(cause) && text.contains(&format!("function {function}"))),
            "{function}: {error}"
        );
    }
}
