fn main() {
    // A loader closes its layers at exit, while other threads may still be in them.
    println!("cargo:rustc-link-arg=-Wl,-z,nodelete");
}
