; WRITES: OpPtrCastToCrossWorkgroupALTERA
; WRITES: DeviceOnlyALTERA
; READS: addrspacecast ptr addrspace(5)
; WITHOUT: lowered

define ptr addrspace(1) @f(ptr addrspace(5) %p) {
  %r = addrspacecast ptr addrspace(5) %p to ptr addrspace(1)
  ret ptr addrspace(1) %r
}
