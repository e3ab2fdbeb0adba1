/* The routines of libboost_context that have C linkage. */
#ifndef CORO_BOOST_FCONTEXT_H
#define CORO_BOOST_FCONTEXT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void *fcontext;

typedef struct {
    fcontext from;
    void *data;
} fcontext_transfer;

fcontext make_fcontext(void *top, size_t size, void (*entry)(fcontext_transfer));
fcontext_transfer jump_fcontext(fcontext to, void *data);
fcontext_transfer ontop_fcontext(fcontext to, void *data,
                                 fcontext_transfer (*call)(fcontext_transfer));

#ifdef __cplusplus
}
#endif

#endif
