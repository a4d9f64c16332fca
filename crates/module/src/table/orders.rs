//! The memory orders among memory semantics.

use crate::spirv::MemorySemantics as Semantics;

pub(crate) const ORDERS: Semantics = Semantics::ACQUIRE
    .union(Semantics::RELEASE)
    .union(Semantics::ACQUIRE_RELEASE)
    .union(Semantics::SEQUENTIALLY_CONSISTENT);

/// OpAtomicCompareExchange must order a success at least as strongly as a failure. These are the semantics that
/// `equal` must grow to for that, unless it is strong enough.
pub fn raised_for_failure(equal: u64, unequal: u64) -> Option<u32> {
    let [equal, unequal] = [equal, unequal].map(|bits| Semantics::from_bits_retain(bits as u32));
    let order = match (equal & ORDERS, unequal & ORDERS) {
        (Semantics::SEQUENTIALLY_CONSISTENT, _) => return None,
        (_, Semantics::SEQUENTIALLY_CONSISTENT) => Semantics::SEQUENTIALLY_CONSISTENT,
        (Semantics::RELEASE, Semantics::ACQUIRE) => Semantics::ACQUIRE_RELEASE,
        (Semantics::RELAXED, Semantics::ACQUIRE) => Semantics::ACQUIRE,
        _ => return None,
    };
    Some(((equal | unequal).difference(ORDERS) | order).bits())
}
