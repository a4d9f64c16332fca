fn main() {
    llvm_config::Llvm::find().set_run_path();
    // The interface only grows, so the number stays.
    println!("cargo:rustc-link-arg=-Wl,-soname,libspirvpasses_c.so.0");
    // Threads that outlive a dlclose still run this library's thread-local destructors.
    println!("cargo:rustc-link-arg=-Wl,-z,nodelete");
}
