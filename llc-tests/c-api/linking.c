// RUN: %cc-with-api %s -o %t && %t > %t.spv
// RUN: spirv-val %t.spv

#include "check.h"

static const char CALLER[] = "declare i32 @seven()\n"
                             "define void @plain(ptr %out) {\n"
                             "  %n = call i32 @seven()\n"
                             "  store i32 %n, ptr %out\n"
                             "  ret void\n"
                             "}\n";
static const char CALLEE[] = "define i32 @seven() { ret i32 7 }";

int main(void) {
  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "kernel", "plain");
  spirvpasses_input inputs[] = {{"caller.ll", TEXT(CALLER)}, {"callee.ll", TEXT(CALLEE)}, {NULL, NULL, 1}};

  spirvpasses_result *alone = ended(SPIRVPASSES_INVALID_INPUT, spirvpasses_link(inputs, 1, options));
  EXPECT(has(spirvpasses_result_text(alone, SPIRVPASSES_LOG, 0), "does not define seven"));
  EXPECT(is(spirvpasses_result_text(alone, SPIRVPASSES_DIAGNOSTIC_INPUT_NAME, 0), "caller.ll"));
  spirvpasses_result_free(alone);
  spirvpasses_result_free(ended(SPIRVPASSES_INVALID_INPUT, spirvpasses_link(inputs, 3, options)));
  spirvpasses_result_free(ended(SPIRVPASSES_INVALID_INPUT, spirvpasses_link(NULL, 1, options)));

  spirvpasses_result *linked = ended(SPIRVPASSES_OK, spirvpasses_link(inputs, 2, options));
  fwrite(spirvpasses_result_data(linked), 1, spirvpasses_result_size(linked), stdout);
  spirvpasses_result_free(ended(SPIRVPASSES_OK, spirvpasses_to_opencl_c(OUTPUT(linked), options)));
  spirvpasses_options_set(options, "kernel", "absent");
  spirvpasses_result_free(ended(SPIRVPASSES_INVALID_OPTION, spirvpasses_to_opencl_c(OUTPUT(linked), options)));
  spirvpasses_result_free(ended(SPIRVPASSES_INVALID_OPTION, spirvpasses_lift(OUTPUT(linked), options)));
  spirvpasses_result_free(linked);
  spirvpasses_options_free(options);
  return 0;
}
