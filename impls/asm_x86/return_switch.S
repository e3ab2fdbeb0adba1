/* See coro/backend/return_switch.h. A suspended stack, from its saved stack pointer up:
       [ edi | esi | ebx | ebp | return address ]
   Both stacks have this shape at the swap, so one unwind table is right throughout. */
#ifdef CORO_RETURN_SWITCH
        .text
        .p2align 6
        .globl  coro_swap
        .type   coro_swap, @function
coro_swap:                              /* on the stack: context, value */
        .cfi_startproc
        mov     4(%esp), %edx
        mov     8(%esp), %eax
        .irp    register, ebp, ebx, esi, edi
        push    %\register
        .cfi_adjust_cfa_offset 4
        .cfi_rel_offset \register, 0
        .endr
        mov     (%edx), %ecx
        mov     %esp, (%edx)
        mov     %ecx, %esp
        .irp    register, edi, esi, ebx, ebp
        pop     %\register
        .cfi_adjust_cfa_offset -4
        .cfi_restore \register
        .endr
        ret
        .cfi_endproc
        .size   coro_swap, . - coro_swap

        .globl  coro_first_frame
        .type   coro_first_frame, @function
coro_first_frame:                       /* on the stack: top, context, main */
        .cfi_startproc
        mov     4(%esp), %eax
        sub     $36, %eax               /* the frame, and 16 bytes for main's argument */
        mov     8(%esp), %ecx
        mov     %ecx, 20(%eax)
        mov     12(%esp), %ecx
        mov     %ecx, 8(%eax)           /* ebx */
        movl    $0, 12(%eax)            /* ebp */
        call    0f
0:      .cfi_adjust_cfa_offset 4
        pop     %ecx
        .cfi_adjust_cfa_offset -4
        add     $1f - 0b, %ecx
        mov     %ecx, 16(%eax)
        ret
        .cfi_endproc
        .size   coro_first_frame, . - coro_first_frame

        .type   coro_start, @function
coro_start:
        .cfi_startproc
        .cfi_undefined eip
        nop                             /* unwinders look up the byte before a return address */
1:      call    *%ebx
        ud2
        .cfi_endproc
        .size   coro_start, . - coro_start
#endif
        .section .note.GNU-stack, "", @progbits
