//! A variable is one object across modules.

use spirvpasses::{Options, compile};
use testkit::{Argument, Assembly, Device, Launch, from_bytes, succeed, tempdir};

use crate::valid;

fn kernel(globals: &str, body: &str) -> String {
    format!("{globals}\ndefine spir_kernel void @k(ptr addrspace(1) %out) {{\n{body}\nret void\n}}")
}

const COPY: &str = "%v = load i32, ptr addrspace(1) @count\nstore i32 %v, ptr addrspace(1) %out";

#[test]
fn modules_share_an_available_variable_through_its_alias() {
    let library = "@own = internal addrspace(1) global i32 5
                   @count = alias i32, ptr addrspace(1) @own
                   define spir_func void @bump() {
                     store i32 6, ptr addrspace(1) @own
                     ret void
                   }";
    let globals = "@count = available_externally addrspace(1) global i32 5\ndeclare spir_func void @bump()";
    let program = kernel(globals, &format!("call spir_func void @bump()\n{COPY}"));
    let folder = tempdir().unwrap();
    let paths = [("library.spv", library), ("program.spv", &program)].map(|(name, ir)| {
        std::fs::write(folder.path().join(name), valid(ir, &Options::new())).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    });
    let linked = succeed("spirv-link", &[&paths[0], &paths[1], "-o", "-"], b"");
    let Some(device) = Device::get() else { return };
    let memory = device.build(&linked).unwrap().run("k", Launch::ONE, &[Argument::zeros(4)]);
    assert_eq!(from_bytes::<u32>(&memory[0]), [6]);
}

#[test]
fn an_available_constant_is_copied_unless_its_address_shows() {
    let imports = |body| {
        let ir = kernel("@count = available_externally addrspace(1) constant i32 5", body);
        Assembly::of(&valid(ir, &Options::new())).imports().contains("count")
    };
    assert!(!imports(COPY));
    assert!(imports("store ptr addrspace(1) @count, ptr addrspace(1) %out"));
}

#[test]
fn an_alias_that_cannot_be_exported_is_reported() {
    for (globals, reason) in [
        ("@all = addrspace(1) global i32 0\n@count = alias i32, ptr addrspace(1) @all", "only one name"),
        (
            "@all = internal addrspace(1) global [2 x i32] zeroinitializer
             @count = alias i32, getelementptr (i8, ptr addrspace(1) @all, i64 4)",
            "no part of a variable",
        ),
    ] {
        let error = compile(globals.as_bytes(), &Options::new()).unwrap_err().to_string();
        assert!(error.contains("@count") && error.contains(reason), "{error}");
        let program = compile(kernel(globals, COPY).as_bytes(), &Options::new()).unwrap();
        assert!(program.warnings()[0].message.contains(reason));
    }
}
