//! How assembly spells the enumerants of OpenCL.DebugInfo.100. An assembler takes no numbers for them.

use rspirv::grammar::OperandKind;
use rspirv::grammar::opencl_debuginfo_100::ExtOperandKind::*;

const FLAGS: &str = "IsProtected IsPrivate IsLocal IsDefinition FwdDecl Artificial Explicit Prototyped ObjectPointer \
    StaticMember IndirectVariable LValueReference RValueReference IsOptimized IsEnumClass TypePassByValue \
    TypePassByReference";

/// `None` for any other kind of operand, and for a value that has no name.
pub(crate) fn enumerant(kind: OperandKind, value: u32) -> Option<String> {
    let OperandKind::OpenclDebuginfo100(kind) = kind else { return None };
    let names = match kind {
        DebugInfoFlags if value == 0 => "None",
        DebugInfoFlags => {
            let bits = (0..32).filter(|bit| value >> bit & 1 == 1);
            let names = bits.map(|bit| Some(format!("Flag{}", FLAGS.split_whitespace().nth(bit)?)));
            return Some(names.collect::<Option<Vec<_>>>()?.join("|"));
        }
        DebugBaseTypeAttributeEncoding => {
            "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar"
        }
        DebugCompositeType => "Class Structure Union",
        DebugTypeQualifier => "ConstType VolatileType RestrictType AtomicType",
        DebugOperation => "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment",
        DebugImportedEntity => "ImportedModule ImportedDeclaration",
    };
    names.split(' ').nth(value as usize).map(String::from)
}
