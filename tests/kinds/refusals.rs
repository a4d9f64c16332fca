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

#[test]
fn an_alloca_in_a_loop_is_hoisted_only_if_each_iteration_releases_it() {
    let (save, restore) = ("%state = call ptr @llvm.stacksave()", "call void @llvm.stackrestore(ptr %state)");
    let keep = "%kept = call ptr @llvm.stacksave()\n store ptr %kept, ptr %slot";
    let reload = format!("%state = load ptr, ptr %slot\n {restore}");
    let (both, both_through_memory) = (format!("{save}\n {restore}"), format!("{keep}\n {reload}"));
    let end = "call void @llvm.lifetime.end(ptr %node)";
    // What stands before the alloca, after it, and after the loop.
    let cases = [
        ([save, restore, ""], true),
        ([keep, &reload, ""], true),
        (["", end, ""], true),
        (["", "", end], false),
        (["", &both, ""], false),
        ([&both, "", ""], false),
        (["", &both_through_memory, ""], false),
    ];
    for ([before, after, last], is_hoisted) in cases {
        let ir = format!(
            "define spir_func void @f(ptr %list, i1 %again) {{
                %slot = alloca ptr
                br label %loop
            loop:
                {before}
                %node = alloca i32
                store ptr %node, ptr %list
                {after}
                br i1 %again, label %loop, label %done
            done:
                {last}
                ret void
            }}"
        );
        // One that goes on the stack is checked for overflow.
        let text = compile(ir.as_bytes(), &Options::new()).unwrap().assembly().unwrap();
        assert_eq!(text.contains("OpULessThanEqual"), !is_hoisted, "{ir}");
    }
}
