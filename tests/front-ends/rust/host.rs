//! Prints what the programs give on the host.

mod programs;

fn main() {
    let input: Vec<u32> = (1..=64u32).map(|number| number.wrapping_mul(2654435761)).collect();
    macro_rules! print_all {
        ($($name:ident)*) => {$(
            (0..input.len()).for_each(|id| println!("{} {id} {}", stringify!($name), programs::$name(&input, id)));
        )*};
    }
    programs::for_each_program!(print_all);
}
