// Source locations of instructions, and the records that say where variables are. src/debug/records.rs declares these.
//
// LLVM 18 has intrinsics for the records, 19 and 20 have either form, and later versions only records.

#include "llvm-c/Core.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define HAS_RECORDS (LLVM_VERSION_MAJOR >= 19)
#define HAS_INTRINSICS (LLVM_VERSION_MAJOR <= 20)

namespace {

struct Record {
  Metadata *Variable, *Expression, *Location;
  Value *Operand;
  bool IsAddress;
};

struct Piece {
  Value *Part;
  uint32_t Offset, Size;
};

// An expression that keeps only which part of the variable is meant.
DIExpression *bare(DIExpression *Expression) {
  SmallVector<uint64_t> Words;
  if (auto Fragment = Expression->getFragmentInfo())
    Words = {dwarf::DW_OP_LLVM_fragment, Fragment->OffsetInBits, Fragment->SizeInBits};
  return DIExpression::get(Expression->getContext(), Words);
}

bool fitsVariable(DILocalVariable *Variable, DIExpression *Expression) {
  auto Fragment = Expression->getFragmentInfo();
  auto Size = Variable->getSizeInBits();
  return !Fragment || !Size ||
         (Fragment->SizeInBits < *Size && Fragment->OffsetInBits <= *Size - Fragment->SizeInBits);
}

// `Assignment` is the same record again if it tracks an assignment.
template <class Form, class Tracking>
void gather(Form &From, bool IsAddress, Tracking *Assignment, SmallVectorImpl<Record> &Out) {
  Record Found{From.getVariable(), bare(From.getExpression()), From.getDebugLoc().get(), nullptr, IsAddress};
  if (Assignment && !Assignment->isKillAddress()) {
    // A variable that has stayed in memory is declared there once, instead of following each store.
    auto *Home = dyn_cast<AllocaInst>(Assignment->getAddress()->stripInBoundsOffsets());
    if (MDNode *Link = Home ? Home->getMetadata(LLVMContext::MD_DIAssignID) : nullptr) {
      Found.Operand = Home, Found.IsAddress = true;
      if (Link == Assignment->getAssignID() && Assignment->getAddress() == Home &&
          Assignment->getAddressExpression()->getNumElements() == 0)
        Out.push_back(Found);
      return;
    }
  }
  if (!From.isKillLocation() && From.getNumVariableLocationOps() == 1)
    if (auto Single = DIExpression::convertToNonVariadicExpression(From.getExpression()))
      Found.Operand = From.getVariableLocationOp(0), Found.Expression = const_cast<DIExpression *>(*Single);
  Out.push_back(Found);
}

#if HAS_INTRINSICS
void insertCopy(Instruction &Original) { Original.clone()->insertAfter(&Original); }
#endif
#if HAS_RECORDS
void insertCopy(DbgVariableRecord &Original) { Original.clone()->insertAfter(&Original); }
#endif

template <class Form> void move(Form &Moved, Value *Old, ArrayRef<Piece> Pieces) {
  if (Pieces.size() == 1)
    return Moved.replaceVariableLocationOp(Old, Pieces[0].Part);
  DIExpression *Whole = Moved.getExpression();
  auto Size = Moved.getFragmentSizeInBits();
  if (Moved.hasArgList() || Whole != bare(Whole) || !Size || *Size < Pieces.back().Offset + Pieces.back().Size)
    return;
  // The record itself stays in front, and comes to say that the rest is unknown.
  for (const Piece &Next : reverse(Pieces))
    if (auto Fragment = DIExpression::createFragmentExpression(Whole, Next.Offset, Next.Size);
        Fragment && Next.Part != Old) {
      Moved.replaceVariableLocationOp(0u, Next.Part);
      Moved.setExpression(*Fragment);
      insertCopy(Moved);
    }
  Moved.replaceVariableLocationOp(0u, Old);
  Moved.setExpression(Whole);
}

Instruction *skipRecords(Instruction *Next) {
#if HAS_INTRINSICS
  while (isa_and_nonnull<DbgInfoIntrinsic>(Next))
    Next = Next->getNextNode();
#endif
  return Next;
}

} // namespace

extern "C" {

// These two pass over the intrinsics, so that in every version of LLVM a record is no instruction.
LLVMValueRef SpvFirstInstruction(LLVMBasicBlockRef Block) {
  return wrap(skipRecords(unwrap(Block)->empty() ? nullptr : &unwrap(Block)->front()));
}

LLVMValueRef SpvNextInstruction(LLVMValueRef Current) {
  return wrap(skipRecords(unwrap<Instruction>(Current)->getNextNode()));
}

// For a block whose instructions have been erased.
void SpvDropDebugRecords(LLVMBasicBlockRef Emptied) {
  BasicBlock *Block = unwrap(Emptied);
#if HAS_INTRINSICS
  while (!Block->empty() && isa<DbgInfoIntrinsic>(Block->back()))
    Block->back().eraseFromParent();
#endif
#if HAS_RECORDS
  if (DbgMarker *Trailing = Block->getTrailingDbgRecords()) {
    Trailing->eraseFromParent();
    Block->deleteTrailingDbgRecords();
  }
#endif
}

// Reports each record with the instruction that it precedes, which is never a phi or an alloca.
void SpvDebugRecords(LLVMValueRef Owner, void (*Report)(void *, LLVMValueRef, const Record *), void *State) {
  Function &Body = *unwrap<Function>(Owner);
  std::optional<DominatorTree> Tree;
  SmallVector<Record> Pending;
  for (Instruction &Next : instructions(Body)) {
#if HAS_RECORDS
    for (DbgVariableRecord &Found : filterDbgVars(Next.getDbgRecordRange()))
      gather(Found, Found.isDbgDeclare(), Found.isDbgAssign() ? &Found : nullptr, Pending);
#endif
#if HAS_INTRINSICS
    if (auto *Found = dyn_cast<DbgVariableIntrinsic>(&Next))
      gather(*Found, isa<DbgDeclareInst>(Found), dyn_cast<DbgAssignIntrinsic>(Found), Pending);
    if (isa<DbgInfoIntrinsic>(Next))
      continue;
#endif
    if (isa<PHINode, AllocaInst>(Next))
      continue;
    for (Record &Found : Pending) {
      if (Found.IsAddress && Found.Operand && isa<AllocaInst, Argument>(Found.Operand->stripPointerCasts()))
        Found.Operand = Found.Operand->stripPointerCasts();
      // LLVM lets a record name a value that does not dominate it.
      auto *Definition = dyn_cast_or_null<Instruction>(Found.Operand);
      if (Definition && Definition->getParent() != &Body.getEntryBlock() && Definition->getParent() != Next.getParent()) {
        if (!Tree)
          Tree.emplace(Body);
        if (!Definition->getParent() || !Tree->dominates(Definition->getParent(), Next.getParent()))
          Found.Operand = nullptr;
      }
      if (Found.Variable && Found.Location)
        Report(State, wrap(&Next), &Found);
    }
    Pending.clear();
  }
}

// Does nothing if the record breaks a rule of its own.
void SpvAppendDebugRecord(LLVMBasicBlockRef Block, const Record *Added) {
  auto *Variable = dyn_cast<DILocalVariable>(Added->Variable);
  auto *Expression = dyn_cast<DIExpression>(Added->Expression);
  auto *Location = dyn_cast<DILocation>(Added->Location);
  if (!Variable || !Expression || !Location || !fitsVariable(Variable, Expression))
    return;
  DIBuilder Builder(*unwrap(Block)->getModule());
  Value *Operand = Added->Operand;
  if (!Added->IsAddress)
    Builder.insertDbgValueIntrinsic(Operand ? Operand : PoisonValue::get(Type::getInt32Ty(Location->getContext())),
                                    Variable, Operand ? Expression : bare(Expression), Location, unwrap(Block));
  else if (Operand && Operand->getType()->isPointerTy())
    Builder.insertDeclare(Operand, Variable, Expression, Location, unwrap(Block));
}

bool SpvIsInDebugRecord(LLVMValueRef Checked) { return unwrap(Checked)->isUsedByMetadata(); }

void SpvMoveDebugRecords(LLVMValueRef From, const Piece *List, size_t Count) {
  Value *Old = unwrap(From);
  ArrayRef<Piece> Pieces(List, Count);
#if HAS_INTRINSICS
  SmallVector<DbgVariableIntrinsic *> Calls;
#endif
#if HAS_RECORDS
  SmallVector<DbgVariableRecord *> Records;
#endif
#if !HAS_RECORDS
  findDbgUsers(Calls, Old);
#elif LLVM_VERSION_MAJOR <= 21
#if !HAS_INTRINSICS
  SmallVector<DbgVariableIntrinsic *> Calls;
#endif
  findDbgUsers(Calls, Old, &Records);
#else
  findDbgUsers(Old, Records);
#endif
#if HAS_INTRINSICS
  for (DbgVariableIntrinsic *Call : Calls)
    if (is_contained(Call->location_ops(), Old))
      move(*Call, Old, Pieces);
#endif
#if HAS_RECORDS
  for (DbgVariableRecord *Found : Records)
    if (is_contained(Found->location_ops(), Old))
      move(*Found, Old, Pieces);
#endif
}

LLVMMetadataRef SpvDebugAttachment(LLVMValueRef Owner, unsigned Index) {
  if (auto *Local = dyn_cast<Instruction>(unwrap(Owner)))
    return wrap(Index == 0 ? Local->getDebugLoc().get() : nullptr);
  SmallVector<MDNode *, 1> Nodes;
  if (auto *Global = dyn_cast<GlobalObject>(unwrap(Owner)))
    Global->getMetadata(LLVMContext::MD_dbg, Nodes);
  return wrap(Index < Nodes.size() ? Nodes[Index] : nullptr);
}

void SpvAttachDebugNode(LLVMValueRef Owner, LLVMMetadataRef Node) {
  if (auto *Body = dyn_cast<Function>(unwrap(Owner)))
    Body->setSubprogram(dyn_cast<DISubprogram>(unwrap(Node)));
  auto *Variable = dyn_cast<GlobalVariable>(unwrap(Owner));
  if (auto *Described = dyn_cast<DIGlobalVariableExpression>(unwrap(Node)); Variable && Described)
    Variable->addDebugInfo(Described);
}

void SpvSetLocation(LLVMBuilderRef Builder, LLVMMetadataRef Location) {
  unwrap(Builder)->SetCurrentDebugLocation(DebugLoc(dyn_cast_or_null<DILocation>(unwrap(Location))));
}

void SpvLocateCalls(LLVMValueRef Owner) {
  Function &Body = *unwrap<Function>(Owner);
  if (DISubprogram *Subprogram = Body.getSubprogram())
    for (Instruction &Call : instructions(Body))
      if (auto *Site = dyn_cast<CallInst>(&Call); Site && !Call.getDebugLoc())
        if (Function *Callee = Site->getCalledFunction(); Callee && Callee->getSubprogram())
          Call.setDebugLoc(DILocation::get(Body.getContext(), 0, 0, Subprogram));
}

} // extern "C"
