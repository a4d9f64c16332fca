//! The instructions of the debug sets, and the order of their operands.

use super::Set;

/// What an operand means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    // Numbers: literals, or in a non-semantic set the ids of constants.
    Version,
    DwarfVersion,
    Line,
    LastLine,
    Column,
    LastColumn,
    ScopeLine,
    Flags,
    /// Whichever enumeration the instruction has.
    Tag,
    /// A count of lanes, a discriminator, or the position of an argument.
    Number,
    IsDeclaration,
    // Strings.
    Name,
    LinkageName,
    Text,
    Producer,
    Arguments,
    Macros,
    IncludePath,
    ApiNotes,
    TargetName,
    // Constants, debug instructions and other ids.
    Source,
    Parent,
    Type,
    Size,
    Offset,
    Value,
    Declaration,
    InlinedAt,
    Variable,
    Expression,
    IsInline,
    LowerBound,
    UpperBound,
    Count,
    Stride,
    DataLocation,
    Associated,
    Allocated,
    Rank,
    Length,
    /// A zero that the legacy set has in an import.
    Padding,
}

impl Field {
    pub fn is_number(self) -> bool {
        self as u8 <= Self::IsDeclaration as u8
    }
}

macro_rules! kinds {
    ($($name:ident $number:literal [$($field:ident)*] $($sets:pat => [$($other:ident)*])*,)*) => {
        /// An instruction, without `Debug` in its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($name = $number),* }

        impl Kind {
            pub fn from_number(number: u32) -> Option<Self> {
                match number { $($number => Some(Self::$name),)* _ => None }
            }

            /// The operands before any list. The last ones may be optional.
            #[allow(clippy::match_single_binding)]
            pub fn fields(self, set: Set) -> &'static [Field] {
                use Set::*;
                match self {
                    $(Self::$name => match set {
                        $($sets => &[$(Field::$other),*],)*
                        _ => &[$(Field::$field),*],
                    },)*
                }
            }
        }
    };
}

kinds! {
    InfoNone 0 [],
    CompilationUnit 1 [Version DwarfVersion Source Tag] Shader200 => [Version DwarfVersion Source Tag Producer],
    TypeBasic 2 [Name Size Tag] Shader100 | Shader200 => [Name Size Tag Flags],
    TypePointer 3 [Type Tag Flags],
    TypeQualifier 4 [Type Tag],
    TypeArray 5 [Type],
    TypeVector 6 [Type Number],
    Typedef 7 [Name Type Source Line Column Parent],
    TypeFunction 8 [Flags],
    TypeEnum 9 [Name Type Source Line Column Parent Size Flags],
    TypeComposite 10 [Name Tag Source Line Column Parent LinkageName Size Flags],
    TypeMember 11 [Name Type Source Line Column Parent Offset Size Flags Value]
        Shader100 | Shader200 => [Name Type Source Line Column Offset Size Flags Value],
    TypeInheritance 12 [Parent Type Offset Size Flags] Shader100 | Shader200 => [Type Offset Size Flags],
    TypePtrToMember 13 [Type Parent],
    TypeTemplate 14 [Type],
    TypeTemplateParameter 15 [Name Type Value Source Line Column],
    TypeTemplateTemplateParameter 16 [Name Text Source Line Column],
    TypeTemplateParameterPack 17 [Name Source Line Column],
    GlobalVariable 18 [Name Type Source Line Column Parent LinkageName Value Flags Declaration],
    FunctionDeclaration 19 [Name Type Source Line Column Parent LinkageName Flags],
    Function 20 [Name Type Source Line Column Parent LinkageName Flags ScopeLine Value Declaration]
        Shader100 => [Name Type Source Line Column Parent LinkageName Flags ScopeLine Declaration]
        Shader200 => [Name Type Source Line Column Parent LinkageName Flags ScopeLine Declaration TargetName],
    LexicalBlock 21 [Source Line Column Parent Name] Shader200 => [Source Line Column Parent Name IsInline],
    LexicalBlockDiscriminator 22 [Source Number Parent],
    Scope 23 [Parent InlinedAt],
    NoScope 24 [],
    InlinedAt 25 [Line Parent InlinedAt],
    LocalVariable 26 [Name Type Source Line Column Parent Flags Number],
    InlinedVariable 27 [Variable InlinedAt],
    Declare 28 [Variable Value Expression],
    Value 29 [Variable Value Expression],
    Operation 30 [Tag],
    Expression 31 [],
    ImportedEntity 34 [Name Tag Source Value Line Column Parent]
        Legacy => [Name Tag Padding Source Value Line Column Parent],
    Source 35 [Name Text],
    ModuleIntel 36 [Name Source Line Parent Macros IncludePath ApiNotes IsDeclaration],
    FunctionDefinition 101 [Parent Value],
    SourceContinued 102 [Text],
    Line 103 [Source Line LastLine Column LastColumn],
    NoLine 104 [],
    BuildIdentifier 105 [Text Flags],
    StoragePath 106 [Text],
    EntryPoint 107 [Value Parent Producer Arguments],
    TypeMatrix 108 [Type Number],
    Module 200 [Name Source Line Parent Macros IncludePath ApiNotes IsDeclaration],
    TypeSubrange 201 [LowerBound UpperBound Count Stride],
    TypeArrayDynamic 202 [Type DataLocation Associated Allocated Rank],
    TypeString 203 [Name Type DataLocation Size Length],
}
