//! Drops the definitions that nothing can come to.

use builtins::hints::DECORATIONS;
use ir::{Global, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dependencies::post_order;
use crate::session::Session;

/// Whether a definition may go if nothing that stays uses it.
fn may_go(global: Global<'_>, is_whole: bool, has_decorations: bool) -> bool {
    let is_root = match global.as_function() {
        Some(function) => {
            function.is_kernel()
                || function.string_attribute(Slot::Function, "referenced-indirectly").is_some()
        }
        // A host may look for a variable in other ways, so only one that keeps others alive is worth dropping.
        None => {
            !is_whole
                && !global.initializer().is_some_and(|own| own.is_computed() || own.as_global().is_some())
        }
    };
    // A decoration may state a linkage of its own.
    let is_decorated = || has_decorations && global.metadata(DECORATIONS).is_some();
    global.is_discardable() && !is_root && (is_whole || !is_decorated())
}

/// `also` may go too. It follows use lists, which costs less than a walk over all code.
pub(crate) fn drop_unreached<'c>(session: &Session<'c>, also: &[Global<'c>]) {
    let (mut candidates, is_whole) = (session.module.globals(), session.config.program.is_whole());
    // Asking a global for this kind would register it, and later passes would then search all instructions.
    let has_decorations = session.context.has_metadata_kind(DECORATIONS);
    candidates.retain(|&global| may_go(global, is_whole, has_decorations));
    candidates.extend(also);
    let is_candidate: FxHashSet<_> = candidates.iter().copied().collect();
    let (mut used_by_roots, mut mentions) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for &candidate in &candidates {
        let (mut pending, mut seen) = (candidate.users(), FxHashSet::default());
        while let Some(user) = pending.pop() {
            match user.as_instruction().map(|user| *user.function()).or(user.as_global()) {
                Some(holder) if is_candidate.contains(&holder) => {
                    mentions.entry(holder).or_default().push(candidate)
                }
                Some(_) => {
                    used_by_roots.push(candidate);
                    break;
                }
                None if seen.insert(user) => pending.extend(user.users()),
                None => {}
            }
        }
    }
    let reached = post_order(&used_by_roots, |holder| mentions.remove(&holder).unwrap_or_default());
    let reached: FxHashSet<_> = reached.into_iter().collect();
    candidates.retain(|candidate| !reached.contains(candidate));
    candidates.into_iter().for_each(|dead| session.module.erase_global(dead));
}
