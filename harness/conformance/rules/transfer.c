/* Symmetric transfer. The first one under a resume and the later ones take different paths. */
#include "../common.h"

RULE(transfer, 0, "the target takes the caller's place, and its yield or return is the step") {
    coro *target = with_cleanup(make(echo, 1), 1), *c = with_cleanup(make(relay, target), 2);
    relayed = VALUE(8);
    EXPECT_YIELD(c, 0, 1);
    EXPECT_EQUAL(coro_status(c), CORO_SUSPENDED);
    EXPECT_YIELD(c, target, 8);
    EXPECT_YIELD(target, 9, 9);
    relayed = VALUE(STOP);
    EXPECT_RETURN(c, target, STOPPED);
    EXPECT_EQUAL(trail, 1);
    EXPECT_EQUAL(coro_status(target), CORO_DONE);
    EXPECT_YIELD(c, NULL, NULL);
    EXPECT_RETURN(c, STOP, STOPPED);
    coro_free(target);
    coro_free(c);
}

enum { RING = 3, TWO_LAPS = 2 * RING };
static coro *ring[RING];

/* Passes a count round the ring. The one that holds it after the last lap yields it. */
static void *pass_count(coro *self, void *place) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    while (CORO_RECEIVED != VALUE(STOP)) {
        if (NUMBER(CORO_RECEIVED) > TWO_LAPS)
            CORO_YIELD(self, VALUE(NUMBER(CORO_RECEIVED) * 10 + NUMBER(place)));
        else
            CORO_TRANSFER(self, ring[(NUMBER(place) + 1) % RING], VALUE(NUMBER(CORO_RECEIVED) + 1));
    }
    CORO_END(place);
}

/* Each pair of bits of `mix` gives one member's options. */
static void go_round_ring(unsigned mix) {
    for (int i = 0; i < RING; i++, mix >>= 2) {
        coro_options options = {.migrates = CORO_HAS(CORO_MIGRATES) && (mix & 1),
                                .own_fp_mode = CORO_HAS(CORO_OWN_FP) && (mix & 2)};
        ring[i] = make_with(pass_count, VALUE(i), &options);
        EXPECT_YIELD(ring[i], 0, NULL);
    }
    EXPECT_YIELD(ring[0], 0, (TWO_LAPS + 1) * 10 + 1);
    for (int i = 0; i < RING; i++) {
        EXPECT_RETURN(ring[i], STOP, i);
        coro_free(ring[i]);
    }
}

RULE(transfer_ring, 0, "transfers go round a ring, whatever options its members have") {
    static const unsigned mixes[] = {0x00, 0x01, 0x08, 0x39, 0x1b};
    for (size_t i = 0; i < sizeof mixes / sizeof *mixes; i++)
        go_round_ring(mixes[i]);
}

static void *go_round_ring_inside(coro *self) {
    go_round_ring(0);
    return self;
}

RULE(transfer_nested, CORO_NESTS, "a chain of transfers comes back to a resumer inside another") {
    coro *last = performer(NULL), *second = make(relay, last), *first = make(relay, second);
    relayed = (void *)go_round_ring_inside;
    EXPECT_YIELD(first, 0, last);
    coro_free(first);
    coro_free(second);
    coro_free(last);
}

static coro *passed[2];

/* The new coroutine takes over the memory of one that was just freed. */
static void *free_those_passed(coro *self) {
    (void)self;
    coro_free(passed[1]);
    coro_free(passed[0]);
    passed[0] = suspended_echo(NULL);
    return VALUE(5);
}

RULE(transfer_frees_first, CORO_NESTS,
     "the coroutine that was resumed may be freed by one further down the chain") {
    coro *last = performer(NULL);
    passed[1] = make(relay, last);
    passed[0] = make(relay, passed[1]);
    relayed = (void *)free_those_passed;
    EXPECT_YIELD(passed[0], 0, 5);
    EXPECT_YIELD(passed[0], 6, 6);
    EXPECT_RETURN(last, STOP, STOPPED);
    coro_free(passed[0]);
    coro_free(last);
}
