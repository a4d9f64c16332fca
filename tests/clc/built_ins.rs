//! Built-in variables, read whole and through pointers, in kernels and in called functions.

use builtins::variables::{Shape, VARIABLES, Variable};
use testkit::{Argument, Launch, from_bytes};

use crate::assembly::{build, expect_of, function, kernel, put, translate, writing};

const LAUNCH: Launch<'static> = Launch { global: &[8, 3, 3], local: &[4, 3, 1] };
const WAYS: usize = 5;
const SLOTS: usize = 4 * WAYS;

/// Writes each lane of `%built_in` in five ways, from `%first` on. `%zero` is not known to be zero.
fn reads(variable: &Variable, suffix: &str) -> String {
    let lane = if variable.shape.lane_bits(64) == 64 { "ulong" } else { "uint" };
    let (lanes, size) = (variable.shape.lanes(), variable.shape.lane_bits(64) / 8);
    let ty = crate::sheet::vector(lane, lanes as usize);
    let mut text = format!(
        "%whole@ = OpLoad %{ty} %built_in; %bytes@ = OpBitcast %i_uchar %built_in
        %lanes@ = OpBitcast %i_{lane} %bytes@\n"
    );
    for index in 0..lanes {
        let (extract, chain) = match lanes {
            1 => (format!("OpCopyObject %{lane} %whole@"), ["", ""].map(String::from)),
            _ => (
                format!("OpCompositeExtract %{lane} %whole@ {index}"),
                [format!("%uint_{index}"), "%at#".into()],
            ),
        };
        let mut own = format!(
            "%at# = OpIAdd %uint %zero@ %uint_{index}
            %way0# = {extract}
            %by1# = OpInBoundsAccessChain %i_{lane} %built_in {}
            %by2# = OpAccessChain %i_{lane} %built_in {}
            %by3# = OpPtrAccessChain %i_{lane} %lanes@ %at#
            %byte# = OpInBoundsPtrAccessChain %i_uchar %bytes@ %uint_{}
            %by4# = OpBitcast %i_{lane} %byte#\n",
            chain[0],
            chain[1],
            index * size
        );
        for way in 0..WAYS {
            if way > 0 {
                own += &format!("%way{way}# = OpLoad %{lane} %by{way}#\n");
            }
            let convert = if lane == "uint" { "OpCopyObject" } else { "OpUConvert" };
            own += &format!(
                "%word{way}# = {convert} %uint %way{way}#
                %to{way}# = OpInBoundsPtrAccessChain %g_uint %first@ %uint_{}; OpStore %to{way}# %word{way}#\n",
                way * 4 + index as usize
            );
        }
        text += &own.replace('#', &format!("_{index}@"));
    }
    text.replace('@', suffix)
}

/// The same from source, as the driver's own answer.
fn reference(variable: &Variable) -> String {
    let call = match variable.shape {
        Shape::PerDimension { .. } => format!("lane < 3 ? {}(lane) : 0", variable.opencl),
        Shape::Mask => format!("((uint *)(uint4[]){{{}()}})[lane]", variable.opencl),
        _ => format!("lane == 0 ? {}() : 0", variable.opencl),
    };
    format!(
        "__attribute__((intel_reqd_sub_group_size(4))) kernel void test(global uint *out, uint zero) {{
            for (uint i = 0; i < 2 * {SLOTS}; i++) {{
                uint lane = i % 4;
                out[get_global_linear_id() * 2 * {SLOTS} + i] = {call};
            }}
        }}"
    )
}

#[test]
fn every_built_in_reads_as_in_source() {
    for variable in VARIABLES.iter().filter(|variable| !variable.opencl.is_empty()) {
        let lane = if variable.shape.lane_bits(64) == 64 { "ulong" } else { "uint" };
        let ty = crate::sheet::vector(lane, variable.shape.lanes() as usize);
        let body = format!(
            "%item = OpLoad %ulong %position; %start = OpIMul %ulong %item %ulong_{}
            %first = OpInBoundsPtrAccessChain %g_uint %out %start
            %second = OpInBoundsPtrAccessChain %g_uint %first %uint_{SLOTS}
            {} %call = OpFunctionCall %void %callee %second %zero",
            2 * SLOTS,
            reads(variable, "")
        );
        let program = translate(&format!(
            "OpCapability Groups; OpCapability SubgroupDispatch; OpExecutionMode %test SubgroupSize 4
            OpCapability GroupNonUniformBallot
            OpDecorate %built_in BuiltIn {}; OpDecorate %position BuiltIn GlobalLinearId
            %built_in = OpVariable %i_{ty} Input; %position = OpVariable %i_ulong Input\n{}{}",
            variable.friendly_name().trim_start_matches("__spirv_BuiltIn"),
            kernel(&[("out", "g_uint"), ("zero", "uint")], &body)
                .replace("\"test\"", "\"test\" %built_in %position"),
            function(
                "callee",
                "void",
                &[("first_callee", "g_uint"), ("zero_callee", "uint")],
                &(reads(variable, "_callee") + "OpReturn")
            ),
        ));
        let is_old = !variable.opencl.contains("sub_group");
        assert_eq!(program.build_options(), if is_old { "-cl-std=CL1.2" } else { "-cl-std=CL2.0" });
        let (Some(device), Some(ours)) = (testkit::Device::get(), build(&program)) else { continue };
        let theirs =
            device.build_source(&reference(variable), "-cl-std=CL3.0").expect("the reference builds");
        let arguments = [Argument::zeros(72 * 2 * SLOTS * 4), Argument::value(0u32)];
        let [ours, theirs] =
            [ours, theirs].map(|built| from_bytes::<u32>(&built.run("test", LAUNCH, &arguments)[0]));
        assert_eq!(ours, theirs, "{}", variable.friendly_name());
    }
}

const LOCAL_ID: &str = "OpDecorate %id BuiltIn LocalInvocationId; %id = OpVariable %i_ulong3 Input\n";

#[test]
fn a_pointer_to_a_built_in_may_be_returned_and_selected() {
    let second =
        function("second", "i_ulong", &[], "%y = OpAccessChain %i_ulong %id %uint_1; OpReturnValue %y");
    let body = "%returned = OpFunctionCall %i_ulong %second; %own = OpAccessChain %i_ulong %id %uint_1
        %same = OpPtrEqual %bool %returned %own; %chosen = OpSelect %i_ulong %same %returned %null_i_ulong
        %row = OpLoad %ulong %chosen; %slot = OpPtrAccessChain %g_ulong %out %row
        %value = OpIAdd %ulong %row %ulong_10; OpStore %slot %value";
    let kernel = kernel(&[("out", "g_ulong")], body).replace("\"test\"", "\"test\" %id");
    let program = translate(&format!("#version 1.4;{LOCAL_ID}{second}{kernel}"));
    expect_of(&program, Launch { global: &[1, 3], local: &[1, 3] }, &[], &[10u64, 11, 12]);
}

#[test]
fn the_address_of_a_built_in_may_be_returned_as_an_integer() {
    let address =
        function("address", "ulong", &[], "%bits = OpConvertPtrToU %ulong %id; OpReturnValue %bits");
    let body = "%returned = OpFunctionCall %ulong %address; %lanes = OpConvertUToPtr %i_ulong %returned
        %y = OpPtrAccessChain %i_ulong %lanes %uint_1; %row = OpLoad %ulong %y
        %slot = OpPtrAccessChain %g_ulong %out %row; %value = OpIAdd %ulong %row %ulong_10
        OpStore %slot %value";
    let kernel = kernel(&[("out", "g_ulong")], body).replace("\"test\"", "\"test\" %id");
    let program = translate(&format!("{LOCAL_ID}{address}{kernel}"));
    let (functions, _) = program.source.split_once("kernel void").expect("the kernel");
    assert!(!functions.contains("get_local_id"), "{functions}");
    expect_of(&program, Launch { global: &[1, 3], local: &[1, 3] }, &[], &[10u64, 11, 12]);
}

#[test]
fn a_built_in_may_be_declared_in_global_memory() {
    let body = "%words = OpBitcast %g_uint %size; %y = OpInBoundsPtrAccessChain %g_uint %words %uint_2
    %rows = OpLoad %uint %y\n";
    let text = format!(
        "OpDecorate %size BuiltIn GlobalSize; %size = OpVariable %g_ulong3 CrossWorkgroup\n{}",
        writing(&(body.to_owned() + &put(&["rows"])))
    );
    expect_of(&translate(&text), Launch { global: &[1, 5], local: &[1, 1] }, &[], &[5u32]);
}
