// Replaces LLVM 23's byte types by the integers of their widths, which are laid out alike. src/versions.rs declares this.
//
// A byte differs from an integer in that it keeps a pointer's provenance, and poison bit by bit. SPIR-V has neither.

#include "llvm-c/Core.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 23
namespace {

// A bitcast between a byte type and a pointer needs another instruction between an integer and a pointer.
Value *reinterpret(IRBuilder<> &Builder, const DataLayout &Layout, Value *From, Type *To) {
  if (From->getType()->isPtrOrPtrVectorTy())
    return Builder.CreateBitCast(Builder.CreatePtrToInt(From, Layout.getIntPtrType(From->getType())), To);
  if (To->isPtrOrPtrVectorTy())
    return Builder.CreateIntToPtr(Builder.CreateBitCast(From, Layout.getIntPtrType(To)), To);
  return Builder.CreateBitCast(From, To);
}

struct Integers final : ValueMapTypeRemapper, ValueMaterializer {
  Module &Owner;
  DenseMap<Type *, Type *> Known;
  ValueToValueMapTy Values;
  ValueMapper Mapper{Values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, this, this};

  explicit Integers(Module &Owner) : Owner(Owner) {}

  bool changes(Type *Old) { return remapType(Old) != Old; }

  Type *remapType(Type *Old) override {
    if (Old->isByteTy())
      return IntegerType::get(Old->getContext(), Old->getByteBitWidth());
    if (Old->getNumContainedTypes() == 0)
      return Old;
    if (Type *New = Known.lookup(Old))
      return New;
    auto Parts = map_to_vector(Old->subtypes(), [&](Type *Part) { return remapType(Part); });
    return Known[Old] = equal(Parts, Old->subtypes()) ? Old : withParts(Old, Parts);
  }

  static Type *withParts(Type *Old, ArrayRef<Type *> Parts) {
    if (auto *Array = dyn_cast<ArrayType>(Old))
      return ArrayType::get(Parts[0], Array->getNumElements());
    if (auto *Vector = dyn_cast<VectorType>(Old))
      return VectorType::get(Parts[0], Vector->getElementCount());
    if (auto *Signature = dyn_cast<FunctionType>(Old))
      return FunctionType::get(Parts[0], Parts.drop_front(), Signature->isVarArg());
    if (auto *Target = dyn_cast<TargetExtType>(Old))
      return TargetExtType::get(Old->getContext(), Target->getName(), Parts, Target->int_params());
    return StructType::get(Old->getContext(), Parts, cast<StructType>(Old)->isPacked());
  }

  // The constants that the mapper cannot rebuild from their operands.
  Value *materialize(Value *Old) override {
    Type *New = remapType(Old->getType());
    if (auto *Byte = dyn_cast<ConstantByte>(Old))
      return ConstantInt::get(New, Byte->getValue());
    if (auto *Data = dyn_cast<ConstantDataSequential>(Old); Data && New != Old->getType()) {
      auto *Get = New->isArrayTy() ? ConstantDataArray::getRaw : ConstantDataVector::getRaw;
      return Get(Data->getRawDataValues(), Data->getNumElements(), New->getContainedType(0));
    }
    if (auto *Cast = dyn_cast<ConstantExpr>(Old); Cast && Cast->getOpcode() == Instruction::BitCast) {
      IRBuilder<> Folder(Owner.getContext());
      ValueMapper Inner(Values, RF_NoModuleLevelChanges, this, this);
      return reinterpret(Folder, Owner.getDataLayout(), Inner.mapConstant(*Cast->getOperand(0)), New);
    }
    return nullptr;
  }

  bool holdsBytes(const Value *Checked) {
    return changes(Checked->getType()) || (isa<ConstantExpr, ConstantAggregate>(Checked) && usesBytes(cast<User>(Checked)));
  }

  bool usesBytes(const User *Checked) {
    auto *Address = dyn_cast<GEPOperator>(Checked);
    return (Address && changes(Address->getSourceElementType())) ||
           any_of(Checked->operand_values(), [&](const Value *Operand) { return holdsBytes(Operand); });
  }

  AttributeList retyped(AttributeList List) {
    for (unsigned Index : List.indexes())
      for (Attribute Each : List.getAttributes(Index))
        if (Each.isTypeAttribute() && changes(Each.getValueAsType()))
          List = List.replaceAttributeTypeAtIndex(Owner.getContext(), Index, Each.getKindAsEnum(),
                                                  remapType(Each.getValueAsType()));
    return List;
  }

  void retype(GlobalVariable &Variable) {
    bool IsDefined = Variable.hasInitializer();
    Constant *Old = IsDefined ? Variable.getInitializer() : PoisonValue::get(Variable.getValueType());
    if (!holdsBytes(Old))
      return;
    Variable.replaceInitializer(Mapper.mapConstant(*Old));
    if (!IsDefined)
      Variable.setInitializer(nullptr);
  }

  // The instructions change in place. Those to change are found first, since a change hides the need for the next.
  void retypeBody(Function &Body) {
    SmallVector<Instruction *> Affected;
    for (Instruction &Each : instructions(Body)) {
      auto *Variable = dyn_cast<AllocaInst>(&Each);
      if (auto *Call = dyn_cast<CallBase>(&Each))
        Call->setAttributes(retyped(Call->getAttributes()));
      if (changes(Each.getType()) || usesBytes(&Each) || (Variable && changes(Variable->getAllocatedType())))
        Affected.push_back(&Each);
    }
    for (Argument &Parameter : Body.args())
      Parameter.mutateType(remapType(Parameter.getType()));
    for (Instruction *Each : Affected)
      Mapper.remapInstruction(*Each);
    for (Instruction *Each : make_filter_range(Affected, IsaPred<BitCastInst>)) {
      IRBuilder<> Builder(Each);
      Value *New = reinterpret(Builder, Owner.getDataLayout(), Each->getOperand(0), Each->getType());
      // Unreachable code may feed an instruction its own result.
      Each->replaceAllUsesWith(New == Each ? PoisonValue::get(Each->getType()) : New);
      Each->eraseFromParent();
    }
  }

  void retypeSignature(Function &Old) {
    Old.setAttributes(retyped(Old.getAttributes()));
    if (!changes(Old.getFunctionType()))
      return;
    auto *Signature = cast<FunctionType>(remapType(Old.getFunctionType()));
    Function *New = Function::Create(Signature, Old.getLinkage(), Old.getAddressSpace());
    Owner.getFunctionList().insert(Old.getIterator(), New);
    New->copyAttributesFrom(&Old);
    New->copyMetadata(&Old, 0);
    New->takeName(&Old);
    New->updateAfterNameChange();
    New->splice(New->end(), &Old);
    for (auto [Before, After] : zip(Old.args(), New->args())) {
      After.takeName(&Before);
      Before.replaceAllUsesWith(&After);
    }
    Old.replaceAllUsesWith(New);
    Old.eraseFromParent();
    // An intrinsic has its types in its name.
    if (std::optional<Function *> Renamed = Intrinsic::remangleIntrinsicFunction(New)) {
      New->replaceAllUsesWith(*Renamed);
      New->eraseFromParent();
    }
  }
};

} // namespace

extern "C" void SpvReplaceByteTypes(LLVMModuleRef Changed) {
  Integers Replacer(*unwrap(Changed));
  for (GlobalVariable &Variable : Replacer.Owner.globals())
    Replacer.retype(Variable);
  for (Function &Body : Replacer.Owner)
    Replacer.retypeBody(Body);
  for (Function &Body : make_early_inc_range(Replacer.Owner))
    Replacer.retypeSignature(Body);
}
#else
extern "C" void SpvReplaceByteTypes(LLVMModuleRef) {}
#endif
