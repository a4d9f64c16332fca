/* The launch and the input of every program. The hosts in Rust and Python have the same. */

enum { ITEMS = 64, GROUP = 16 };
#define INPUT(id) (((id) + 1) * 2654435761u)
