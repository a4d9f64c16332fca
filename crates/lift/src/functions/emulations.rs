//! The functions that stand for an intrinsic, which is put back where they are called.

use ir::{Function, TypeKind, Value};
use module::Id;

use super::Functions;
use crate::checks::has_members;

/// Producers put an intrinsic that SPIR-V lacks into a function such as `spirv.llvm_bswap_i32`.
const EMULATION_PREFIX: &str = "spirv.llvm_";

/// The emulated intrinsics that are put back. None has an argument that must be a constant, but for `memset`.
const RESTORED: [&str; 19] = [
    "memset",
    "bswap",
    "bitreverse",
    "fshl",
    "fshr",
    "ctpop",
    "vector.reduce",
    "uadd.sat",
    "usub.sat",
    "sadd.sat",
    "ssub.sat",
    "uadd.with.overflow",
    "usub.with.overflow",
    "umul.with.overflow",
    "sadd.with.overflow",
    "ssub.with.overflow",
    "smul.with.overflow",
    "scmp",
    "ucmp",
];

impl<'a> Functions<'a> {
    /// Notes the intrinsic that the function `id` stands for, if its name says so.
    pub(super) fn note_emulation(&mut self, id: Id) {
        let names = [self.survey.linkage(id).map(|linkage| linkage.0), self.survey.name(id)];
        let name = names.iter().flatten().find_map(|name| name.strip_prefix(EMULATION_PREFIX));
        let name = name.map(|name| name.trim_end_matches(".volatile").replace('_', "."));
        let family =
            name.and_then(|name| RESTORED.iter().any(|family| name.starts_with(family)).then_some(name));
        self.emulations.extend(family.map(|name| (id, format!("llvm.{name}"))));
    }

    pub(crate) fn emulated_intrinsic(
        &self,
        id: Id,
        callee: Function<'a>,
        arguments: &[Value<'a>],
    ) -> Option<Function<'a>> {
        let name = self.emulations.get(&id)?;
        if name.starts_with("llvm.memset") && arguments.last()?.as_uint().is_none() {
            return None;
        }
        // An intrinsic's struct has no name.
        let result = callee.signature().result();
        let is_pair = result.kind() == TypeKind::Struct && has_members(result);
        let result = if is_pair { self.output.context().structure(&result.parts(), false) } else { result };
        self.output.matching_intrinsic(name, result.function(&callee.signature().parameters(), false))
    }
}
