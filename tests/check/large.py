#!/usr/bin/env python3
"""large.py CHECKER FOLDER MEGABYTES...: the checker's CPU time and memory on that much code.

It is the hard case: every function may switch, and keeps a thread-local's address and a lock up to
a loop, so all of the code is followed, and more than once. One function in 10,000 has a hazard."""
import json
import os
import pathlib
import subprocess
import sys

FUNCTION = r'''
.macro function number, callee, wrong
.p2align 4
f\number: .cfi_startproc
    push %rbx; push %rbp; push %r12; sub $32, %rsp
    .cfi_def_cfa_offset 64
    mov %rdi, %rbx; mov %rsi, 8(%rsp)
1:  mov %fs:0, %rbp; lea 16(%rbx), %rdi; call pthread_mutex_lock
    .incbin "middle"
    lea 16(%rbx), %rdi; call pthread_mutex_unlock
    mov %rbx, %rdi; mov 8(%rsp), %rsi; call \callee
    .if \wrong
    incq -64(%rbp)
    .endif
    cmpq $0, (%rbx); jne 1b
    add $32, %rsp; pop %r12; pop %rbp; pop %rbx; ret
    .cfi_endproc
.endm
'''
# Assembled once, which saves minutes.
MIDDLE = '''
    .rept 8
    mov 8(%rbx), %rax; test %rax, %rax; je 2f
    add -64(%rbp), %rax; imul $3, %rax, %r12; mov %r12, 16(%rsp)
2:  lea 1(%rax), %rdx; mov %rdx, (%rbx); xor %ecx, %ecx
    .endr
'''
BYTES_EACH, RARITY = 352, 10000


def build(folder, megabytes):
    """One chain of calls, as deep as there are functions."""
    count = int(megabytes * 1e6) // BYTES_EACH + 1
    lines = (f"function {n}, {f'f{n + 1}' if n + 1 < count else 'swapcontext'}, "
             f'{int(n % RARITY == 0)}\n' for n in range(count))
    subprocess.run(['as', '-o', 'middle.o'], input=MIDDLE, text=True, cwd=folder, check=True)
    subprocess.run(['objcopy', '-Obinary', '-j.text', 'middle.o', 'middle'], cwd=folder, check=True)
    source, library = folder / 'large.s', folder / 'large.so'
    source.write_text(FUNCTION + ''.join(lines) + '.section .note.GNU-stack, "", @progbits\n')
    subprocess.run(['cc', '-shared', source.name, '-o', library.name], cwd=folder, check=True)
    return library, len(range(0, count, RARITY))


def main(checker, folder, *sizes):
    for megabytes in map(float, sizes):
        library, hazards = build(pathlib.Path(folder), megabytes)
        child = subprocess.Popen([checker, '--json', library], stdout=subprocess.PIPE)
        answer = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
        assert answer['status'] == 1 and len(answer['findings']) == hazards, answer['files']
        print(f'{megabytes:g} MB: {usage.ru_utime + usage.ru_stime:.1f} CPU seconds, '
              f'{usage.ru_maxrss / 1000:.0f} MB')


if __name__ == '__main__':
    main(*sys.argv[1:])
