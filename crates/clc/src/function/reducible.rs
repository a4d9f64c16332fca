//! Whether every loop of a graph has one entry, by Tarjan's test: inner loops first, each is merged into its header.

/// Node 0 is the entry, and reaches all others.
pub fn is_reducible(successors: &[Vec<usize>]) -> bool {
    let count = successors.len();
    // The descendants of a node in the search have the numbers from its `first` up to its `end`.
    let (mut first, mut end, mut preorder) = (vec![usize::MAX; count], vec![0; count], vec![0]);
    let (mut predecessors, mut path) = (vec![Vec::new(); count], vec![(0, successors[0].iter())]);
    first[0] = 0;
    while let Some((node, rest)) = path.last_mut() {
        let Some(&target) = rest.next() else {
            end[*node] = preorder.len();
            path.pop();
            continue;
        };
        predecessors[target].push(*node);
        if first[target] == usize::MAX {
            first[target] = preorder.len();
            preorder.push(target);
            path.push((target, successors[target].iter()));
        }
    }
    let mut merged_into: Vec<usize> = (0..count).collect();
    for &header in preorder.iter().rev() {
        let is_descendant = |node: &usize| (first[header]..end[header]).contains(&first[*node]);
        let mut pending: Vec<usize> = predecessors[header].iter().copied().filter(is_descendant).collect();
        while let Some(source) = pending.pop() {
            let node = outermost(&mut merged_into, source);
            if !is_descendant(&node) {
                return false;
            }
            if node != header {
                merged_into[node] = header;
                pending.extend(&predecessors[node]);
            }
        }
    }
    true
}

/// The header of the largest loop that `node` has been merged into, or `node` itself.
fn outermost(merged_into: &mut [usize], mut node: usize) -> usize {
    while merged_into[node] != node {
        merged_into[node] = merged_into[merged_into[node]];
        node = merged_into[node];
    }
    node
}
