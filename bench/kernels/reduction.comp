// reduction.cl, in GLSL.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Arguments { Words result, given; };
shared uint sums[64];

void main() {
    uint id = gl_LocalInvocationID.x, value = given.at[gl_GlobalInvocationID.x];
    for (int round = 0; round < 16; round++) {
        sums[id] = value;
        barrier();
        for (uint step = gl_WorkGroupSize.x / 2; step > 0; step /= 2) {
            if (id < step)
                sums[id] += sums[id + step];
            barrier();
        }
        value = value * 3 + sums[0];
        barrier();
    }
    result.at[gl_GlobalInvocationID.x] = value;
}
