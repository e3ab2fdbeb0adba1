#include "../backend/storage.h"
#include "../stack/chunk.h"

#ifdef CORO_BACKEND_FACTS_HEADER
#include CORO_BACKEND_FACTS_HEADER
#endif

_Static_assert(sizeof(coro_fact) == 40 && offsetof(coro_process_state, layout) == 0,
               "coro-gdb.py finds and reads the table so");

#ifndef CORO_RESUMERS_REGISTERS
#define CORO_RESUMERS_REGISTERS CORO_SAVED_REGISTERS
#endif

const coro_fact coro_layout[] = {
    CORO_FACT("format", 1),
    CORO_FACT("guard", CORO_GUARD_SIZE),
    CORO_OFFSET("coro.state", coro, state),
    CORO_FACT("state.tags", CORO_STATE_TAGS),
    CORO_FACT("state.done", CORO_STATE_DONE),
    CORO_FACT("state.running", CORO_STATE_RUNNING),
#ifndef CORO_BACKEND_RUNS_BODY
    CORO_OFFSET("coro.body", coro, body),
    CORO_OFFSET("coro.started", coro, started),
#endif
#if CORO_HAS(CORO_KERNEL_THREAD)
    CORO_OFFSET("thread.coroutine", coro_thread, current),
#endif
#ifdef CORO_BACKEND_POOLED_STACK
    CORO_OFFSET("coro.stack_size", coro, stack_size),
    CORO_FACT("coro.to_stack", CORO_BLOCK_SIZE),
    CORO_OFFSET("stack.low", coro_stack, low),
    CORO_OFFSET("stack.use", coro_stack, use),
    CORO_FACT("use.borrowed", CORO_STACK_BORROWED),

    CORO_OFFSET("process.chunks", coro_process_state, chunks.every_record),
    CORO_OFFSET("chunk.next", coro_chunk, earlier),
    CORO_OFFSET("chunk.negated_base", coro_chunk, hidden_base),
    CORO_OFFSET("chunk.stride", coro_chunk, stride),
    CORO_OFFSET("chunk.slots", coro_chunk, slots),
    CORO_OFFSET("chunk.vacant", coro_chunk, vacant),
    CORO_OFFSET("chunk.record_to_end", coro_chunk, record_to_end),

    CORO_FACT("size_classes", CORO_SIZE_CLASSES),
    CORO_OFFSET("process.idle", coro_process_state, pool.of_class),
    CORO_FACT("idle.size", sizeof(struct coro_idle_stacks)),
    CORO_OFFSET("idle.slots", struct coro_idle_stacks, slots),
    CORO_OFFSET("idle.count", struct coro_idle_stacks, count),
    CORO_OFFSET("process.enrolments", coro_process_state, threads),
    CORO_OFFSET("enrolment.next", coro_enrolment, next),
    CORO_OFFSET("enrolment.caches", coro_enrolment, caches.of_class),
    CORO_OFFSET("cache.bottom", coro_stack_cache, bottom),
    CORO_OFFSET("cache.top", coro_stack_cache, top),
#endif
#ifdef CORO_BACKEND_FACTS
    CORO_BACKEND_FACTS,
#endif
#ifdef CORO_SAVED_REGISTERS
    CORO_FACT("own registers", 0),
    CORO_SAVED_REGISTERS,
    CORO_FACT("resumer's registers", 0),
    CORO_RESUMERS_REGISTERS,
#endif
    CORO_FACT("", 0),
};
