//! What a sample cannot hold, since spirv-val does not know ArgumentAttributeINTEL.

use spirvpasses::{Options, compile, lift};

#[test]
fn attributes_of_arguments_come_back() {
    let ir = "define void @f(ptr %callee, ptr %pair, i8 %byte) {
                  call void %callee(ptr byval({ i32, float }) %pair, i8 signext %byte, i8 zeroext %byte)
                  ret void
              }";
    let options = Options::new().extensions("+SPV_INTEL_function_pointers").unwrap();
    let compiled = compile(ir.as_bytes(), &options).unwrap();
    assert_eq!(compiled.assembly().unwrap().matches("ArgumentAttributeINTEL").count(), 3);
    let lifted =
        lift::lift(&compiled.binary(), &lift::Options::default().format(lift::Format::Text)).unwrap();
    let lifted = String::from_utf8_lossy(&lifted.bytes);
    let call = lifted.lines().find(|line| line.contains("call spir_func void %")).unwrap();
    assert!(
        ["(ptr byval(", ", i8 signext ", ", i8 zeroext "].iter().all(|part| call.contains(part)),
        "{call}"
    );
}
