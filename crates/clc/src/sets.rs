//! Disjoint sets of ids.

use module::Id;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Sets {
    parents: FxHashMap<Id, Id>,
}

impl Sets {
    /// The id that stands for the set of `id`.
    pub fn find(&mut self, mut id: Id) -> Id {
        loop {
            let parent = *self.parents.entry(id).or_insert(id);
            if parent == id {
                return id;
            }
            let grandparent = self.parents[&parent];
            self.parents.insert(id, grandparent);
            id = grandparent;
        }
    }

    pub fn join(&mut self, first: Id, second: Id) {
        let (first, second) = (self.find(first), self.find(second));
        self.parents.insert(first, second);
    }

    /// Every id that was mentioned, with the one that stands for its set.
    pub fn into_leaders(mut self) -> FxHashMap<Id, Id> {
        let members: Vec<Id> = self.parents.keys().copied().collect();
        members.into_iter().map(|id| (id, self.find(id))).collect()
    }
}
