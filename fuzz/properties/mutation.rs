//! Changes to SPIR-V that mostly keep it decodable, so that they reach what lies behind the decoder.

use std::ops::Range;

const HEADER_WORDS: usize = 5;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// For libFuzzer: changes the module in the first `size` bytes of `room`, and gives its new size. `None` asks for
/// one of libFuzzer's own mutations instead.
pub fn in_place(room: &mut [u8], size: usize, seed: u32) -> Option<usize> {
    let mut random = Random(seed.into());
    let changed = (random.below(4) != 0).then(|| changed(&room[..size], &mut random))??;
    room.get_mut(..changed.len())?.copy_from_slice(&changed);
    Some(changed.len())
}

/// `None` if there is no whole instruction to change.
pub fn changed(spirv: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut words: Vec<_> = spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let from = |start: usize| Some(start..start + (*words.get(start)? as usize >> 16).max(1));
    let all: Vec<Range<usize>> = std::iter::successors(from(HEADER_WORDS), |last| from(last.end))
        .filter(|all| all.end <= words.len())
        .collect();
    all.first()?;
    let (this, other) = (random.pick(&all), random.pick(&all));
    let (start, at) = (this.start, (this.start + 1 + random.below(this.len())).min(this.end - 1));
    let id = random.below(words[3].max(1) as usize) as u32;
    match random.below(20) {
        0 => words[2] = random.below(256) as u32,
        1 => words[at] ^= 1 << random.below(32),
        2 => words[at] = random.pick(&[0, 1, 64, 0xFFFF, 1 << 31, u32::MAX]),
        3 | 4 => words[at] = words[at].wrapping_add(random.below(5) as u32).wrapping_sub(2),
        5 => words[start] = words[start] & !0xFFFF | words[other.start] & 0xFFFF,
        6 => words[start] = words[start] & !0xFFFF | random.below(404) as u32,
        7 => words[start] = words[start] & !0xFFFF | (4096 + random.below(2600)) as u32,
        8 => drop(words.drain(this)),
        9 if other.start < start => words[other.start..this.end].rotate_right(this.len()),
        9 => words[start..other.end].rotate_left(this.len()),
        10 => {
            words.insert(this.end, id);
            words[start] = words[start].wrapping_add(1 << 16);
        }
        11 if this.len() > 1 => {
            words.remove(this.end - 1);
            words[start] -= 1 << 16;
        }
        12 | 13 => {
            // A copy, with a new id where the result may be.
            let mut copy = words[other].to_vec();
            if let Some(result) = copy.get_mut(random.pick(&[1, 2, 2, usize::MAX])) {
                *result = words[3];
                words[3] = words[3].wrapping_add(1);
            }
            words.splice(this.end..this.end, copy);
        }
        14 => words[at] = words[random.pick(&all).end - 1],
        _ => words[at] = id,
    }
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
