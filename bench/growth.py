"""Shows that cost grows linearly: each shape of input at a large size, and at ten times that."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import CLC, COMPILE, LIFT, Cost, measure, print_table

Lines = Iterator[str]
KERNEL = "define spir_kernel void @k(ptr addrspace(1) %out, i32 %v0) {"


def finish(value: str) -> str:
    return f"store i32 {value}, ptr addrspace(1) %out\nret void\n}}"


def many_functions(count: int) -> Lines:
    for n in range(count):
        inner = f"call spir_func i32 @f{n - 1}(i32 %x)" if n % 8 else "add i32 %x, 1"
        yield f"define internal spir_func i32 @f{n}(i32 %x) {{\n%y = {inner}\n%z = mul i32 %y, {n}\nret i32 %z\n}}"
    yield KERNEL
    yield from (f"%v{n + 1} = call spir_func i32 @f{8 * n + 7}(i32 %v{n})" for n in range(count // 8))
    yield finish(f"%v{count // 8}")


def kernels_that_share_functions(count: int) -> Lines:
    yield "define internal spir_func i32 @f0(i32 %x) {\nret i32 %x\n}"
    for n in range(1, count + 1):
        yield f"define internal spir_func i32 @f{n}(i32 %x) {{\n%y = call spir_func i32 @f{n - 1}(i32 %x)"
        yield f"%z = mul i32 %y, {n}\nret i32 %z\n}}\n{KERNEL.replace('@k', f'@k{n}')}"
        yield f"%v1 = call spir_func i32 @f{count}(i32 %v0)\n{finish('%v1')}"


def one_huge_function(count: int) -> Lines:
    yield KERNEL
    for n in range(count // 4):
        yield f"%a{n} = trunc i32 %v{n} to i24\n%b{n} = mul i24 %a{n}, {n % 1000}\n%c{n} = zext i24 %b{n} to i32"
        yield f"%v{n + 1} = call i32 @llvm.fshl.i32(i32 %c{n}, i32 %v{n}, i32 7)"
    yield finish(f"%v{count // 4}")


def many_blocks(count: int) -> Lines:
    yield f"{KERNEL}\nbr label %b0"
    for n in range(count // 2):
        yield f"b{n}:\n%c{n} = icmp eq i32 %v0, {n}\nbr i1 %c{n}, label %t{n}, label %b{n + 1}"
        yield f"t{n}:\n%old{n} = atomicrmw nand ptr addrspace(1) %out, i32 {n} monotonic\nbr label %b{n + 1}"
    yield f"b{count // 2}:\n{finish('0')}"


def phi_and_pointer_chains(count: int) -> Lines:
    yield f"{KERNEL}\nbr label %b0\nb0:\n%p0 = getelementptr i32, ptr addrspace(1) %out, i32 %v0"
    for n in range(count):
        yield f"%c{n} = icmp eq i32 %v{n}, 5\nbr i1 %c{n}, label %t{n}, label %b{n + 1}"
        yield f"t{n}:\n%q{n} = getelementptr i8, ptr addrspace(1) %p{n}, i64 4\nbr label %b{n + 1}"
        yield f"b{n + 1}:\n%p{n + 1} = phi ptr addrspace(1) [%p{n}, %b{n}], [%q{n}, %t{n}]"
        yield f"%v{n + 1} = phi i32 [%v{n}, %b{n}], [{n}, %t{n}]"
    yield f"%last = load i32, ptr addrspace(1) %p{count}\n{finish('%last')}"


def open_pointer_chain(count: int) -> Lines:
    yield f"{KERNEL}\n%c = icmp eq i32 %v0, 1\n%p0 = select i1 %c, ptr addrspace(1) %out, ptr addrspace(1) null"
    yield from (f"%p{n + 1} = select i1 %c, ptr addrspace(1) %p{n}, ptr addrspace(1) null" for n in range(count))
    yield f"%last = load i32, ptr addrspace(1) %p{count}\n{finish('%last')}"


def loops_in_one_block(count: int) -> Lines:
    yield KERNEL
    yield from (f"%v{n + 1} = atomicrmw nand ptr addrspace(1) %out, i32 %v{n} monotonic" for n in range(count))
    yield finish(f"%v{count}")


def many_allocas(count: int) -> Lines:
    yield f"{KERNEL}\nbr label %b0"
    for n in range(count):
        yield f"b{n}:\n%a{n} = alloca i32\nstore ptr %a{n}, ptr addrspace(1) %out\nbr label %b{n + 1}"
    yield f"b{count}:\n{finish('0')}"


def many_types(count: int) -> Lines:
    yield from (f"%s{n} = type {{ i8, [{n + 1} x i16], i32 }}" for n in range(count))
    yield KERNEL
    for n in range(count):
        yield f"%p{n} = getelementptr %s{n}, ptr addrspace(1) %out, i64 0, i32 2\nstore i32 %v0, ptr addrspace(1) %p{n}"
    yield finish("0")


def large_constant(count: int) -> Lines:
    yield f"@table = addrspace(2) constant [{count} x i32] [{', '.join(f'i32 {n * 7919}' for n in range(count))}]"
    yield f"{KERNEL}\n%p = getelementptr i32, ptr addrspace(2) @table, i32 %v0\n%x = load i32, ptr addrspace(2) %p"
    yield finish("%x")


def wide_switch(count: int) -> Lines:
    yield f"{KERNEL}\nentry:\nswitch i32 %v0, label %end ["
    yield from (f"i32 {3 * n}, label %c{n}" for n in range(count))
    yield "]"
    yield from (f"c{n}:\nbr label %end" for n in range(count))
    yield "end:\n%x = phi i32 [0, %entry], " + ", ".join(f"[{n}, %c{n}]" for n in range(count))
    yield finish("%x")


def much_debug_info(count: int) -> Lines:
    yield KERNEL.replace("{", "!dbg !3 {")
    for n in range(count):
        yield f"%v{n + 1} = mul i32 %v{n}, 3, !dbg !{3 * n + 12}"
        yield f"#dbg_value(i32 %v{n + 1}, !{3 * n + 11}, !DIExpression(), !{3 * n + 12})"
    yield finish(f"%v{count}")
    yield '!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!1}\n!1 = !{i32 2, !"Debug Info Version", i32 3}'
    yield "!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)"
    yield '!2 = !DIFile(filename: "k.cl", directory: ".")\n!4 = !DISubroutineType(types: !{null})'
    yield '!3 = distinct !DISubprogram(name: "k", scope: !2, file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !0)'
    yield '!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)'
    for n in range(count):
        scope = f"!{3 * n + 10}"
        yield f"{scope} = distinct !DILexicalBlock(scope: !3, file: !2, line: {n + 1})"
        yield f'!{3 * n + 11} = !DILocalVariable(name: "v{n}", scope: {scope}, file: !2, line: {n + 1}, type: !5)'
        yield f"!{3 * n + 12} = !DILocation(line: {n + 1}, column: 3, scope: {scope})"


SHAPES: list[tuple[str, Callable[[int], Lines], int]] = [
    ("functions", many_functions, 10_000),
    ("kernels that share as many functions", kernels_that_share_functions, 1_000),
    ("instructions in one block", one_huge_function, 50_000),
    ("blocks", many_blocks, 10_000),
    ("phis and pointers in a chain", phi_and_pointer_chains, 10_000),
    ("selects of a pointer in a chain", open_pointer_chain, 20_000),
    ("atomic loops in one block", loops_in_one_block, 5_000),
    ("blocks with an alloca", many_allocas, 10_000),
    ("distinct types", many_types, 10_000),
    ("words in a constant", large_constant, 100_000),
    ("cases of a switch", wide_switch, 3_000),
    ("variables with debug info", much_debug_info, 10_000),
]


def costs(shape: Callable[[int], Lines], count: int, scratch: Path) -> list[Cost | None]:
    bitcode, spirv = scratch / "growth.bc", scratch / "growth.spv"
    subprocess.run(["llvm-as", "-o", bitcode], input="\n".join(shape(count)).encode(), check=True)
    steps = [(COMPILE, bitcode, spirv), (LIFT, spirv, scratch / "lifted.bc"), (CLC, spirv, scratch / "growth.cl")]
    return [measure(*step) for step in steps]


def cell(small: Cost | None, large: Cost | None) -> str:
    if small is None or large is None:
        return "fails"
    factors = f"{large.seconds / small.seconds:.1f}, {large.mebibytes / small.mebibytes:.1f}"
    return f"{factors} ({large.seconds:.2f} s, {large.mebibytes:.0f} MiB)"


def run(scratch: Path) -> None:
    rows = []
    for name, shape, count in SHAPES:
        small, large = costs(shape, count, scratch), costs(shape, 10 * count, scratch)
        rows.append([f"{count:,} {name}", *map(cell, small, large)])
    print_table(["Ten times", "To SPIR-V", "To LLVM IR", "To OpenCL C"], rows)
