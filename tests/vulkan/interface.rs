//! What a host is told, and what is refused.

use serde_json::json;
use spirvpasses::vulkan::Passing;
use spirvpasses::{Options, compile};
use testkit::{Argument, Launch, from_bytes};

use crate::{built, compiled, ir_of, listing, vulkan};

#[test]
fn the_json_describes_every_argument() {
    let source = "kernel __attribute__((reqd_work_group_size(8, 2, 1)))
    void k(global float *out, short n, float4 v, local int *near, write_only image2d_t picture) {
        *near = n, *out = v.w;
        write_imagef(picture, (int2)0, v);
    }";
    let module = compiled(&ir_of(source, "-O2"), &vulkan());
    let found: serde_json::Value = serde_json::from_str(&module.interface().unwrap().to_json()).unwrap();
    let picture = json!({
        "name": "picture", "kind": "image", "set": 0, "binding": 0, "is-storage": true, "is-texel-buffer": false,
        "channel-order-offset": null, "channel-type-offset": null,
    });
    let kernel = json!({
        "name": "k", "required-work-group-size": [8, 2, 1], "required-sub-group-size": null, "push-constant-bytes": 32,
        "argument-buffer": null, "prints": false,
        "arguments": [
            { "name": "out", "kind": "address", "offset": 0 },
            { "name": "n", "kind": "value", "offset": 8, "bytes": 2 },
            { "name": "v", "kind": "value", "offset": 16, "bytes": 16 },
            { "name": "near", "kind": "local", "size-id": 4 },
            picture,
        ],
    });
    assert_eq!(
        (&found["format"], &found["kernels"], &found["work-group-size-ids"]),
        (&json!(1), &json!([kernel]), &json!(null))
    );
}

#[test]
fn a_module_asks_only_for_what_it_uses() {
    let features = |ty: &str| {
        let source = format!("kernel void k(global {ty} *out) {{ out[1] = out[0] * out[2]; }}");
        compiled(&ir_of(&source, "-O2"), &vulkan()).interface().unwrap().features.join(" ")
    };
    assert_eq!(features("int"), "bufferDeviceAddress shaderInt64");
    assert_eq!(features("double"), "bufferDeviceAddress shaderFloat64 shaderInt64");
    assert_eq!(features("char"), "bufferDeviceAddress shaderInt64 shaderInt8 storageBuffer8BitAccess");
}

#[test]
fn an_extension_comes_with_those_that_it_requires() {
    let ir = "define spir_kernel void @k(ptr addrspace(1) %p) { atomicrmw fmax ptr addrspace(1) %p, float 2.0 monotonic ret void }";
    let module = compiled(ir.as_bytes(), &crate::lavapipe());
    assert_eq!(
        module.interface().unwrap().extensions,
        ["VK_EXT_shader_atomic_float", "VK_EXT_shader_atomic_float2"]
    );
    crate::on_driver(&module.binary());
}

#[test]
fn arguments_past_the_push_constants_go_in_a_buffer() {
    let source = "typedef struct { char first; long longs[40]; short last; } Large;
    kernel void k(char small, Large large, global long *out) { *out = small + large.first + large.longs[small] + large.last; }";
    let module = compiled(&ir_of(source, "-O2"), &vulkan());
    let kernel = &module.interface().unwrap().kernels[0];
    assert_eq!(kernel.argument_buffer.map(|buffer| buffer.bytes), Some(352));
    assert_eq!(kernel.arguments[2].passing, Passing::Address { offset: 344 });
    for program in built(source) {
        let large = Argument::Value(testkit::to_bytes(&Vec::from_iter(100..142i64)));
        let memory = program.run("k", Launch::ONE, &[Argument::value(30u8), large, Argument::zeros(8)]);
        assert_eq!(from_bytes::<i64>(&memory[2]), [30 + 100 + 131 + 141]);
    }
}

#[test]
fn each_version_of_vulkan_has_its_own_spirv_and_room() {
    let ir = ir_of("kernel void k(global long16 *out, long16 wide) { *out = wide; }", "-O2");
    for (vulkan, spirv, is_pushed) in [(2, 5, false), (3, 6, false), (4, 6, true)] {
        let module = compiled(&ir, &Options::new().triple(&format!("spirv64-unknown-vulkan1.{vulkan}")));
        assert_eq!(module.binary()[5], spirv);
        assert_eq!(module.interface().unwrap().kernels[0].argument_buffer.is_none(), is_pushed);
    }
}

#[test]
fn an_extension_that_vulkan_lacks_counts_as_off() {
    let ir = "define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
        %narrow = trunc i32 %n to i13
        %square = mul nsw i13 %narrow, %narrow
        store i13 %square, ptr addrspace(1) %p
        ret void
    }";
    let module = compiled(ir.as_bytes(), &vulkan().extensions("all").unwrap());
    listing(&module).lacks(&["OpTypeInt 13"]);
    assert_eq!(module.interface().unwrap().extensions, [""; 0]);
}

#[test]
fn what_a_shader_cannot_say_is_refused_with_its_place() {
    for (source, cause) in [
        ("kernel void k(read_only pipe int in, global int *out) {\n read_pipe(in, out); }", "pipe"),
        (
            "kernel void k(global int *out) {\n enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 1; }); }",
            "enqueue",
        ),
        ("int elsewhere(void); kernel void k(global int *out) {\n *out = elsewhere(); }", "elsewhere"),
    ] {
        let ir = testkit::clang(source, &["-O2", "-cl-std=CL2.0", "-g"]);
        let error = compile(&ir, &vulkan()).map(drop).unwrap_err().to_string();
        assert!(error.to_lowercase().contains(cause) && error.contains(":2:"), "{error}");
    }
}
