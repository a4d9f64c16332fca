//! What LLVM's reader is kept from seeing, and that it sees all the rest.

use ir::trim_bitcode;
use spirvpasses::{Options, compile};
use testkit::{clang, succeed};

const SOURCE: &str = "
    int only_types(global int *p, int n) { return p[n] * n + p[0] * (n + 1) + p[n + 2]; }
    __attribute__((reqd_work_group_size(8, 1, 1)))
    kernel void k(global int *p, global float *q, int n) {
        #pragma nounroll
        for (int i = 0; i < n; i++) p[i] += q[i] * n;
        __builtin_nontemporal_store(n, p);
    }";

fn bitcode(flags: &[&str]) -> Vec<u8> {
    clang(SOURCE, &[flags, &["-Xclang", "-emit-llvm-uselists"]].concat())
}

fn count(tool: &[&str], bitcode: &[u8], part: &str) -> usize {
    String::from_utf8_lossy(&succeed(tool[0], &[&tool[1..], &["-"]].concat(), bitcode)).matches(part).count()
}

#[test]
fn use_lists_and_alias_types_are_hidden_and_other_metadata_is_not() {
    for flags in [&["-O2"][..], &["-O2", "-g"]] {
        let given = bitcode(flags);
        let trimmed = trim_bitcode(&given);
        let use_lists = |bitcode| count(&["llvm-bcanalyzer", "--dump"], bitcode, "    <USELIST_BLOCK");
        assert!(use_lists(&given) > 0);
        assert_eq!(use_lists(&trimmed), 0);
        assert!(count(&["llvm-dis"], &given, ", !tbaa !") > 4);
        let with_more = count(&["llvm-dis"], &given, ", !nontemporal !");
        assert_eq!(count(&["llvm-dis"], &trimmed, ", !tbaa !"), with_more);
        for kept in [", !llvm.loop !", ", !nontemporal !", " !reqd_work_group_size !"] {
            assert!(count(&["llvm-dis"], &given, kept) > 0, "{kept}");
            assert_eq!(count(&["llvm-dis"], &trimmed, kept), count(&["llvm-dis"], &given, kept), "{kept}");
        }
    }
}

#[test]
fn bitcode_gives_the_same_module_as_its_text() {
    for flags in [&["-O0"][..], &["-O2"], &["-O2", "-g"]] {
        let given = bitcode(flags);
        let [trimmed, whole] = [&given, &succeed("llvm-dis", &["-"], &given)]
            .map(|ir| compile(ir, &Options::new()).unwrap().binary());
        assert_eq!(trimmed, whole, "{flags:?}");
    }
}

#[test]
fn damaged_bitcode_is_passed_on_with_no_bit_cleared() {
    let given = bitcode(&["-O2"]);
    let shortened = (0..given.len()).step_by(7).map(|length| given[..length].to_vec());
    let flipped = (0..given.len() * 8).step_by(11).map(|bit| {
        let mut damaged = given.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        damaged
    });
    for damaged in shortened.chain(flipped) {
        let trimmed = trim_bitcode(&damaged);
        assert_eq!(trimmed.len(), damaged.len());
        assert!(damaged.iter().zip(&*trimmed).all(|(before, after)| before & !after == 0));
    }
}
