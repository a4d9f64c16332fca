//! The floor for a compile: LLVM reads a module and verifies it, and nothing else happens.

// The root crate links LLVM.
use spirvpasses as _;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: read-and-verify FILE")?;
    let context = ir::Context::default();
    context.parse(&std::fs::read(&path)?, &path, &|_, layout| layout.into())?.verify()?;
    context.leak();
    Ok(())
}
