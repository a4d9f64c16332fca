#include "reach.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace {

bool isKernel(const Function &Body) {
  CallingConv::ID Own = Body.getCallingConv();
  return Own == CallingConv::SPIR_KERNEL || Own == CallingConv::PTX_Kernel || Own == CallingConv::AMDGPU_KERNEL;
}

// False if a name is not defined, or there is no kernel. The whole module is then read, since the passes look at all of it.
bool addRoots(Module &Lazy, StringRef Names, SetVector<Constant *> &Reached) {
  for (Function &Body : Lazy)
    if (Names.empty() && isKernel(Body) && !Body.isDeclaration())
      Reached.insert(&Body);
  if (Names.empty() && Reached.empty())
    return false;
  while (!Names.empty()) {
    auto [Name, Rest] = Names.split('\0');
    GlobalValue *Named = Lazy.getNamedValue(Name);
    if (!isa_and_nonnull<Function, GlobalAlias>(Named) || Named->isDeclaration())
      return false;
    Reached.insert(Named);
    Names = Rest;
  }
  // These outlive the pass that drops the rest, and so does all that they mention.
  for (GlobalVariable &Variable : Lazy.globals())
    if (Variable.isExternallyInitialized() || (Variable.hasAppendingLinkage() && !Variable.getName().ends_with(".used")))
      Reached.insert(&Variable);
  for (GlobalIFunc &Resolved : Lazy.ifuncs())
    Reached.insert(&Resolved);
  return true;
}

void addOperands(User &Holder, SetVector<Constant *> &Reached) {
  for (Value *Operand : Holder.operand_values())
    if (isa_and_nonnull<Constant>(Operand) && !isa<ConstantData>(Operand))
      Reached.insert(cast<Constant>(Operand));
}

} // namespace

Error materializeReached(Module &Lazy, StringRef Names) {
  SetVector<Constant *> Reached;
  if (!addRoots(Lazy, Names, Reached))
    return Error::success();
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Constant *Holder = Reached[Next];
    if (auto *Body = dyn_cast<Function>(Holder)) {
      if (Error Fault = Body->materialize())
        return Fault;
      for (Instruction &Each : instructions(Body))
        addOperands(Each, Reached);
    }
    addOperands(*Holder, Reached);
  }
  for (Function &Body : Lazy)
    if (!Body.isDeclaration() && !Reached.contains(&Body)) {
      Body.deleteBody();
      Body.setComdat(nullptr);
    }
  // An alias of a declaration is not valid.
  for (GlobalAlias &Alias : make_early_inc_range(Lazy.aliases()))
    if (!Reached.contains(&Alias)) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  return Error::success();
}
