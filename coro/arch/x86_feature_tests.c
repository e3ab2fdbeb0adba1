/* backend/x86_clobbers.h asks gcc whether calls to these fold to a constant, and never uses a
   result. At -Og, or when it counts for coverage or a profile, gcc leaves such calls in the
   program. They are in assembly so that link-time optimisation cannot see them and change the
   answer. */
#include "../coro.h"

#ifdef CORO_X86_CLOBBERS_H
__asm__(".pushsection .text\n"
        ".irp name, with_avx2, with_avx512f, with_apxf, unknown, identity, call_first, "
        "call_second, call_third\n"
        ".weak coro_x86_\\name\n .type coro_x86_\\name, @function\n coro_x86_\\name:\n"
        ".endr\n"
        "ret\n"
        ".popsection");
#endif
