//! Instructions on what the driver owns: images, samplers, pipes, queues and events.

pub mod enqueue;
pub mod handles;
mod images;
pub mod pipes;
