typedef struct { char tag; float2 pair; } Item;

constant float offsets[4] = {2, 3, 4, 5};

__attribute__((noinline)) static float scaled(Item item, local const float *from) {
  return item.pair.y * from[3 - item.tag];
}

kernel void reverse(global float *values, global int *total, float factor) {
  local float shared[4];
  size_t i = get_global_id(0);
  shared[i] = values[i];
  atomic_add(total, convert_int_sat(values[i]));
  barrier(CLK_LOCAL_MEM_FENCE);
  Item item = {i, (float2)(0, factor)};
  values[i] = scaled(item, shared) + offsets[i];
}
