// Divides floats with correct rounding. Without LOWERED it goes by way of double, whose division is always exact.
#pragma OPENCL FP_CONTRACT OFF
static float quotient(float a, float b, double one) {
#ifdef LOWERED
    return a / b;
#else
    // The factor keeps the compiler from narrowing the division to float again.
    return a * one / b;
#endif
}

kernel void k(global float *out, global const uint *in) {
    float value = in[get_global_id(0)] >> 8, sum = 0;
    for (int i = 0; i < 200; i++)
        sum += quotient(value, sum + i + 1, get_work_dim());
    out[get_global_id(0)] = sum;
}
