//! The objects that this layer stands in for, by the handle that the host holds.
//!
//! The layer holds one reference of the driver's to each, and counts the host's itself. So an entry is gone before the
//! driver can give its address to another object.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) struct Registry<Handle, Object>(Mutex<BTreeMap<Handle, Entry<Object>>>);

struct Entry<Object> {
    references: u32,
    object: Arc<Object>,
}

/// No lock of this layer's is held while the driver or the host runs, and none leaves its data half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<Handle: Ord, Object> Registry<Handle, Object> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// With one reference.
    pub(crate) fn insert(&self, handle: Handle, object: Object) {
        // The lock is released first.
        let _replaced = lock(&self.0).insert(handle, Entry { references: 1, object: Arc::new(object) });
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<Arc<Object>> {
        lock(&self.0).get(&handle).map(|entry| entry.object.clone())
    }

    pub(crate) fn references(&self, handle: Handle) -> u32 {
        lock(&self.0).get(&handle).map_or(0, |entry| entry.references)
    }

    /// Whether the handle is one of these.
    pub(crate) fn retain(&self, handle: Handle) -> bool {
        lock(&self.0)
            .get_mut(&handle)
            .map(|entry| entry.references = entry.references.saturating_add(1))
            .is_some()
    }

    /// Whether the handle was one of these.
    pub(crate) fn release(&self, handle: Handle) -> bool {
        let mut entries = lock(&self.0);
        let Some(entry) = entries.get_mut(&handle) else { return false };
        entry.references -= 1;
        let last = (entry.references == 0).then(|| entries.remove(&handle));
        // Dropping the object calls the driver, which may call the host, which may call this layer.
        drop(entries);
        drop(last);
        true
    }
}
