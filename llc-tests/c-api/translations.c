// RUN: %cc-with-api %s -o %t && %t > %t.spv
// RUN: spirv-val --target-env spv1.2 %t.spv
// The header is C++ too.
// RUN: c++ -fsyntax-only -Wall -Werror -xc++ %root/crates/capi/include/spirvpasses.h

#include "check.h"

static bool lists(const spirvpasses_result *result, spirvpasses_field field, const char *name) {
  for (size_t i = 0; i < spirvpasses_result_count(result, field); ++i)
    if (is(spirvpasses_result_text(result, field, i), name))
      return true;
  return false;
}

static void report(const spirvpasses_result *spirv) {
  spirvpasses_result *it = ended(SPIRVPASSES_OK, spirvpasses_report(OUTPUT(spirv)));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_SPIRV_VERSION, 0), "1.2"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_MEMORY_MODEL, 0), "OpenCL"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_ADDRESSING_MODEL, 0), "Physical64"));
  EXPECT(lists(it, SPIRVPASSES_CAPABILITY, "Float64") && !lists(it, SPIRVPASSES_CAPABILITY, "Shader"));
  EXPECT(spirvpasses_result_count(it, SPIRVPASSES_EXTENSION) == 1);
  EXPECT(lists(it, SPIRVPASSES_EXTENSION, "SPV_KHR_bit_instructions"));
  EXPECT(lists(it, SPIRVPASSES_INSTRUCTION_SET, "OpenCL.std"));
  EXPECT(has(spirvpasses_result_data(it), "Version: 1.2"));
  spirvpasses_result_free(it);
}

static void constants(const spirvpasses_result *spirv) {
  spirvpasses_result *it = ended(SPIRVPASSES_OK, spirvpasses_specialization_constants(OUTPUT(spirv)));
  EXPECT(spirvpasses_result_count(it, SPIRVPASSES_CONSTANT_ID) == 2);
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_CONSTANT_ID, 0) == 7);
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_CONSTANT_SIZE, 1) == 8);
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_CONSTANT_TYPE, 1), "f64"));
  /* Past the end, of the other kind, and unknown. */
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_CONSTANT_ID, 2) == -1);
  EXPECT(!spirvpasses_result_text(it, SPIRVPASSES_CONSTANT_ID, 0));
  EXPECT(spirvpasses_result_count(it, 123456) == 0 && !spirvpasses_result_text(it, 123456, 0));
  spirvpasses_result_free(it);
}

static void lift(const spirvpasses_result *spirv, spirvpasses_options *options) {
  spirvpasses_result *bitcode = ended(SPIRVPASSES_OK, spirvpasses_lift(OUTPUT(spirv), NULL));
  EXPECT(!memcmp(spirvpasses_result_data(bitcode), "BC", 2));
  spirvpasses_result_free(ended(SPIRVPASSES_OK, spirvpasses_compile(OUTPUT(bitcode), options)));
  spirvpasses_result_free(bitcode);

  spirvpasses_options_set(options, "output", "text");
  spirvpasses_options_set(options, "spirv-target-env", "SPV-IR");
  spirvpasses_options_set(options, "spirv-gen-kernel-arg-name-md", "true");
  spirvpasses_result *text = ended(SPIRVPASSES_OK, spirvpasses_lift(OUTPUT(spirv), options));
  const char *ir = spirvpasses_result_data(text);
  EXPECT(strlen(ir) == spirvpasses_result_size(text));
  EXPECT(has(ir, "2222") && !has(ir, "1111") && has(ir, "!kernel_arg_name"));
  spirvpasses_result_free(text);
}

static void opencl_c(const spirvpasses_result *spirv, const spirvpasses_options *options) {
  spirvpasses_result *it = ended(SPIRVPASSES_OK, spirvpasses_to_opencl_c(OUTPUT(spirv), options));
  const char *source = spirvpasses_result_data(it), *name = spirvpasses_result_text(it, SPIRVPASSES_KERNEL_NAME, 0);
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_BUILD_OPTIONS, 0), "-cl-std=CL1.2"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_ENTRY_POINT, 0), "fill.all"));
  EXPECT(name && !has(name, ".") && has(source, name) && has(source, "2222"));
  /* The renaming is a warning. */
  EXPECT(spirvpasses_result_number(it, SPIRVPASSES_DIAGNOSTIC_STATUS, 0) == SPIRVPASSES_OK);
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_LOG, 0), "warning: "));
  spirvpasses_result_free(it);
}

static void explain(void) {
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "explain", "true");
  spirvpasses_result *it = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(KERNEL), options));
  size_t i = 0;
  for (; !is(spirvpasses_result_text(it, SPIRVPASSES_REASON_NAME, i), "Float64"); ++i)
    EXPECT(i < spirvpasses_result_count(it, SPIRVPASSES_REASON_NAME));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_REASON_TOPIC, i), "capability"));
  EXPECT(is(spirvpasses_result_text(it, SPIRVPASSES_REASON_FUNCTION, i), "fill.all"));
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_REASON_INSTRUCTION, i), "double"));
  EXPECT(has(spirvpasses_result_text(it, SPIRVPASSES_EXPLANATION, 0),
             spirvpasses_result_text(it, SPIRVPASSES_REASON_CAUSE, i)));
  spirvpasses_result_free(it);

  spirvpasses_options_set(options, "avoid-spirv-capabilities", "Float64");
  it = spirvpasses_compile(TEXT(KERNEL), options);
  EXPECT(spirvpasses_result_status(it) && has(spirvpasses_result_text(it, SPIRVPASSES_LOG, 0), "Float64"));
  spirvpasses_result_free(it);
  spirvpasses_options_free(options);
}

int main(void) {
  unsigned major, minor, patch;
  EXPECT(sscanf(spirvpasses_version(), "%u.%u.%u", &major, &minor, &patch) == 3);
  EXPECT(spirvpasses_llvm_version() == LLVM_MAJOR);

  const int32_t value = 2222;
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "spirv-version", "1.2");
  spirvpasses_options_set(options, "spirv-ext", "+SPV_KHR_bit_instructions");
  spirvpasses_options_specialize(options, 7, &value, sizeof value);

  spirvpasses_result *spirv = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(KERNEL), options));
  EXPECT(*(const uint32_t *)spirvpasses_result_data(spirv) == 0x07230203);
  EXPECT(is(spirvpasses_result_text(spirv, SPIRVPASSES_LOG, 0), ""));
  fwrite(spirvpasses_result_data(spirv), 1, spirvpasses_result_size(spirv), stdout);

  explain();
  report(spirv);
  constants(spirv);
  opencl_c(spirv, options);
  lift(spirv, options);

  spirvpasses_result *assembly = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(KERNEL), options));
  EXPECT(has(spirvpasses_result_data(assembly), "OpBitReverse"));
  spirvpasses_result_free(assembly);
  spirvpasses_result_free(spirv);
  spirvpasses_options_free(options);
}
