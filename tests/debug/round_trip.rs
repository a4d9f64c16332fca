//! What comes back from each form.

use spirvpasses::{DebugInfo, Options};

use crate::support::*;

#[test]
fn types_come_back_from_every_form() {
    let ir = sample(&["-O0"]);
    for form in FORMS {
        round_trip(&ir, form).has(&[
            r#"!DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)"#,
            r#"DW_TAG_typedef, name: "count", file: …, line: 6, baseType: !DIBasicType(name: "unsigned int""#,
            r#"name: "out", arg: 1…DW_TAG_restrict_type…DW_TAG_pointer_type…"int"…size: 64, dwarfAddressSpace: 1"#,
            r#"name: "in", arg: 2…DW_TAG_pointer_type…DW_TAG_const_type…DW_TAG_volatile_type"#,
            r#"name: "other", arg: 2…DW_TAG_reference_type…dwarfAddressSpace: 4"#,
            r#"name: "member"…DW_TAG_ptr_to_member_type…"int"…extraData: …name: "Base""#,
            r#"name: "Sign"…size: 16, flags: DIFlagEnumClass…(name: "Minus", value: -1)…(name: "Plus", value: 1)"#,
            r#"DW_TAG_member, name: "four"…size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 4)}"#,
            r#"DW_TAG_member, name: "eight"…size: 256…!DISubrange(count: 8)"#,
            r#"DW_TAG_union_type…size: 256"#,
            r#"name: "Lanes""#,
            r#"DW_TAG_inheritance, scope: …name: "Link<char, 3>"…baseType: …name: "Base""#,
            r#"name: "table"…"char"…size: 16, elements: !{!DISubrange(count: 2)}), size: 48, elements: !{!DISubrange(count: 3)}), size: 48, offset: 32"#,
            r#"name: "next"…DW_TAG_pointer_type, baseType: !DICompositeType(tag: DW_TAG_structure_type, name: "Link<char, 3>"…size: 256"#,
            r#"name: "limit"…flags: DIFlagStaticMember, extraData: i32 5"#,
            r#"name: "flags"…size: 3, offset: 192, flags: DIFlagBitField, extraData: i64 192"#,
            r#"name: "Link<char, 3>"…elements: …!DISubprogram(name: "plus"…templateParams: !{!DITemplateTypeParameter(name: "T"…"char"…(name: "N"…value: i32 3)"#,
        ]).lacks(&["DIFlagFwdDecl", "<unknown>"]);
    }
}

#[test]
fn scopes_lines_and_variables_come_back_from_every_form() {
    let ir = sample(&["-O0"]);
    for form in FORMS {
        let back = round_trip(&ir, form);
        back.has(&[
            r#"!DICompileUnit(language: DW_LANG_C_plus_plus_14…producer: "…clang version"#,
            r#""Dwarf Version", i32 5"#,
            r#"@k(…!dbg !DISubprogram(name: "k"…line: 19, type: !DISubroutineType(types: !{null, …scopeLine: 19"#,
            r#"!dbg !DISubprogram(name: "same", linkageName: "_ZN5outer4sameEi", scope: !DINamespace(name: "outer""#,
            r#"!dbg !DISubprogram(name: "plus"…DISPFlagDefinition…declaration: !DISubprogram(name: "plus""#,
            r#"!DISubprogram(name: "twice<int>"…templateParams: !{!DITemplateTypeParameter(name: "T""#,
            r#"addrspace(2) constant i32 3…!dbg …name: "offset"…scope: !DINamespace(name: "inner""#,
            r#"addrspace(3) global [4 x i32]…!dbg …name: "shared", scope: !DISubprogram(name: "k"…isLocal: true"#,
            r#"#dbg_declare(ptr %…name: "read"…line: 25…!DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !DILocation(line: 25, column: 7"#,
            r#"name: "this", arg: 1…flags: DIFlagArtificial | DIFlagObjectPointer"#,
            r#"load volatile i32…!DILocation(line: 25, column: 14, scope: !DISubprogram(name: "k""#,
            r#" = add …!DILocation(line: 17, column: 32, scope: !DILexicalBlock(…line: 17, column: 3), inlinedAt: !DILocation(line: 28"#,
        ]);
        let import = r#"!DIImportedEntity(tag: DW_TAG_imported_declaration, scope: unit, entity: !DISubprogram(name: "same"…line: 4)"#;
        if form == DebugInfo::OpenCl100 {
            back.lacks(&[import])
        } else {
            back.has(&[import])
        };
    }
    round_trip(&ir, DebugInfo::NonSemantic200).has(&[r#"!DINamespace(name: "inner"…exportSymbols: true)"#]);
}

#[test]
fn optimized_variables_stay_with_their_values() {
    let ir = sample(&["-O2"]);
    for form in FORMS {
        let back = round_trip(&ir, form);
        let load =
            back.0.lines().find(|line| line.contains("load volatile") && line.contains("line: 25,")).unwrap();
        let name = load.split_whitespace().next().unwrap();
        back.has(&[
            &format!(r#"#dbg_value(i32 {name}, !DILocalVariable(name: "read""#),
            r#"#dbg_value(i32 %…name: "once", arg: 1…inlinedAt: !DILocation(line: 28"#,
            r#"!DILocalVariable(name: "lanes""#,
            "isOptimized: true",
        ]);
    }
}

#[test]
fn lines_alone_and_nothing_at_all() {
    let ir = sample(&["-O0"]);
    let spirv = valid(&ir, DebugInfo::Lines);
    assert_eq!(testkit::Assembly::of(&spirv).count("OpExtInstImport"), 0);
    lifted(&spirv)
        .has(&["emissionKind: LineTablesOnly", "load volatile i32…!DILocation(line: 25, column: 14"])
        .lacks(&["#dbg_"]);
    let stripped = testkit::succeed("opt", &["--strip-debug", "-"], &ir);
    assert!(valid(&ir, DebugInfo::None) == valid(stripped, DebugInfo::OpenCl100));
}

fn with_file(fields: &str) -> String {
    function("", "", "C99", "", "")
        .replace(r#"directory: "/src""#, &format!(r#"directory: "/src", {fields}"#))
}

#[test]
fn files_keep_their_checksums_and_text() {
    for form in FORMS {
        for (kind, digits) in [("MD5", 32), ("SHA1", 40), ("SHA256", 64)] {
            let checksum = format!(r#"checksumkind: CSK_{kind}, checksum: "{}""#, "5a".repeat(digits / 2));
            round_trip(with_file(&checksum), form)
                .has(&[&format!(r#"!DIFile(filename: "a.c", directory: "/src", {checksum})"#)]);
            let both = format!(r#"{checksum}, source: "void f()\0A{{ }}""#);
            round_trip(with_file(&both), form).has(&[&both]);
        }
        // As after `#line`, the location is not in the text.
        round_trip(with_file(r#"source: """#), form).lacks(&["source:"]);
    }
    round_trip(with_file(r#"source: "void f() {}""#), DebugInfo::NonSemantic100).lacks(&["source:"]);
    let long = format!(r#"source: "{}""#, r"// \C3\A9 comment\0A".repeat(30_000));
    round_trip(with_file(&long), DebugInfo::NonSemantic100).has(&[&long]);
    round_trip(with_file(&long), DebugInfo::OpenCl100).lacks(&["source:"]);
}

#[test]
fn what_a_form_cannot_compute_makes_the_variable_unknown() {
    let ir = function(
        "i32 %x, ptr %p",
        "#dbg_value(i32 %x, !low, !DIExpression(DW_OP_lit0, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !at)
         #dbg_value(i32 %x, !product, !DIExpression(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 16, 16), !at)
         #dbg_value(!DIArgList(i32 %x, i32 %x), !sum, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !at)
         #dbg_value(i32 %x, !huge, !DIExpression(DW_OP_plus_uconst, 4294967296, DW_OP_stack_value), !at)
         #dbg_value(i32 %later, !early, !DIExpression(), !at)
         %later = add i32 %x, 1
         %inner = getelementptr i32, ptr %p, i64 1
         #dbg_declare(ptr %inner, !indirect, !DIExpression(), !at)",
        "C99",
        "",
        &["low", "product", "sum", "huge", "early", "indirect"]
            .map(|name| format!("!{name} = !DILocalVariable(name: \"{name}\", scope: !f, type: !int)\n"))
            .concat(),
    );
    let product = r#"#dbg_value(i32 %x, …"product"…(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 16, 16)"#;
    for form in FORMS {
        round_trip(&ir, form).has(&[
            r#"#dbg_value(i32 %x, …"low"…(DW_OP_constu, 0, DW_OP_plus, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16)"#,
            if form == DebugInfo::NonSemantic200 { product } else { r#"#dbg_value(i32 undef, …"product"…!DIExpression(DW_OP_LLVM_fragment, 16, 16)"# },
            r#"#dbg_value(i32 undef, …"sum""#,
            r#"#dbg_value(i32 undef, …"huge""#,
            r#"#dbg_value(i32 undef, …"early""#,
            r#"#dbg_value(ptr %…"indirect"…!DIExpression(DW_OP_deref)"#,
        ]);
        lifted(&compiled(&ir, &Options::new().debug_info(form).extra_debug_operations(true))).has(&[product]);
    }
}

#[test]
fn version_200_has_fortrans_types_modules_and_builds() {
    let ir = function(
        "",
        "",
        "Fortran95",
        r#", dwoId: 77, splitDebugFilename: "a.dwo", globals: !{!DIGlobalVariableExpression(var: !global, expr: !DIExpression(DW_OP_constu, 9, DW_OP_stack_value))},
           imports: !{!DIImportedEntity(tag: DW_TAG_imported_module, scope: !unit, entity: !module, file: !file, line: 3)}"#,
        r#"!module = !DIModule(scope: null, name: "m", configMacros: "-DA", includePath: "/i", apinotes: "n", file: !file, line: 7, isDecl: true)
           !global = distinct !DIGlobalVariable(name: "g", scope: !module, file: !file, line: 8, type: !record, isDefinition: true)
           !length = distinct !DIGlobalVariable(name: "n", scope: !unit, type: !int, isDefinition: true)
           !record = !DICompositeType(tag: DW_TAG_structure_type, name: "r", size: 64, elements: !{!DIDerivedType(tag: DW_TAG_member, baseType: !dynamic), !DIDerivedType(tag: DW_TAG_member, baseType: !grid), !DIDerivedType(tag: DW_TAG_member, baseType: !text)})
           !complex = !DIBasicType(name: "c", size: 64, encoding: DW_ATE_complex_float)
           !grid = !DICompositeType(tag: DW_TAG_array_type, baseType: !int, size: 384, elements: !{!DISubrange(count: 3), !DISubrange(lowerBound: -2, upperBound: 1)})
           !dynamic = !DICompositeType(tag: DW_TAG_array_type, baseType: !complex, elements: !{!DISubrange(lowerBound: 1, upperBound: !length)}, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: !length)
           !text = !DIStringType(name: "s", size: 32, stringLength: !length, stringLocationExpression: !DIExpression(DW_OP_deref))"#,
    );
    // spirv-val holds this version to the rules of version 100.
    lifted(&compiled(&ir, &Options::new().debug_info(DebugInfo::NonSemantic200))).has(&[
        r#"!DICompileUnit(language: DW_LANG_Fortran95…splitDebugFilename: "a.dwo"…dwoId: 77"#,
        r#"DW_TAG_imported_module…!DIModule(scope: null, name: "m", configMacros: "-DA", includePath: "/i", apinotes: "n", file: a.c, line: 7, isDecl: true), file: a.c, line: 3"#,
        r#"name: "g", scope: !DIModule(…expr: !DIExpression(DW_OP_constu, 9, DW_OP_stack_value)"#,
        "size: 384, elements: !{!DISubrange(count: 3), !DISubrange(lowerBound: -2, upperBound: 1)}",
        r#"DW_ATE_complex_float…(lowerBound: 1, upperBound: …name: "n"…dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: …name: "n""#,
        r#"!DIStringType(name: "s", stringLength: …name: "n"…stringLocationExpression: !DIExpression(DW_OP_deref), size: 32"#,
    ]);
    // The first index varies fastest, so it is that of the inner array.
    round_trip(&ir, DebugInfo::OpenCl100)
        .has(&[
            "elements: !{!DISubrange(count: 3)}), size: 384, elements: !{!DISubrange(count: 4)}",
            r#"name: "g", scope: unit"#,
        ])
        .lacks(&["!DIModule"]);
}

#[test]
fn the_legacy_set_has_what_spirv_val_refuses() {
    let ir = function(
        "i32 %x",
        "%y = add i32 %x, 1, !dbg !DILocation(line: 4, scope: !DILexicalBlockFile(scope: !f, file: !file, discriminator: 6))
         %z = mul i32 %x, 3, !dbg !DILocation(line: 5, scope: !DILexicalBlockFile(scope: !f, file: !other, discriminator: 0))",
        "C_plus_plus",
        ", retainedTypes: !{!alias}",
        r#"!other = !DIFile(filename: "b.h", directory: "/src")
           !alias = !DIDerivedType(tag: DW_TAG_typedef, name: "Alias", file: !file, line: 1, baseType: !class)
           !class = distinct !DICompositeType(tag: DW_TAG_class_type, name: "C", size: 8, flags: DIFlagProtected, templateParams: !{!template, !pack})
           !template = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "T", value: !"Box")
           !pack = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Rest", value: !{!DITemplateTypeParameter(type: !int)})"#,
    );
    round_trip(&ir, DebugInfo::Legacy).has(&[
        "add i32…line: 4, scope: !DILexicalBlockFile(…discriminator: 6)",
        r#"DW_TAG_typedef, name: "Alias"…DW_TAG_class_type, name: "C""#,
        r#"DW_TAG_GNU_template_template_param, name: "T", value: !"Box")"#,
        r#"DW_TAG_GNU_template_parameter_pack, name: "Rest", value: !{!DITemplateTypeParameter(type: !DIBasicType(name: "int""#,
    ]);
    for form in FORMS {
        round_trip(&ir, form).has(&[
            "mul i32…line: 5, scope: !DILexicalBlockFile(…file: b.h",
            r#"name: "C"…flags: DIFlagProtected…templateParams: …name: "T"…!DITemplateTypeParameter(type: "#,
        ]);
    }
}

#[test]
fn the_assembly_is_the_same_module() {
    let ir = sample(&["-O0", "-gembed-source"]);
    for form in [DebugInfo::OpenCl100, DebugInfo::NonSemantic100, DebugInfo::NonSemantic200] {
        let compiled = spirvpasses::compile(&ir, &Options::new().debug_info(form)).unwrap();
        let version = format!("spv1.{}", compiled.binary()[5]);
        let flags = ["--target-env", &version, "--preserve-numeric-ids", "-o", "-", "-"];
        let assembled = testkit::succeed("spirv-as", &flags, compiled.assembly().unwrap().as_bytes());
        testkit::validate(&assembled);
        assert!(assembled[20..] == compiled.binary()[20..], "{form:?}");
    }
}
