//! Forms that we read but do not write.

use crate::support::*;

/// A kernel after `declarations`. A line `%x = Debug…` is an instruction of `set`, and `%c7` is a constant.
/// There are `%source`, `%unit`, `%int`, `%function` and `%empty`.
pub fn module(set: &str, declarations: &str, body: &str) -> Vec<u8> {
    let is_non_semantic = set.starts_with("NonSemantic");
    let [unit, int, flags, id] = if is_non_semantic {
        ["%c1 %c4 %source %c3", "%c4 %c0", "%c8 %c1", ""]
    } else {
        ["1 4 %source !3", "!4", "!8 1", "%k"]
    };
    let (zero, one) = if is_non_semantic { ("%c0", "%c1") } else { ("!0", "1") };
    let strings = [
        "a",
        "b",
        "int",
        "k",
        "/src/a.cl",
        "/src/b.h",
        "//__CSK_MD5:00112233445566778899aabbccddeeff",
        "00112233445566778899aabbccddeeff",
    ];
    let strings: String =
        (0..).zip(strings).map(|(number, text)| format!("%s{number} = OpString \"{text}\"\n")).collect();
    let constants: String =
        (0..40).map(|number| format!("%c{number} = OpConstant %u32 {number}\n")).collect();
    let text = format!(
        "OpCapability Addresses\nOpCapability Kernel\n%set = OpExtInstImport \"{set}\"
         OpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %k \"k\"\n{strings}
         %void = OpTypeVoid\n%u32 = OpTypeInt 32 0\n%signature = OpTypeFunction %void %u32\n{constants}
         %none = DebugInfoNone\n%source = DebugSource %s4\n%unit = DebugCompilationUnit {unit}
         %int = DebugTypeBasic %s2 %c32 {int}\n%type = DebugTypeFunction {zero} %void\n%empty = DebugExpression
         %function = DebugFunction %s3 %type %source {one} {one} %unit %s3 {flags} {id}\n{declarations}
         %k = OpFunction %void None %signature\n%x = OpFunctionParameter %u32\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd"
    );
    let text =
        text.replace("= Debug", "= OpExtInst %void %set Debug").replace("= !", "= OpExtInst %void %set !");
    testkit::assemble(&text, "1.6")
}

pub const OPENCL: &str = "OpenCL.DebugInfo.100";
pub const SHADER: &str = "NonSemantic.Shader.DebugInfo.100";

fn by_llvm_spirv(mut spirv: Vec<u8>) -> Vec<u8> {
    spirv[10] = 6;
    spirv
}

#[test]
fn a_debug_line_outranks_op_line_and_both_end_with_the_block() {
    lifted(&module(
        SHADER,
        "%header = DebugSource %s5",
        "%d1 = DebugFunctionDefinition %function %k\n%d2 = DebugScope %function
         %d3 = DebugLine %source %c5 %c6 %c2 %c9\nOpLine %s4 30 1\n%r1 = OpIAdd %u32 %x %x
         %d4 = DebugNoLine\n%r2 = OpISub %u32 %x %x
         %d5 = DebugLine %header %c7 %c7 %c0 %c0\n%r3 = OpIMul %u32 %x %x
         %d6 = DebugNoScope\n%r4 = OpUDiv %u32 %x %x
         %d7 = DebugScope %function\nOpBranch %next\n%next = OpLabel\n%r5 = OpSDiv %u32 %x %x",
    ))
    .has(&[
        "add i32…(line: 5, column: 2,",
        "sub i32…(line: 30, column: 1,",
        "mul i32…(line: 7, scope: !DILexicalBlockFile(…file: b.h",
    ])
    .lacks(&["udiv …!dbg", "sdiv …!dbg"]);
}

#[test]
fn the_specifications_forms_are_read() {
    let spirv = module(
        OPENCL,
        "%grid = DebugTypeArray %int %c3 %c2
         %class = DebugTypeComposite %s0 Class %source 1 1 %unit %s0 %c8 FlagIsPublic
         %one = DebugTypeTemplateTemplateParameter %s0 %s1 %source 1 1
         %plain = DebugTypeTemplateParameter %s1 %grid %none %source 1 1
         %pack = DebugTypeTemplateParameterPack %s3 %source 1 1 %plain
         %template = DebugTypeTemplate %class %one %pack
         %import = DebugImportedEntity %s1 ImportedDeclaration %source %function 9 1 %unit
         %module = DebugModuleINTEL %s0 %source %unit 12 %s1 %s1 %s1 0
         %variable = DebugLocalVariable %s0 %template %source 2 1 %function None
         %site = DebugInlinedAt 20 %function\n%inlined = DebugInlinedVariable %variable %site",
        "%d1 = DebugScope %function %site\n%d2 = DebugValue %inlined %x %empty\n%d3 = DebugValue %variable %c1 %empty %c0",
    );
    lifted(&spirv)
        .has(&[
            "size: 192, elements: !{!DISubrange(count: 3), !DISubrange(count: 2)}",
            r#"DW_TAG_class_type…DIFlagPublic…template_template_param, name: "a", value: !"b"…parameter_pack, name: "k""#,
            r#"DW_TAG_imported_declaration, name: "b"…line: 9)"#,
            r#"!DIModule(scope: null, name: "a"…line: 12)"#,
            r#"#dbg_value(i32 %0, !DILocalVariable(name: "a"…inlinedAt: !DILocation(line: 20"#,
            "#dbg_value(i32 poison",
        ])
        .lacks(&["#dbg_value(i32 1"]);
    let spirv = module(
        SHADER,
        "%vector = DebugTypeVector %int %c3\n%matrix = DebugTypeMatrix %vector %c2 %c1
         %base = DebugTypeComposite %s1 %c1 %source %c1 %c1 %unit %s1 %c8 %c0
         %pointer = OpExtInstWithForwardRefsKHR %void %set DebugTypePointer %node %c5 %c0
         %next = DebugTypeMember %s0 %pointer %source %c1 %c1 %c0 %c32 %c0
         %grid = DebugTypeMember %s1 %matrix %source %c1 %c1 %c0 %c32 %c0
         %parent = DebugTypeInheritance %base %c8 %c0 %c3
         %node = DebugTypeComposite %s0 %c1 %source %c1 %c1 %unit %s0 %c32 %c0 %parent %next %grid
         %main = DebugFunction %s1 %type %source %c1 %c1 %unit %s1 %c8 %c1
         %start = DebugEntryPoint %main %unit %s0 %s1
         %import = DebugImportedEntity %s1 %c1 %source %main %c1 %c1 %unit",
        "",
    );
    lifted(&spirv).has(&[
        r#"DW_TAG_member, name: "a"…DW_TAG_pointer_type, baseType: !DICompositeType(tag: DW_TAG_structure_type, name: "a""#,
        "size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 3)}), size: 256, elements: !{!DISubrange(count: 2)}",
        r#"DW_TAG_inheritance…name: "b"…offset: 8, flags: DIFlagPublic"#,
        r#"producer: "a"…flags: "b""#,
        r#"name: "b"…DISPFlagMainSubprogram"#,
    ]);
}

#[test]
fn llvm_spirvs_departures_are_read() {
    let spirv = module(
        OPENCL,
        "%header = DebugSource %s5 %s6\n%grid = DebugTypeArray %int %c3 %c2 %c1 %none
         %pointer = DebugTypePointer %grid !4294967295 !0\n%alias = DebugTypedef %s0 %pointer %header 1 0 %unit
         %import = DebugImportedEntity %s1 ImportedDeclaration !0 %source %function !9 !1 %unit
         %module = DebugModuleINTEL %s0 %source !12 %unit %s1 %s1 %s1 !0",
        "",
    );
    lifted(&by_llvm_spirv(spirv)).has(&[
        r#"!DIFile(filename: "b.h", directory: "/src", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")"#,
        "elements: !{!DISubrange(count: 3, lowerBound: 1), !DISubrange(count: 2)}), size: 64)",
        r#"DW_TAG_imported_declaration, name: "b"…line: 9)"#,
        r#"!DIModule(scope: null, name: "a"…line: 12)"#,
    ]);
    let spirv = module(
        "NonSemantic.Shader.DebugInfo.200",
        "%checked = !35 %s5 %c0 %s7 %s0\n%site = !25 %c20 %c4 %function
         %argument = !26 %s0 %int %checked %c1 %c0 %function %c0 !1",
        "%d1 = DebugScope %function\n%d2 = DebugScope %function %site\n%d3 = DebugLine %s4 %c5 %c5 %c2 %c3
         %d4 = DebugValue %argument %x %empty",
    );
    lifted(&by_llvm_spirv(spirv)).has(&[
        r#"!DIFile(filename: "b.h"…checksum: "00112233445566778899aabbccddeeff", source: "a")"#,
        r#"#dbg_value(i32 %0, …name: "a", arg: 1…(line: 5, column: 2, scope: !DISubprogram(…inlinedAt: !DILocation(line: 20, column: 4"#,
    ]);
}
