/* The first frame of every coroutine. It keeps nothing on the stack but a return address that is
   the same for all of them, so nothing of it is ever copied. */
        .text
        .p2align 5
        .skip   16                      /* see coro_context_started */
        .globl  coro_copy_start
        .hidden coro_copy_start
        .type   coro_copy_start, @function
coro_copy_start:                        /* rdi: self, rbx: body, rbp: arg */
        .cfi_startproc
        .cfi_personality 0x1b, coro_catch_abandoning
        .cfi_undefined rip
        mov     %rcx, 0(%rdi)           /* keeps the resumer; see asm_x64/switch.h */
        mov     %rdx, 8(%rdi)
        mov     %r8, 16(%rdi)
        mov     %r9, 24(%rdi)
        mov     %rbp, %rsi
        xor     %ebp, %ebp
        call    *%rbx
        sub     $24, %rsp               /* others still need that return address */
        movq    $0, (%rsp)
        mov     %rax, %rdi
        jmp     coro_copy_finish        /* a call that never returned would upset prediction */
        .cfi_endproc
        .size   coro_copy_start, . - coro_copy_start
        .section .note.GNU-stack, "", @progbits
