/* Compiles LLVM IR in memory, and runs its kernel `squares` on the first Vulkan device.
 *
 *   cc run_vulkan.c $(pkg-config --cflags --libs spirvpasses vulkan) -o run_vulkan
 *   ./run_vulkan squares.ll
 *
 * The module must have that one kernel, whose only parameter is a buffer, and no variables in global memory.
 */

#include <spirvpasses.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { ITEMS = 8, GROUP_SIZE = 4 };

static void fail(const char *what, const char *which) {
  fprintf(stderr, "%s %s\n", what, which);
  exit(1);
}

#define CHECK(call) ((call) < VK_SUCCESS ? fail("Vulkan fails in", #call) : (void)0)

static spirvpasses_result *compile(const char *path) {
  static char ir[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file)
    fail("cannot open", path);
  size_t size = fread(ir, 1, sizeof ir, file);
  fclose(file);

  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "mtriple", "spirv64-unknown-vulkan1.3");
  spirvpasses_result *spirv = spirvpasses_compile(ir, size, options);
  spirvpasses_options_free(options);

  fputs(spirvpasses_result_text(spirv, SPIRVPASSES_LOG, 0), stderr);
  if (spirvpasses_result_status(spirv) != SPIRVPASSES_OK)
    exit(1);
  return spirv;
}

/* It has the features that the module asks for, and one queue of the family. */
static VkDevice open_device(VkPhysicalDevice physical, uint32_t family, const spirvpasses_result *spirv) {
  VkPhysicalDeviceVulkan12Features later = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures first = {0};
  for (size_t index = 0; index < spirvpasses_result_count(spirv, SPIRVPASSES_DEVICE_FEATURE); index++) {
    const char *name = spirvpasses_result_text(spirv, SPIRVPASSES_DEVICE_FEATURE, index);
    if (!strcmp(name, "bufferDeviceAddress"))
      later.bufferDeviceAddress = VK_TRUE;
    else if (!strcmp(name, "shaderInt64"))
      first.shaderInt64 = VK_TRUE;
    else
      fail("this example does not know the feature", name);
  }
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &later,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &first};
  VkDevice device;
  CHECK(vkCreateDevice(physical, &wanted, NULL, &device));
  return device;
}

static uint32_t compute_family(VkPhysicalDevice physical) {
  VkQueueFamilyProperties families[16];
  uint32_t count = 16, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    family++;
  return family;
}

/* A buffer that has an address, in memory that the host can map. */
static VkBuffer create_buffer(VkPhysicalDevice physical, VkDevice device, VkDeviceMemory *memory) {
  VkBufferCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = ITEMS * sizeof(uint32_t),
                               .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer buffer;
  CHECK(vkCreateBuffer(device, &wanted, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t kind = 0; /* Vulkan promises that there is one. */
  while (!(needs.memoryTypeBits >> kind & 1 && kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    kind++;
  VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, kind};
  CHECK(vkAllocateMemory(device, &allocation, NULL, memory));
  CHECK(vkBindBufferMemory(device, buffer, *memory, 0));
  return buffer;
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const spirvpasses_result *spirv) {
  VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = spirvpasses_result_size(spirv),
                                   .pCode = spirvpasses_result_data(spirv)};
  VkShaderModule module;
  CHECK(vkCreateShaderModule(device, &code, NULL, &module));
  /* The size of a work-group is three specialization constants, each of which is 1 unless it is set. */
  VkSpecializationMapEntry width = {spirvpasses_result_number(spirv, SPIRVPASSES_WORK_GROUP_SIZE_ID, 0), 0, 4};
  VkSpecializationInfo constants = {1, &width, 4, &(uint32_t){GROUP_SIZE}};
  VkComputePipelineCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .module = module,
                                                  .pName = "squares",
                                                  .pSpecializationInfo = &constants},
                                        .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &wanted, NULL, &pipeline));
  vkDestroyShaderModule(device, module, NULL);
  return pipeline;
}

static void launch(VkDevice device, uint32_t family, const spirvpasses_result *spirv, VkDeviceAddress address) {
  /* The push constants hold the argument, and a global offset that stays zero. */
  char pushed[128] = {0};
  memcpy(pushed + spirvpasses_result_number(spirv, SPIRVPASSES_ARGUMENT_OFFSET, 0), &address, sizeof address);
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               spirvpasses_result_number(spirv, SPIRVPASSES_PUSH_CONSTANT_BYTES, 0)};
  VkPipelineLayoutCreateInfo ranges = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(device, &ranges, NULL, &layout));
  VkPipeline pipeline = create_pipeline(device, layout, spirv);

  VkCommandPool pool;
  VkCommandPoolCreateInfo for_family = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
  CHECK(vkCreateCommandPool(device, &for_family, NULL, &pool));
  VkCommandBuffer commands;
  VkCommandBufferAllocateInfo one = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device, &one, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, range.size, pushed);
  vkCmdDispatch(commands, ITEMS / GROUP_SIZE, 1, 1);
  VkMemoryBarrier for_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &for_host, 0,
                       NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(device, family, 0, &queue);
  VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
  vkDestroyCommandPool(device, pool, NULL);
  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyPipelineLayout(device, layout, NULL);
}

int main(int count, char **arguments) {
  if (count != 2)
    fail("usage:", "run_vulkan squares.ll");
  spirvpasses_result *spirv = compile(arguments[1]);

  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&wanted, NULL, &instance));
  VkPhysicalDevice physical;
  uint32_t found = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &found, &physical));
  if (!found)
    fail("there is no", "Vulkan device");
  uint32_t family = compute_family(physical);
  VkDevice device = open_device(physical, family, spirv);

  VkDeviceMemory memory;
  VkBufferDeviceAddressInfo out = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, create_buffer(physical, device, &memory)};
  launch(device, family, spirv, vkGetBufferDeviceAddress(device, &out));
  void *values;
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &values));
  for (int index = 0; index < ITEMS; index++)
    printf("%u%c", ((uint32_t *)values)[index], index + 1 < ITEMS ? ' ' : '\n');

  vkDestroyBuffer(device, out.buffer, NULL);
  vkFreeMemory(device, memory, NULL);
  vkDestroyDevice(device, NULL);
  vkDestroyInstance(instance, NULL);
  spirvpasses_result_free(spirv);
  return 0;
}
