//! A kernel full of hints computes what it would without them.

use testkit::{Argument, Device, Launch};

use crate::*;

const SOURCE: &str = r#"
    #define NOTE(text) __attribute__((annotate(text)))
    typedef struct { int low NOTE("{numbanks:2}"); int high NOTE("field"); } Pair;
    typedef struct { int value NOTE("{6442:\"0,1\"}{6442:\"1,1\"}"); } Cached;
    NOTE("table") constant int weights[4] = {1, 2, 3, 4};

    NOTE("helper") static inline void add(global int *__restrict to, const global Cached *__restrict from) {
        *to += from->value;
    }

    kernel void k(global int *out, global Cached *in, volatile global float *ratio, int n) {
        Pair pair NOTE("{register:1}") = {0, 0};
        _Pragma("unroll 2") for (int i = 0; i < n; i++) {
            _Pragma("nounroll") for (int j = 0; j <= i; j++) pair.low += weights[j & 3];
            if (__builtin_expect(in[i].value == 3, 0)) pair.high += 100;
        }
        __builtin_nontemporal_store(pair.low + pair.high, out);
        add(out, in + 4);
        ratio[0] = ratio[0] / ratio[1] + ratio[1] * 2.0f;
    }"#;

#[test]
fn hints_change_no_result() {
    for (language, extensions) in [
        ("-cl-std=CL1.2", ""),
        ("-cl-std=clc++2021", ""),
        ("-cl-std=CL2.0", "INTEL_cache_controls INTEL_memory_access_aliasing"),
        (
            "-cl-std=CL1.2",
            "INTEL_fp_fast_math_mode INTEL_fp_max_error INTEL_optnone INTEL_unstructured_loop_controls",
        ),
    ] {
        for level in ["-O0", "-O2"] {
            let ir = testkit::clang(SOURCE, &[language, level, "-ffp-contract=fast"]);
            written(&ir, &with(extensions)).has(&["UserSemantic \"field\"", "OpLoopMerge", "Nontemporal"]);
            let Some(device) = Device::get() else { return };
            let program = device.build(&compiled(&ir, &with(extensions)).binary());
            let program = program.unwrap_or_else(|log| panic!("{language} {level} {extensions}: {log}"));
            let arguments = [
                Argument::zeros(4),
                Argument::buffer(&[1, 2, 3, 4, 5]),
                Argument::buffer(&[6.0f32, 2.0]),
                Argument::value(5),
            ];
            let results = program.run("k", Launch::ONE, &arguments);
            assert_eq!(testkit::from_bytes::<i32>(&results[0]), [1 + 3 + 6 + 10 + 11 + 100 + 5]);
            assert!((testkit::from_bytes::<f32>(&results[2])[0] - 7.0).abs() < 1e-5);
        }
    }
}
