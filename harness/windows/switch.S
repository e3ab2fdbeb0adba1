/* What C cannot say, in the Windows x64 convention: arguments in rcx and rdx. */
        .text

/* The 2003 switch. A suspended stack, from its saved stack pointer up:
       [ xmm6 ... xmm15 | padding | r15 r14 r13 r12 rsi rdi rbx rbp | return address ]
   Windows keeps rsi, rdi and those ten vector registers across a call, which Linux does not. */
        .globl  swap_stacks
swap_stacks:
        .irp    register, rbp, rbx, rdi, rsi, r12, r13, r14, r15
        push    %\register
        .endr
        sub     $168, %rsp
        .irp    n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movups  %xmm\n, (\n - 6) * 16(%rsp)
        .endr
        xchg    %rsp, (%rcx)
        .irp    n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movups  (\n - 6) * 16(%rsp), %xmm\n
        .endr
        add     $168, %rsp
        .irp    register, r15, r14, r13, r12, rsi, rdi, rbx, rbp
        pop     %\register
        .endr
        mov     %rbx, %rcx              /* a new task's argument */
        ret

/* gcc has no __try. */
        .globl  call_with_frame_handler
        .seh_proc call_with_frame_handler
call_with_frame_handler:
        sub     $40, %rsp
        .seh_stackalloc 40
        .seh_endprologue
        .seh_handler frame_handler, @except
        call    *%rcx
        nop                             /* an epilogue has no handler */
        add     $40, %rsp
        ret
        .seh_endproc

/* What Microsoft's compiler does on entering a large frame. gcc calls a __chkstk of its own. */
        .globl  probe_large_frame
probe_large_frame:
        mov     %rdx, %rax
        jmp     *%rcx
