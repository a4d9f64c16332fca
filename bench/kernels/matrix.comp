// matrix.cl, in GLSL.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Arguments { Words result, given; };

void main() {
    uint row = gl_GlobalInvocationID.x / 256, column = gl_GlobalInvocationID.x % 256;
    float sum = 0;
    for (int round = 0; round < 4; round++)
        for (int i = 0; i < 256; i++)
            sum += float(given.at[row * 256 + i] >> 28) * float(given.at[i * 256 + column] & (15 - round));
    result.at[gl_GlobalInvocationID.x] = floatBitsToUint(sum);
}
