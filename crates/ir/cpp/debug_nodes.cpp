// LLVM's debug metadata, taken apart into one plain struct and made from it. src/debug/node.rs declares these.

#include "llvm-c/Core.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

using namespace llvm;

// Arguments that only later versions of LLVM take.
#if LLVM_VERSION_MAJOR >= 19
#define NO_POINTER_AUTHENTICATION std::nullopt,
#else
#define NO_POINTER_AUTHENTICATION
#endif
#if LLVM_VERSION_MAJOR >= 21
#define NO_ENUM_KIND std::nullopt,
#else
#define NO_ENUM_KIND
#endif

namespace {

// clang-format off
enum class Kind : uint32_t {
  Other, File, Unit, BasicType, StringType, DerivedType, CompositeType, FunctionType, Enumerator, Subrange,
  TypeParameter, ValueParameter, Subprogram, Block, BlockFile, Namespace, Module, GlobalVariable, GlobalExpression,
  LocalVariable, Import, Expression, Location
};
// clang-format on

struct Fields {
  Kind What;
  uint32_t Tag, Line, Column, Flags, Number;
  uint64_t Size, Offset;
  bool IsDefinition, IsLocal, IsOptimized, IsMarked;
  Metadata *Name, *Linkage, *Scope, *File, *Type, *Elements, *Parameters, *Declaration, *Unit, *Value;
  std::array<Metadata *, 4> Extra;
};

template <class Class> Class *as(Metadata *Node) { return dyn_cast_or_null<Class>(Node); }

unsigned language(DICompileUnit &Unit) {
#if LLVM_VERSION_MAJOR >= 22
  DISourceLanguageName Name = Unit.getSourceLanguage();
  if (!Name.hasVersionedName())
    return Name.getName();
  return dwarf::toDW_LANG(dwarf::SourceLanguageName(Name.getName()), Name.getVersion()).value_or(dwarf::SourceLanguage());
#else
  return Unit.getSourceLanguage();
#endif
}

void describeType(DIType &Type, Fields &F) {
  F.Name = Type.getRawName(), F.Scope = Type.getRawScope(), F.Line = Type.getLine(), F.Flags = Type.getFlags();
  F.Size = Type.getSizeInBits(), F.Offset = Type.getOffsetInBits();
  if (auto *N = as<DIBasicType>(&Type)) {
    F.What = Kind::BasicType, F.Number = N->getEncoding();
  } else if (auto *N = as<DIStringType>(&Type)) {
    F.What = Kind::StringType;
    F.Extra = {N->getRawStringLength(), N->getRawStringLengthExp(), N->getRawStringLocationExp()};
  } else if (auto *N = as<DIDerivedType>(&Type)) {
    F.What = Kind::DerivedType, F.Type = N->getRawBaseType(), F.Value = N->getRawExtraData();
    F.IsMarked = N->getDWARFAddressSpace().has_value(), F.Number = N->getDWARFAddressSpace().value_or(0);
  } else if (auto *N = as<DICompositeType>(&Type)) {
    F.What = Kind::CompositeType, F.Type = N->getRawBaseType(), F.Linkage = N->getRawIdentifier();
    F.Elements = N->getRawElements(), F.Parameters = N->getRawTemplateParams();
    F.Extra = {N->getRawDataLocation(), N->getRawAssociated(), N->getRawAllocated(), N->getRawRank()};
  } else if (auto *N = as<DISubroutineType>(&Type)) {
    F.What = Kind::FunctionType, F.Elements = N->getRawTypeArray();
  }
}

void describeScope(DIScope &Scope, Fields &F) {
  F.File = Scope.getRawFile();
  if (auto *N = as<DIType>(&Scope)) {
    describeType(*N, F);
  } else if (auto *N = as<DIFile>(&Scope)) {
    auto Checksum = N->getRawChecksum();
    F.What = Kind::File, F.Name = N->getRawFilename(), F.Number = Checksum ? Checksum->Kind : 0;
    F.Extra = {N->getRawDirectory(), Checksum ? Checksum->Value : nullptr, N->getRawSource()};
  } else if (auto *N = as<DICompileUnit>(&Scope)) {
    F.What = Kind::Unit, F.Number = language(*N), F.Name = N->getRawProducer(), F.Value = N->getRawFlags();
    F.IsOptimized = N->isOptimized(), F.Offset = N->getDWOId(), F.Linkage = N->getRawSplitDebugFilename();
    F.Extra = {N->getRawEnumTypes(), N->getRawRetainedTypes(), N->getRawGlobalVariables(), N->getRawImportedEntities()};
  } else if (auto *N = as<DISubprogram>(&Scope)) {
    F.What = Kind::Subprogram, F.Name = N->getRawName(), F.Linkage = N->getRawLinkageName(), F.Scope = N->getRawScope();
    F.Line = N->getLine(), F.Number = N->getScopeLine(), F.Flags = N->getFlags(), F.Type = N->getRawType();
    F.IsDefinition = N->isDefinition(), F.IsLocal = N->isLocalToUnit(), F.IsOptimized = N->isOptimized();
    F.IsMarked = N->isMainSubprogram(), F.Unit = N->getRawUnit(), F.Declaration = N->getRawDeclaration();
    F.Elements = N->getRawRetainedNodes(), F.Parameters = N->getRawTemplateParams();
    F.Value = N->getRawTargetFuncName();
  } else if (auto *N = as<DILexicalBlock>(&Scope)) {
    F.What = Kind::Block, F.Scope = N->getRawScope(), F.Line = N->getLine(), F.Column = N->getColumn();
  } else if (auto *N = as<DILexicalBlockFile>(&Scope)) {
    F.What = Kind::BlockFile, F.Scope = N->getRawScope(), F.Number = N->getDiscriminator();
  } else if (auto *N = as<DINamespace>(&Scope)) {
    F.What = Kind::Namespace, F.Scope = N->getRawScope(), F.Name = N->getRawName(), F.IsMarked = N->getExportSymbols();
  } else if (auto *N = as<DIModule>(&Scope)) {
    F.What = Kind::Module, F.Scope = N->getRawScope(), F.Name = N->getRawName(), F.Line = N->getLineNo();
    F.IsDefinition = !N->getIsDecl();
    F.Extra = {N->getRawConfigurationMacros(), N->getRawIncludePath(), N->getRawAPINotesFile()};
  } else if (auto *N = as<DICommonBlock>(&Scope)) {
    F.Scope = N->getRawScope();
  }
}

// Operands of the wrong class count as absent, since LLVM casts them unchecked.
MDNode *make(LLVMContext &C, const Fields &F) {
  auto *Name = as<MDString>(F.Name), *Linkage = as<MDString>(F.Linkage);
  Metadata *Scope = as<DIScope>(F.Scope), *Local = as<DILocalScope>(F.Scope), *File = as<DIFile>(F.File);
  Metadata *Type = as<DIType>(F.Type), *Elements = as<MDTuple>(F.Elements), *Parameters = as<MDTuple>(F.Parameters);
  Metadata *Null = nullptr;
  auto Flags = DINode::DIFlags(F.Flags);
  auto Text = [&](size_t Index) { return as<MDString>(F.Extra[Index]); };
  auto Always = [&](MDString *String) { return String ? String : MDString::get(C, ""); };
  switch (F.What) {
  case Kind::File: {
    std::optional<DIFile::ChecksumInfo<MDString *>> Checksum;
    if (Text(1) && F.Number >= DIFile::CSK_MD5 && F.Number <= DIFile::CSK_Last)
      Checksum.emplace(DIFile::ChecksumKind(F.Number), Text(1));
    return DIFile::get(C, Name, Text(0), Checksum, Text(2));
  }
  case Kind::Unit:
    return DICompileUnit::getDistinct(C, uint16_t(F.Number), File, Name, F.IsOptimized, as<MDString>(F.Value), 0, Linkage,
                                      F.IsMarked ? DICompileUnit::LineTablesOnly : DICompileUnit::FullDebug, Null, Null,
                                      Null, Null, Null, F.Offset, false, false, 0, false, nullptr, nullptr);
  case Kind::BasicType:
    return DIBasicType::get(C, F.Tag, Name, F.Size, 0, F.Number, DINode::FlagZero);
  case Kind::StringType:
    return DIStringType::get(C, dwarf::DW_TAG_string_type, Name, as<DIVariable>(F.Extra[0]),
                             as<DIExpression>(F.Extra[1]), as<DIExpression>(F.Extra[2]), F.Size, 0, 0);
  case Kind::DerivedType:
    return DIDerivedType::get(C, F.Tag, Name, as<DIFile>(File), F.Line, as<DIScope>(Scope), as<DIType>(Type), F.Size, 0,
                              F.Offset, F.IsMarked ? std::optional<unsigned>(F.Number) : std::nullopt,
                              NO_POINTER_AUTHENTICATION Flags, F.Value);
  case Kind::CompositeType: {
    TempDICompositeType Made = DICompositeType::getTemporary(
        C, F.Tag, Name, File, F.Line, Scope, Type, F.Size, 0, uint64_t(0), Flags, Elements, 0, NO_ENUM_KIND Null,
        Parameters, Linkage, Null, F.Extra[0], F.Extra[1], F.Extra[2], F.Extra[3]);
    return F.IsDefinition ? MDNode::replaceWithDistinct(std::move(Made)) : MDNode::replaceWithUniqued(std::move(Made));
  }
  case Kind::FunctionType:
    return DISubroutineType::get(C, Flags, 0, Elements);
  case Kind::Enumerator:
    return DIEnumerator::get(C, APInt(64, F.Offset), F.IsMarked, Always(Name));
  case Kind::Subrange:
    return DISubrange::get(C, F.Extra[0], F.Extra[1], F.Extra[2], F.Extra[3]);
  case Kind::TypeParameter:
    return DITemplateTypeParameter::get(C, Name, Type, false);
  case Kind::ValueParameter:
    return DITemplateValueParameter::get(C, F.Tag, Name, Type, false, F.Value);
  case Kind::Subprogram: {
    auto More = DISubprogram::toSPFlags(F.IsLocal, F.IsDefinition, F.IsOptimized, 0, F.IsMarked);
    TempDISubprogram Made = DISubprogram::getTemporary(
        C, Scope, Name, Linkage, File, F.Line, as<DISubroutineType>(Type), F.Number, Null, 0, 0, Flags, More,
        as<DICompileUnit>(F.Unit), Parameters, as<DISubprogram>(F.Declaration), Elements, Null, Null, as<MDString>(F.Value));
    return F.IsDefinition ? MDNode::replaceWithDistinct(std::move(Made)) : MDNode::replaceWithUniqued(std::move(Made));
  }
  case Kind::Block:
    return Local ? DILexicalBlock::getDistinct(C, Local, File, F.Line, F.Column) : nullptr;
  case Kind::BlockFile:
    return Local && File ? DILexicalBlockFile::get(C, Local, File, F.Number) : nullptr;
  case Kind::Namespace:
    return DINamespace::get(C, Scope, Name, F.IsMarked);
  case Kind::Module:
    return Name ? DIModule::get(C, File, Scope, Name, Text(0), Text(1), Text(2), F.Line, !F.IsDefinition) : nullptr;
  case Kind::GlobalVariable:
    return DIGlobalVariable::getDistinct(C, Scope, Name, Linkage, File, F.Line, Type, F.IsLocal, F.IsDefinition,
                                         as<DIDerivedType>(F.Declaration), Null, 0, Null);
  case Kind::GlobalExpression:
    if (!as<DIGlobalVariable>(F.Declaration) || !as<DIExpression>(F.Value))
      return nullptr;
    return DIGlobalVariableExpression::get(C, F.Declaration, F.Value);
  case Kind::LocalVariable:
    return Local ? DILocalVariable::get(C, Local, Name, File, F.Line, Type, uint16_t(F.Number), Flags, 0, Null) : nullptr;
  case Kind::Import:
    return as<DINode>(F.Value) ? DIImportedEntity::get(C, F.Tag, Scope, F.Value, File, F.Line, Name) : nullptr;
  case Kind::Location: {
    Metadata *Site = as<DILocation>(F.Value);
    if (!Local)
      return nullptr;
    return F.IsDefinition ? DILocation::getDistinct(C, F.Line, F.Column, Local, Site)
                          : DILocation::get(C, F.Line, F.Column, Local, Site);
  }
  case Kind::Other:
  case Kind::Expression:
    break;
  }
  return nullptr;
}

} // namespace

extern "C" {

// `Out` comes zeroed.
void SpvDescribeNode(LLVMMetadataRef Described, Fields *Out) {
  Metadata *Node = unwrap(Described);
  Fields &F = *Out;
  if (auto *N = as<DILocation>(Node)) {
    F.What = Kind::Location, F.Scope = N->getRawScope(), F.Value = N->getRawInlinedAt();
    F.Line = N->getLine(), F.Column = N->getColumn();
    return;
  }
  if (auto *N = as<DINode>(Node))
    F.Tag = N->getTag();
  if (auto *N = as<DIVariable>(Node)) {
    F.Name = N->getRawName(), F.Scope = N->getRawScope(), F.File = N->getRawFile(), F.Line = N->getLine();
    F.Type = N->getRawType();
  }
  if (auto *N = as<DIScope>(Node)) {
    describeScope(*N, F);
  } else if (auto *N = as<DILocalVariable>(Node)) {
    F.What = Kind::LocalVariable, F.Number = N->getArg(), F.Flags = N->getFlags();
  } else if (auto *N = as<DIGlobalVariable>(Node)) {
    F.What = Kind::GlobalVariable, F.Linkage = N->getRawLinkageName(), F.IsLocal = N->isLocalToUnit();
    F.IsDefinition = N->isDefinition(), F.Declaration = N->getRawStaticDataMemberDeclaration();
  } else if (auto *N = as<DIGlobalVariableExpression>(Node)) {
    F.What = Kind::GlobalExpression, F.Declaration = N->getRawVariable(), F.Value = N->getRawExpression();
  } else if (auto *N = as<DIEnumerator>(Node)) {
    APInt Number = N->isUnsigned() ? N->getValue().zextOrTrunc(64) : N->getValue().sextOrTrunc(64);
    F.What = Kind::Enumerator, F.Name = N->getRawName(), F.Offset = Number.getZExtValue(), F.IsMarked = N->isUnsigned();
  } else if (auto *N = as<DISubrange>(Node)) {
    F.What = Kind::Subrange;
    F.Extra = {N->getRawCountNode(), N->getRawLowerBound(), N->getRawUpperBound(), N->getRawStride()};
  } else if (auto *N = as<DIGenericSubrange>(Node)) {
    F.What = Kind::Subrange;
    F.Extra = {N->getRawCountNode(), N->getRawLowerBound(), N->getRawUpperBound(), N->getRawStride()};
  } else if (auto *N = as<DITemplateParameter>(Node)) {
    auto *Valued = as<DITemplateValueParameter>(N);
    F.What = Valued ? Kind::ValueParameter : Kind::TypeParameter, F.Name = N->getRawName(), F.Type = N->getRawType();
    F.Value = Valued ? Valued->getValue() : nullptr;
  } else if (auto *N = as<DIImportedEntity>(Node)) {
    F.What = Kind::Import, F.Name = N->getRawName(), F.Scope = N->getRawScope(), F.File = N->getRawFile();
    F.Line = N->getLine(), F.Value = N->getRawEntity();
  } else if (auto *N = as<DIExpression>(Node)) {
    F.What = Kind::Expression;
    if (auto Fragment = N->getFragmentInfo())
      F.IsMarked = true, F.Size = Fragment->SizeInBits, F.Offset = Fragment->OffsetInBits;
  }
}

LLVMMetadataRef SpvMakeNode(LLVMContextRef Context, const Fields *F) { return wrap(make(*unwrap(Context), *F)); }

void SpvCompleteNode(LLVMMetadataRef Completed, const Fields *F) {
  constexpr unsigned TemplateParametersOfSubprogram = 9;
  auto *Node = as<MDNode>(unwrap(Completed));
  MDTuple *Elements = as<MDTuple>(F->Elements), *Parameters = as<MDTuple>(F->Parameters);
  if (!Node || !Node->isDistinct())
    return;
  if (auto *N = as<DICompositeType>(Node)) {
    N->replaceElements(Elements);
    N->replaceTemplateParams(Parameters);
  } else if (auto *N = as<DISubprogram>(Node)) {
    if (auto *Type = as<DISubroutineType>(F->Type))
      N->replaceType(Type);
    N->replaceRetainedNodes(Elements);
    if (N->getRawTemplateParams())
      N->replaceOperandWith(TemplateParametersOfSubprogram, Parameters);
  } else if (auto *N = as<DICompileUnit>(Node)) {
    N->replaceEnumTypes(as<MDTuple>(F->Extra[0]));
    N->replaceRetainedTypes(as<MDTuple>(F->Extra[1]));
    N->replaceGlobalVariables(as<MDTuple>(F->Extra[2]));
    N->replaceImportedEntities(as<MDTuple>(F->Extra[3]));
  }
}

const uint64_t *SpvExpressionWords(LLVMMetadataRef Node, size_t *Count) {
  auto *Expression = as<DIExpression>(unwrap(Node));
  *Count = Expression ? Expression->getNumElements() : 0;
  return Expression ? Expression->getElements().data() : nullptr;
}

// Null if LLVM does not allow these operations.
LLVMMetadataRef SpvMakeExpression(LLVMContextRef Context, const uint64_t *Words, size_t Count) {
  DIExpression *Made = DIExpression::get(*unwrap(Context), ArrayRef<uint64_t>(Words, Count));
  return wrap(Made->isValid() ? Made : nullptr);
}

} // extern "C"
