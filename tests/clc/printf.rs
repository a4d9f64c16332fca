//! `printf`, whose strings must become literals without becoming code.

use testkit::{Argument, Device, Launch};

use crate::assembly::{build, translate, writing};

const IN_CHILD: &str = "SPIRVPASSES_PRINTF_CHILD";

fn string(name: &str, text: &str) -> String {
    let (bytes, count): (String, _) =
        (text.bytes().chain([0]).map(|byte| format!(" %uchar_{byte}")).collect(), text.len() + 1);
    format!(
        "%{name}_bytes = OpConstantComposite %a{count}_uchar{bytes}
        %{name}_all = OpVariable %c_a{count}_uchar UniformConstant %{name}_bytes
        %{name} = OpSpecConstantOp %c_uchar Bitcast %{name}_all\n"
    )
}

/// The driver prints to the process's own output, so the test runs itself again to read that.
#[test]
fn formats_and_strings_are_printed_as_they_are() {
    let body = "%tail = OpInBoundsPtrAccessChain %c_uchar %word %uint_2
    %pair = OpCompositeConstruct %uint2 %uint_n1 %uint_2
        %status = OpExtInst %uint %std printf %format %uint_n7 %tail %ulong_n1 %double_2 %pair
        OpStore %out %status";
    let strings =
        string("format", "<%d%% %s %lx %.1f %v2hld \"); ??/ \\ */ é1>\n") + &string("word", "a \"b\"\t1");
    let program = translate(&(strings + &writing(body)));
    assert!(program.source.contains("printf(\"<%d%% %s"), "{}", program.source);
    if std::env::var_os(IN_CHILD).is_some() {
        let built = build(&program).expect("a device");
        built.run("test", Launch::ONE, &[Argument::zeros(4)]);
    } else if Device::get().is_some() {
        let test = std::thread::current().name().expect("the test's name").to_owned();
        let mut child = std::process::Command::new(std::env::current_exe().expect("the test's path"));
        let output = child.args(["--exact", &test]).env(IN_CHILD, "1").output().expect("the test runs");
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{printed}");
        assert!(
            printed.contains("<-7% \"b\"\t1 ffffffffffffffff 2.0 -1,2 \"); ??/ \\ */ é1>\n"),
            "{printed}"
        );
    }
}
