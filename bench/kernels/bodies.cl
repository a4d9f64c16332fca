// The pull of 512 bodies on each of the others.
#pragma OPENCL FP_CONTRACT OFF
static float3 place(uint bits) { return convert_float3((uint3)(bits, bits >> 10, bits >> 20) & 1023); }

kernel void k(global float *out, global const uint *in) {
    float3 own = place(in[get_global_id(0)]), pull = 0;
    for (int i = 0; i < 512; i++) {
        float3 apart = place(in[i]) - own;
        float inverse = rsqrt(dot(apart, apart) + 1);
        pull += apart * (inverse * inverse * inverse);
    }
    out[get_global_id(0)] = pull.x + pull.y + pull.z;
}
