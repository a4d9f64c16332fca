use std::path::PathBuf;

fn main() {
    let llvm = llvm_config::Llvm::find();
    if cfg!(feature = "llvm18") {
        // llvm-plugin links -lLLVM, but a plugin must use its host's. The linker finds this empty script first.
        let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
        std::fs::write(folder.join("libLLVM.so"), "/* The host provides LLVM. */\n")
            .expect("a writable OUT_DIR");
        llvm.compile("spirvpasses_entry", &["cpp/host.cpp"]);
    } else {
        llvm.compile("spirvpasses_entry", &["cpp/host.cpp", "cpp/entry.cpp"]);
    }
    // In the wrong LLVM, some C++ functions are missing. They are never called, so they must not stop the load.
    println!("cargo:rustc-link-arg=-Wl,-z,lazy");
}
