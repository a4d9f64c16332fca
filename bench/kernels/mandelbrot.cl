// A loop whose length differs between work-items.
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint *out, global const uint *in) {
    double x0 = get_global_id(0) % 256 / 96.0 - 2, y0 = get_global_id(0) / 256 / 128.0 - 1, x = 0, y = 0;
    uint steps = 0;
    for (; steps < 2000 && x * x + y * y < 4; steps++) {
        double next = x * x - y * y + x0;
        y = 2 * x * y + y0;
        x = next;
    }
    out[get_global_id(0)] = steps;
}
