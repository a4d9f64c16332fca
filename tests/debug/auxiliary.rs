//! NonSemantic.AuxData.

use spirvpasses::{Options, Version, lift};
use testkit::{Assembly, Listing};

use crate::support::*;

const ANNOTATED: &str = r#"
@g = addrspace(1) global i32 0, !note !0 #1
declare !note !1 spir_func void @imported() "tag"
define spir_kernel void @k(i32 %n) #0 !note !0 !nested !2 !kernel_arg_type !3 {
  call spir_func void @imported()
  ret void
}
attributes #0 = { nofree nounwind memory(read, argmem: readwrite) alignstack=16 "key"="value" "flag" }
attributes #1 = { "size"="4" }
!0 = !{!"text", i32 0, i64 -5, float 1.5, i1 true}
!1 = !{}
!2 = !{!"list", !1}
!3 = !{!"stated"}
"#;

fn restored(spirv: &[u8]) -> Listing {
    lifted_with(spirv, lift::Options::default().auxiliary_data(true))
}

#[test]
fn attributes_and_metadata_come_back_on_request_and_overwrite_nothing() {
    let spirv = compiled(ANNOTATED, &Options::new().auxiliary_data(true));
    testkit::validate(&spirv);
    let note = r#"!note !{!"text", i32 0, i64 -5, float 1.500000e+00, i1 true}"#;
    restored(&spirv)
        .has(&[
            &format!("@g = …{note}"),
            &format!("@k(…{note}"),
            "declare !note !{} …@imported",
            r#"{ "size"="4" }"#,
            r#"nounwind "tag" }"#,
            r#"nofree nounwind memory(read, argmem: readwrite) alignstack=16 "flag" "key"="value" }"#,
            r#"!kernel_arg_type !{!"int"}"#,
        ])
        .lacks(&["!nested"]);
    lifted(&spirv).lacks(&["!note", "nofree", r#""key""#]);
    restored(&compiled(ANNOTATED, &Options::new())).lacks(&["!note", "nofree", r#""key""#]);
}

#[test]
fn it_takes_the_extension_or_version_1_6() {
    let options = Options::new().auxiliary_data(true);
    let needs = |options: Options| {
        let spirv = compiled(ANNOTATED, &options);
        testkit::validate(&spirv);
        (spirv[5], Assembly::of(&spirv).extensions().contains("SPV_KHR_non_semantic_info"))
    };
    assert_eq!(needs(options.clone()), (4, true));
    assert_eq!(needs(options.clone().max_version(Version::V1_6)), (6, false));
    assert_eq!(needs(options.max_version(Version::V1_6).extensions("+all").unwrap()), (0, true));
}

#[test]
fn linkage_is_restored_and_text_stays_text() {
    let spirv = testkit::assemble(
        r#"OpCapability Addresses
           OpCapability Kernel
           OpCapability Linkage
           %set = OpExtInstImport "NonSemantic.AuxData"
           OpMemoryModel Physical64 OpenCL
           %injected = OpString "memory(none) declare void @more()"
           %dbg = OpString "dbg"
           OpDecorate %f LinkageAttributes "f" Export
           %void = OpTypeVoid
           %int = OpTypeInt 32 0
           %zero = OpConstant %int 0
           %type = OpTypeFunction %void
           %f = OpFunction %void None %type
           %entry = OpLabel
           OpReturn
           OpFunctionEnd
           %1 = OpExtInst %void %set 4 %f %zero
           %2 = OpExtInst %void %set 1 %f %injected
           %3 = OpExtInst %void %set 0 %f %dbg %zero
           %4 = OpExtInst %void %set 1 %zero %dbg"#,
        "1.6",
    );
    restored(&spirv)
        .has(&["define available_externally spir_func void @f()"])
        .lacks(&["memory(", "@more", "!dbg"]);
}
