// RUN: %cc-with-api %s -o %t && %t

#include "check.h"

static const char TWO[] = "define spir_kernel void @first(ptr addrspace(1) %out, i16 %n) {\n"
                          "  store i16 %n, ptr addrspace(1) %out\n"
                          "  ret void\n"
                          "}\n"
                          "define spir_kernel void @second(ptr addrspace(3) %tile) {\n"
                          "  store volatile i32 1, ptr addrspace(3) %tile\n"
                          "  ret void\n"
                          "}\n";

static bool lists(const spirvpasses_result *result, spirvpasses_field field, const char *text) {
  for (size_t index = 0; index < spirvpasses_result_count(result, field); index++)
    if (is(spirvpasses_result_text(result, field, index), text)) return true;
  return false;
}

int main(void) {
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_result *plain = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(TWO), options));
  EXPECT(spirvpasses_result_count(plain, SPIRVPASSES_INTERFACE) == 0);

  spirvpasses_options_set(options, "triple", "spirv64-unknown-vulkan1.3");
  spirvpasses_result *result = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(TWO), options));
  EXPECT(has(spirvpasses_result_text(result, SPIRVPASSES_INTERFACE, 0), "\"second\""));
  EXPECT(lists(result, SPIRVPASSES_DEVICE_FEATURE, "bufferDeviceAddress"));
  EXPECT(!lists(result, SPIRVPASSES_DEVICE_FEATURE, "shaderFloat64"));
  EXPECT(is(spirvpasses_result_text(result, SPIRVPASSES_LAUNCHED_KERNEL, 1), "second"));
  EXPECT(spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_BUFFER_BYTES, 0) == -1);

  const char *kinds[] = {"address", "value", "local"};
  EXPECT(spirvpasses_result_count(result, SPIRVPASSES_ARGUMENT_KIND) == 3);
  for (size_t index = 0; index < 3; index++) {
    EXPECT(is(spirvpasses_result_text(result, SPIRVPASSES_ARGUMENT_KIND, index), kinds[index]));
    EXPECT(spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_KERNEL, index) == (index == 2));
    EXPECT((spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_SIZE_ID, index) >= 0) == (index == 2));
  }
  EXPECT(spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_BYTES, 1) == 2);
  EXPECT(spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_OFFSET, 1) ==
         spirvpasses_result_number(result, SPIRVPASSES_ARGUMENT_OFFSET, 0) + 8);

  spirvpasses_result_free(result);
  spirvpasses_result_free(plain);
  spirvpasses_options_free(options);
}
