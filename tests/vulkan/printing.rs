//! `printf`, whose arguments the host formats.

use testkit::{Argument, Launch};

use crate::built;

#[test]
fn numbers_vectors_and_strings_are_printed() {
    let source = r#"kernel void k(int n, long wide, float x) {
        printf("%d %ld %c %.2f %s %v3d%%\n", n, wide, 'a' + n, x, n > 1 ? "many" : "one", (int3)(n, -n, 7));
        printf("end\n");
    }"#;
    for program in built(source) {
        program.run(
            "k",
            Launch::ONE,
            &[Argument::value(2), Argument::value(-1i64 << 40), Argument::value(1.5f32)],
        );
        assert_eq!(program.printed(), "2 -1099511627776 c 1.50 many 2,-2,7%\nend\n");
    }
}

#[test]
fn a_full_buffer_drops_whole_calls_and_says_so() {
    let source = r#"kernel void k(global int *failures) {
        int16 wide = get_global_id(0);
        if (printf("%v16d\n", wide) != 0) atomic_inc(failures);
    }"#;
    const CALLS: usize = 20_480;
    for program in built(source) {
        let memory = program.run("k", Launch { global: &[CALLS], local: &[64] }, &[Argument::zeros(4)]);
        let (failures, printed) = (testkit::from_bytes::<u32>(&memory[0])[0] as usize, program.printed());
        assert!(failures > 0 && printed.lines().count() == CALLS - failures, "{failures} calls failed");
        assert!(printed.lines().all(|line| line.split(',').all(|lane| line.starts_with(lane))));
    }
}
