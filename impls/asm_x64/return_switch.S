/* See coro/backend/return_switch.h. A suspended stack, from its saved stack pointer up:
       [ r15 | r14 | r13 | r12 | rbx | rbp | return address ]
   Both stacks have this shape at the swap, so one unwind table is right throughout. */
#ifdef CORO_RETURN_SWITCH
        .text
        .p2align 6
        .globl  coro_swap
        .type   coro_swap, @function
coro_swap:                              /* rdi: context, rsi: value */
        .cfi_startproc
        .irp    register, rbp, rbx, r12, r13, r14, r15
        push    %\register
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset \register, 0
        .endr
        mov     (%rdi), %rcx
        mov     %rsp, (%rdi)
        mov     %rcx, %rsp
        .irp    register, r15, r14, r13, r12, rbx, rbp
        pop     %\register
        .cfi_adjust_cfa_offset -8
        .cfi_restore \register
        .endr
        mov     %rsi, %rax
        ret
        .cfi_endproc
        .size   coro_swap, . - coro_swap

        .globl  coro_first_frame
        .type   coro_first_frame, @function
coro_first_frame:                       /* rdi: top, rsi: context, rdx: main */
        .cfi_startproc
        lea     -56(%rdi), %rax
        mov     %rsi, 24(%rax)          /* r12 */
        mov     %rdx, 32(%rax)          /* rbx */
        movq    $0, 40(%rax)            /* rbp */
        lea     1f(%rip), %rcx
        mov     %rcx, 48(%rax)
        ret
        .cfi_endproc
        .size   coro_first_frame, . - coro_first_frame

        .type   coro_start, @function
coro_start:
        .cfi_startproc
        .cfi_undefined rip
        nop                             /* unwinders look up the byte before a return address */
1:      mov     %r12, %rdi
        call    *%rbx
        ud2
        .cfi_endproc
        .size   coro_start, . - coro_start
#endif
        .section .note.GNU-stack, "", @progbits
