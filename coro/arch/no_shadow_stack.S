/* An object with no code, which does not claim to support a hardware shadow stack. A linker marks
   its output with a feature only if every object has it, so this one keeps the mark off whatever is
   linked with a library that switches stacks, however the other objects were compiled. */
        .section .rodata
        .weak   coro_no_shadow_stack
        .hidden coro_no_shadow_stack
coro_no_shadow_stack:
        .byte   0

#ifdef __aarch64__
/* It must not cost the others their branch targets and signed returns. */
        .section .note.gnu.property, "a", %note
        .p2align 3
        .long   4, 16, 5                /* sizes of the name and of the rest; a property note */
        .asciz  "GNU"
        .long   0xc0000000, 4           /* the features that all objects must have; its size */
        .long   3, 0                    /* BTI and PAC, without GCS; padding */
#endif
        .section .note.GNU-stack, "", %progbits
