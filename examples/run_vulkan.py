"""Compiles LLVM IR in memory, and runs its kernel `squares` on the first Vulkan device: python3 run_vulkan.py squares.ll

It needs the Python package, and the package `vulkan`. The module must have that one kernel, whose only parameter is a
buffer, and no variables in global memory.
"""

import struct
import sys
from pathlib import Path

import vulkan as vk  # type: ignore[import-untyped]

import spirvpasses

ITEMS, GROUP_SIZE = 8, 4
COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
# The package has no names for VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT and VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
BUFFER_WITH_ADDRESS, MEMORY_WITH_ADDRESS = 0x20000, 0x2

try:
    compiled = spirvpasses.compile(Path(sys.argv[1]).read_bytes(), mtriple="spirv64-unknown-vulkan1.3")
except spirvpasses.Error as error:
    sys.exit(f"error: {error}")
interface = compiled.interface or {}
kernel = interface["kernels"][0]

# A device with the features that the module asks for. Each is a field of one of these three structures.
application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
physical = vk.vkEnumeratePhysicalDevices(instance)[0]
families = vk.vkGetPhysicalDeviceQueueFamilyProperties(physical)
family = next(index for index, own in enumerate(families) if own.queueFlags & vk.VK_QUEUE_COMPUTE_BIT)
first, third = vk.VkPhysicalDeviceFeatures(), vk.VkPhysicalDeviceVulkan12Features()
second = vk.VkPhysicalDeviceVulkan11Features(pNext=third)
for name in interface["features"]:
    setattr(next(group for group in (first, second, third) if hasattr(group, name)), name, vk.VK_TRUE)
queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=family, pQueuePriorities=[1.0])]
wanted = vk.VkDeviceCreateInfo(pNext=second, pQueueCreateInfos=queues, pEnabledFeatures=[first])
device = vk.vkCreateDevice(physical, wanted, None)

# A buffer that has an address, in memory that the host can map.
buffer = vk.vkCreateBuffer(device, vk.VkBufferCreateInfo(size=4 * ITEMS, usage=BUFFER_WITH_ADDRESS), None)
needs, kinds = vk.vkGetBufferMemoryRequirements(device, buffer), vk.vkGetPhysicalDeviceMemoryProperties(physical)
kind = next(
    index
    for index, own in enumerate(kinds.memoryTypes)
    if needs.memoryTypeBits >> index & 1 and own.propertyFlags & vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
)
flags = vk.VkMemoryAllocateFlagsInfo(flags=MEMORY_WITH_ADDRESS)
allocation = vk.VkMemoryAllocateInfo(pNext=flags, allocationSize=needs.size, memoryTypeIndex=kind)
memory = vk.vkAllocateMemory(device, allocation, None)
vk.vkBindBufferMemory(device, buffer, memory, 0)
# The package's wrapper of this function drops the result.
located = vk.VkBufferDeviceAddressInfo(buffer=buffer)
address = vk.lib.vkGetBufferDeviceAddress(device, vk.ffi.addressof(located))

# The size of a work-group is three specialization constants, each of which is 1 unless it is set.
code = bytes(compiled)
module = vk.vkCreateShaderModule(device, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None)
width = vk.VkSpecializationMapEntry(constantID=interface["work-group-size-ids"][0], size=4)
group_size = vk.ffi.new("uint32_t *", GROUP_SIZE)
constants = vk.VkSpecializationInfo(pMapEntries=[width], dataSize=4, pData=group_size)
stage = vk.VkPipelineShaderStageCreateInfo(stage=COMPUTE, module=module, pName="squares", pSpecializationInfo=constants)
ranges = [vk.VkPushConstantRange(stageFlags=COMPUTE, size=kernel["push-constant-bytes"])]
layout = vk.vkCreatePipelineLayout(device, vk.VkPipelineLayoutCreateInfo(pPushConstantRanges=ranges), None)
recipe = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
pipeline = vk.vkCreateComputePipelines(device, vk.VK_NULL_HANDLE, 1, [recipe], None)[0]

# The push constants hold the argument, and a global offset that stays zero.
pushed = bytearray(kernel["push-constant-bytes"])
struct.pack_into("Q", pushed, kernel["arguments"][0]["offset"], address)
pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=family), None)
commands = vk.vkAllocateCommandBuffers(device, vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1))[0]
vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
vk.vkCmdPushConstants(commands, layout, COMPUTE, 0, len(pushed), vk.ffi.from_buffer(pushed))
vk.vkCmdDispatch(commands, ITEMS // GROUP_SIZE, 1, 1)
for_host = vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_SHADER_WRITE_BIT, dstAccessMask=vk.VK_ACCESS_HOST_READ_BIT)
stages = vk.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, vk.VK_PIPELINE_STAGE_HOST_BIT
vk.vkCmdPipelineBarrier(commands, *stages, 0, 1, [for_host], 0, None, 0, None)
vk.vkEndCommandBuffer(commands)
queue = vk.vkGetDeviceQueue(device, family, 0)
vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], vk.VK_NULL_HANDLE)
vk.vkQueueWaitIdle(queue)
print(*struct.unpack(f"{ITEMS}I", vk.vkMapMemory(device, memory, 0, 4 * ITEMS, 0)))
