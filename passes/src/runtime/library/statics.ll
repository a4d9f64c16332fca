; C++'s objects with static storage, by the Itanium ABI.
;
; A guard's first byte says that its object is ready, and its second that a work-item is making it. The one that
; comes second does not wait here, since the first may be in lockstep with it: `guards.rs` says where it does.

define i32 @__cxa_guard_acquire($ptr1 %guard) {
  %outcome = cmpxchg $ptr1 %guard, i32 0, i32 256 acquire acquire, align 4
  %has_won = extractvalue { i32, i1 } %outcome, 1
  %result = zext i1 %has_won to i32
  ret i32 %result
}

define void @spirv.guard_wait($ptr1 %guard) {
entry:
  br label %look
look:
  %state = load atomic i32, $ptr1 %guard acquire, align 4
  %is_busy = icmp eq i32 %state, 256
  br i1 %is_busy, label %look, label %done
done:
  ret void
}

define void @__cxa_guard_release($ptr1 %guard) {
  store atomic i32 1, $ptr1 %guard release, align 4
  ret void
}

define void @__cxa_guard_abort($ptr1 %guard) {
  store atomic i32 0, $ptr1 %guard release, align 4
  ret void
}

; A program on a device never exits, so what is registered for its exit never runs.
define i32 @spirv.nothing() {
  ret i32 0
}
