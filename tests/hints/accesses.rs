//! Hints about loads, stores and branches.

use spirvpasses::Options;

use crate::*;

const POINTERS: &str = "ptr addrspace(1) %p, ptr addrspace(1) %q";

fn copying(ty: &str, attachment: &str) -> String {
    let body = format!(
        "%x = load {ty}, ptr addrspace(1) %p, {attachment}\nstore {ty} %x, ptr addrspace(1) %q, {attachment}"
    );
    kernel(POINTERS, "", &body)
}

#[test]
fn nontemporal_accesses_stay_so_in_each_piece() {
    for ty in ["i32", "i24", "i128", "<5 x float>", "{ i1, i32 }"] {
        let ir = copying(ty, "!nontemporal !{i32 1}");
        let spirv = &["OpLoad…Nontemporal", "OpStore…Nontemporal"];
        Case { ir: &ir, spirv, lifted: &["load…!nontemporal !{i32 1}"], ..Case::default() }.survives();
        let module = written(&ir, &Options::new());
        assert_eq!(module.count("Nontemporal"), module.count("OpLoad") + module.count("OpStore"), "{ty}");
    }
}

const SCOPES: &str = "!0 = !{!1}\n!1 = distinct !{!1, !4}\n!2 = !{!3}\n!3 = distinct !{!3, !4, !\"named\"}\n!4 = distinct !{!4}\n";
const ALIASING: &str = "INTEL_memory_access_aliasing";

#[test]
fn alias_scopes() {
    let attachment = "!alias.scope !0, !noalias !2";
    let lifted = &[
        "!alias.scope !{distinct !{self, distinct !{self}}}, !noalias !{distinct !{self, distinct !{self}}}",
    ];
    let decorations = &["OpDecorateId…AliasScopeINTEL %", "OpDecorateId…NoAliasINTEL %"][..];
    for (ir, spirv) in [
        (
            copying("i24", attachment),
            &["OpLoad…AliasScopeINTELMask|NoAliasINTELMask", "OpStore…NoAliasINTELMask"][..],
        ),
        (
            kernel("", "", &format!("call spir_func void @f(), {attachment}"))
                + "declare spir_func void @f()\n",
            decorations,
        ),
        (
            kernel(
                POINTERS,
                "",
                &format!(
                    "atomicrmw add ptr addrspace(1) %p, i32 1 syncscope(\"device\") monotonic, {attachment}"
                ),
            ),
            decorations,
        ),
    ] {
        let ir = ir + SCOPES;
        Case { ir: &ir, extensions: ALIASING, spirv, lifted, ..Case::default() }.is_a_hint();
        let module = written(&ir, &with(ALIASING));
        assert_eq!((module.count("OpAliasDomainDecl"), module.count("OpAliasScopeDecl")), (1, 2));
    }
}

#[test]
fn a_scope_that_holds_for_one_iteration_promises_nothing() {
    let module = |before: &str, inside: &str| {
        let body = format!(
            "{before}\nbr label %loop\nloop:\n{inside}\n%x = load i32, ptr addrspace(1) %p, !alias.scope !0
             store i32 %x, ptr addrspace(1) %q, !noalias !0\nbr i1 undef, label %loop, label %end\nend:"
        );
        let ir = kernel(POINTERS, "", &body)
            + SCOPES
            + "declare void @llvm.experimental.noalias.scope.decl(metadata)";
        written(ir, &with(ALIASING))
    };
    let declaration = "call void @llvm.experimental.noalias.scope.decl(metadata !0)";
    module(declaration, "").has(&["NoAliasINTELMask"]);
    module("", declaration).lacks(&["NoAliasINTELMask"]);
}

/// The ids that have a cache control of their own, and the addresses of the loads.
fn controlled_and_loaded(module: &Listing) -> (Vec<&str>, Vec<&str>) {
    let word = |marker: &str, position| {
        module
            .0
            .lines()
            .filter(|line| line.contains(marker))
            .map(|line| line.split_whitespace().nth(position).unwrap())
            .collect()
    };
    (word("CacheControlLoadINTEL 0", 1), word("OpLoad", 4))
}

#[test]
fn cache_controls_are_on_the_very_address() {
    const CONTROLS: &str = "!{!{i32 6442, i32 0, i32 1}, !{i32 6442, i32 1, i32 2}}";
    let through = |source: &str, offset: u32, ty: &str| {
        let address = format!(
            "%a = getelementptr {source}, ptr addrspace(1) %p, i64 {offset}, !spirv.Decorations {CONTROLS}"
        );
        kernel(
            POINTERS,
            "",
            &format!("{address}\n%x = load {ty}, ptr addrspace(1) %a\nstore {ty} %x, ptr addrspace(1) %q"),
        )
    };
    let on_load = "%x = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL \
                   !{!{i32 6442, i32 0, i32 1, i32 0}, !{i32 6442, i32 1, i32 2, i32 0}}";
    for ir in [
        through("i32", 1, "i32"),
        through("i8", 4, "float"),
        through("i24", 0, "i24"),
        through("i24", 1, "i128"),
        kernel(POINTERS, "", on_load),
    ] {
        let (extensions, spirv) = (
            "INTEL_cache_controls",
            &["CacheControlLoadINTEL 0 CachedINTEL", "CacheControlLoadINTEL 1 StreamingINTEL"],
        );
        let lifted = &["getelementptr…!spirv.Decorations…!{i32 6442, i32 1, i32 2}"];
        Case { ir: &ir, extensions, spirv, lifted, ..Case::default() }.is_a_hint();
        let module = written(&ir, &with(extensions));
        let (controlled, loaded) = controlled_and_loaded(&module);
        assert!(
            !loaded.is_empty() && loaded.iter().all(|address| controlled.contains(address)),
            "{}",
            module.0
        );
    }
}

#[test]
fn a_cache_control_of_one_access_is_not_another_s() {
    let body = "%x = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 0}}
                %y = load i32, ptr addrspace(1) %p
                store i32 %y, ptr addrspace(1) %q, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 2, i32 1}}";
    let module = written(kernel(POINTERS, "", body), &with("INTEL_cache_controls"));
    let (controlled, loaded) =
        controlled_and_loaded(module.has(&["CacheControlStoreINTEL 0 WriteBackINTEL"]));
    assert!(controlled.contains(&loaded[0]) && !controlled.contains(&loaded[1]));
}

#[test]
fn branch_weights() {
    let branching = |weights: &str| {
        kernel(
            "i32 %x",
            "",
            &format!(
                "%c = icmp eq i32 %x, 0\nbr i1 %c, label %a, label %b, !prof !{{!\"branch_weights\", {weights}}}\na:\nbr label %b\nb:"
            ),
        )
    };
    let (ir, lifted) = (branching("i32 2000, i32 1"), &["!prof !{!\"branch_weights\", i32 2000, i32 1}"]);
    Case { ir: &ir, spirv: &["OpBranchConditional…2000 1"], lifted, ..Case::default() }.survives();
    written(branching("i32 -1, i32 -1"), &Options::new()).has(&["2147483647 2147483647"]);
    written(branching("i32 0, i32 0"), &Options::new()).lacks(&["OpBranchConditional… 0 0"]);
}
