//! What a test and `driver-worker` say to each other: messages that are lists of byte strings.

use std::io::{self, Read, Write};

use crate::{Argument, from_bytes, to_bytes};

pub(crate) type Message = Vec<Vec<u8>>;

pub(crate) fn send(mut to: impl Write, message: &[Vec<u8>]) -> io::Result<()> {
    let mut bytes = message.len().to_le_bytes().to_vec();
    for part in message {
        bytes.extend(part.len().to_le_bytes());
        bytes.extend(part);
    }
    to.write_all(&bytes)
}

pub(crate) fn receive(mut from: impl Read) -> io::Result<Message> {
    let count = length(&mut from)?;
    let part = |_| {
        let mut part = vec![0; length(&mut from)?];
        from.read_exact(&mut part).map(|()| part)
    };
    (0..count).map(part).collect()
}

fn length(from: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; size_of::<usize>()];
    from.read_exact(&mut bytes).map(|()| usize::from_le_bytes(bytes))
}

pub(crate) fn pack_sizes(sizes: &[usize]) -> Vec<u8> {
    to_bytes(&sizes.iter().map(|&size| size as u64).collect::<Vec<_>>())
}

pub(crate) fn unpack_sizes(bytes: &[u8]) -> Vec<usize> {
    from_bytes::<u64>(bytes).into_iter().map(|size| size as usize).collect()
}

/// Its kind, its sizes and its contents.
pub(crate) fn pack_argument(argument: &Argument) -> [Vec<u8>; 3] {
    let (kind, sizes, contents) = match argument.clone() {
        Argument::Buffer(bytes) => ("buffer", vec![], bytes),
        Argument::Value(bytes) => ("value", vec![], bytes),
        Argument::Volume(size, texels) => ("volume", size.into(), texels),
        Argument::Sampler(flags) => ("sampler", vec![flags as usize], vec![]),
        Argument::Local(size) => ("local", vec![size], vec![]),
        Argument::Image { width, height, channel_type, texels } => {
            ("image", vec![width, height, channel_type as usize], texels)
        }
    };
    [kind.into(), pack_sizes(&sizes), contents]
}

pub(crate) fn unpack_argument([kind, sizes, contents]: &[Vec<u8>; 3]) -> Argument {
    match (&kind[..], &unpack_sizes(sizes)[..]) {
        (b"buffer", []) => Argument::Buffer(contents.clone()),
        (b"value", []) => Argument::Value(contents.clone()),
        (b"volume", &[x, y, z]) => Argument::Volume([x, y, z], contents.clone()),
        (b"sampler", &[flags]) => Argument::Sampler(flags as u32),
        (b"local", &[size]) => Argument::Local(size),
        (b"image", &[width, height, channel_type]) => {
            Argument::Image { width, height, channel_type: channel_type as u32, texels: contents.clone() }
        }
        _ => panic!("an unknown kind of argument"),
    }
}
