// Walks a tree whose shape the data decides. With LOWERED it recurses, and otherwise it keeps a stack of its own.
#define DEPTH 7

static uint child(uint node, uint side) { return node * 0x2545F491 + side * 0x9E3779B9 + 1; }
static bool is_leaf(uint node, int depth) { return depth == DEPTH || node >> 29 == 0; }

#ifdef LOWERED
static uint walk(uint node, int depth) {
    if (is_leaf(node, depth))
        return node;
    uint left = walk(child(node, 0), depth + 1);
    return (left * 3 ^ walk(child(node, 1), depth + 1)) + node;
}
#else
static uint walk(uint node, int depth) {
    uint nodes[DEPTH], lefts[DEPTH], has_left = 0;
    for (;;) {
        for (; !is_leaf(node, depth); node = child(node, 0)) {
            has_left &= ~(1u << depth);
            nodes[depth++] = node;
        }
        uint result = node;
        for (; depth > 0 && has_left >> (depth - 1) & 1; depth--)
            result = (lefts[depth - 1] * 3 ^ result) + nodes[depth - 1];
        if (depth == 0)
            return result;
        has_left |= 1u << (depth - 1);
        lefts[depth - 1] = result;
        node = child(nodes[depth - 1], 1);
    }
}
#endif

kernel void k(global uint *out, global const uint *in) { out[get_global_id(0)] = walk(in[get_global_id(0)], 0); }
