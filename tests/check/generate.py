"""Seeded coroutine bodies, with and without each hazard. See scheduler.h for what they call."""
import random
from dataclasses import dataclass

HEADER = r'''
#include "scheduler.h"
#include <errno.h>
#include <stdlib.h>
#define APART static __attribute__((noinline))
#ifdef __cplusplus
#include <exception>
#include <mutex>
#define STD(i) (*reinterpret_cast<std::mutex *>(&mutexes[i]))
int has_exception(void) { return std::current_exception() != nullptr; }
APART void raise_if(long wanted) { if (opaque(wanted)) throw wanted; }
#else
int has_exception(void) { return 0; }
#endif
static __thread long own[MARKS];
APART long *mark(long i) { long *p = &marks[i]; __asm__ volatile("" : "+r"(p)); return p; }
APART int *errno_now(void) { int *p = &errno; __asm__ volatile("" : "+r"(p)); return p; }
APART pthread_t self_now(void) { __asm__ volatile(""); return pthread_self(); }
APART void fill_own(void) { for (int i = 0; i < MARKS; i++) own[i] = thread_number(); keep(own); }
APART void take(pthread_mutex_t *m) { if (pthread_mutex_lock(m) != 0) abort(); }
APART void take_first(void) { take(&mutexes[0]); }
APART void give(pthread_mutex_t *m) { pthread_mutex_unlock(m); }
APART int try_take(pthread_mutex_t *m) { if (pthread_mutex_trylock(m) == 0) return 1; return 0; }
'''

# In these, ID is the case's number, K a mark, M a mutex, and WAIT; some way of yielding.
# What comes before ## lies outside the body. Whether a risky one goes wrong is the compiler's say.
RISKY = [
    ('tls-address', 'expect_number(ID, marks[K]); WAIT; expect_number(ID, marks[K]);'),
    ('tls-address', 'expect_at(ID, &marks[K]); WAIT; expect_at(ID, &marks[K]);'),
    ('tls-address', 'long *p = &marks[K]; expect_at(ID, p); WAIT; expect_number(ID, *p);'),
    ('tls-address', 'long *p = marks + opaque(K); keep(p); WAIT; expect_number(ID, *p);'),
    ('tls-address', 'long *p = mark(K); WAIT; expect_at(ID, p);'),
    ('tls-address', 'APART long *caseID_next(void) { return marks + marks[K]; } ## '
                    'long *p = caseID_next(); WAIT; expect_at(ID, p);'),
    ('tls-address', 'long *p = mark(0); WAIT; expect_number(ID, p[opaque(K)]);'),
    ('tls-address', 'long *p = mark(K); WAIT; expect_late(ID, 0, 0, 0, 0, 0, 0, p);'),
    ('tls-address', 'long *p = opaque(1) ? mark(K) : 0; WAIT; if (p) expect_number(ID, *p);'),
    ('tls-address', 'fill_own(); keep(&own[K]); WAIT; fill_own(); expect_at(ID, &own[K]);'),
    ('tls-address', 'long n = 0; for (long *p = marks; p < marks + 2; p++, n++) '
                    '{ expect_at(ID, p); WAIT; } expect_number(ID, n == 2 ? thread_number() : 0);'),
    ('tls-address', 'struct { long *a, *b; } s = {mark(0), mark(K)}, c = s; WAIT; '
                    'expect_at(ID, c.b);'),
    ('tls-address', 'APART void caseID_late(task *t, long *p) { WAIT; expect_at(ID, p); } ## '
                    'caseID_late(t, mark(K));'),
    ('tls-address', 'APART void caseID_late(task *t, long *p) { WAIT; expect_at(ID, p); } '
                    'APART void caseID_on(long *p, task *t) { caseID_late(t, p + 1); keep(t); } ## '
                    'caseID_on(&marks[0], t);'),
    ('tls-address', 'APART long *caseID_get(task *t) { long *p = mark(K); WAIT; return p; } ## '
                    'expect_at(ID, caseID_get(t));'),
    ('tls-errno', 'fail(); opaque(errno); WAIT; fail(); expect_number(ID, errno);'),
    ('tls-errno', 'for (int n = 0; fail() < 0 && n < opaque(2); n++) '
                  '{ expect_number(ID, errno); WAIT; }'),
    ('tls-errno', 'int *e = &errno; *e = 0; WAIT; fail(); expect_number(ID, *e);'),
    ('tls-self', 'expect_self(ID, pthread_self()); WAIT; expect_self(ID, pthread_self());'),
    ('tls-self', 'pthread_t me = self_now(); WAIT; expect_self(ID, me);'),
    ('lock-yield', 'pthread_mutex_lock(M); WAIT; pthread_mutex_unlock(M);'),
    ('lock-yield', 'take(M); WAIT; give(M);'),
    ('lock-yield', 'take_first(); WAIT; give(&mutexes[0]);'),
    ('lock-yield', 'pthread_rwlock_rdlock(&rwlock); WAIT; pthread_rwlock_unlock(&rwlock);'),
    ('lock-yield', 'pthread_rwlock_wrlock(&rwlock); WAIT; pthread_rwlock_unlock(&rwlock);'),
    ('lock-yield', 'if (pthread_mutex_trylock(M) == 0) { WAIT; pthread_mutex_unlock(M); }'),
    ('lock-yield', 'if (try_take(M)) { WAIT; give(M); }'),
    ('lock-yield', 'long c = opaque(1); if (c) take(M); WAIT; if (c) give(M);'),
    ('lock-yield', 'take(M); if (opaque(0)) { give(M); return; } WAIT; give(M);'),
    ('lock-yield', 'take(&mutexes[0]); take(&mutexes[1]); give(&mutexes[0]); WAIT; '
                   'give(&mutexes[1]);'),
    ('static-init', 'static task *caseID_task; static pthread_once_t caseID_once; '
                    'static void caseID_init(void) '
                    '{ task *t = caseID_task; initialising = ID + 1; WAIT; initialising = 0; } ## '
                    'caseID_task = t; pthread_once(&caseID_once, caseID_init);'),
]

RISKY_CXX = [
    ('lock-yield', 'std::lock_guard<std::mutex> held(STD(1)); WAIT;'),
    ('lock-yield', 'std::unique_lock<std::mutex> held(STD(2)); WAIT; held.unlock();'),
    ('lock-yield', 'std::unique_lock<std::mutex> held(STD(2), std::defer_lock); '
                   'held.lock(); WAIT;'),
    ('lock-yield', 'if (STD(0).try_lock()) { WAIT; STD(0).unlock(); }'),
    ('lock-yield', 'take(M); try { raise_if(1); } catch (long) { keep(t); } WAIT; give(M);'),
    ('static-init', 'static long caseID_init(task *t) '
                    '{ initialising = ID + 1; WAIT; return initialising = 0; } ## '
                    'static long setting = caseID_init(t); opaque(setting);'),
    ('cxx-catch', 'try { raise_if(1); } catch (long) { opaque(ID); WAIT; }'),
    ('cxx-catch', 'try { raise_if(1); } catch (...) '
                  '{ try { raise_if(1); } catch (long) {} WAIT; }'),
    ('tls-address', 'long *p = mark(K); try { WAIT; raise_if(1); } '
                    'catch (long) { expect_at(ID, p); }'),
]

CORRECT = [
    'expect_at(ID, mark(K)); WAIT; expect_at(ID, mark(K));',
    'long *p = mark(K); expect_at(ID, p); WAIT; p = mark(K); expect_number(ID, *p);',
    'long number = *mark(K); WAIT; opaque(number + ID);',
    'APART void caseID_early(task *t, long *p) { expect_at(ID, p); WAIT; } ## '
    'caseID_early(t, mark(K));',
    'APART void caseID_use(void) { expect_at(ID, &marks[K]); } ## '
    'caseID_use(); WAIT; caseID_use();',
    'fail(); int saved = *errno_now(); WAIT; fail(); expect_number(saved, *errno_now());',
    'expect_self(ID, self_now()); WAIT; expect_self(ID, self_now());',
    'pthread_t me = self_now(); WAIT; if (!pthread_equal(me, self_now())) opaque(ID);',
    'pthread_mutex_lock(M); opaque(ID); pthread_mutex_unlock(M); WAIT;',
    'WAIT; take(M); opaque(ID); give(M);',
    'take_first(); opaque(ID); pthread_mutex_unlock(&mutexes[0]); WAIT;',
    'take(M); for (long n = opaque(2); n--;) { give(M); WAIT; take(M); } give(M);',
    'while (pthread_mutex_trylock(M) != 0) { WAIT; } opaque(ID); give(M);',
    'while (pthread_mutex_trylock(M) == EBUSY) { WAIT; } opaque(ID); give(M);',
    'while (!try_take(M)) { WAIT; } opaque(ID); give(M);',
    'long c = opaque(1); if (c) take(M); opaque(ID); if (c) give(M); WAIT;',
    'int got = try_take(M); opaque(ID); if (got) give(M); WAIT;',
    'for (int i = 0; i < opaque(MUTEXES); i++) take(&mutexes[i]); '
    'for (int i = 0; i < opaque(MUTEXES); i++) give(&mutexes[i]); WAIT;',
    'pthread_rwlock_rdlock(&rwlock); opaque(ID); pthread_rwlock_unlock(&rwlock); WAIT;',
    'APART void caseID_await(task *t, pthread_mutex_t *m) { give(m); WAIT; take(m); } ## '
    'take(M); caseID_await(t, M); opaque(ID); give(M);',
]

CORRECT_CXX = [
    '{ std::lock_guard<std::mutex> held(STD(1)); raise_if(0); } WAIT;',
    'std::unique_lock<std::mutex> held(STD(2)); raise_if(0); held.unlock(); WAIT;',
    'std::unique_lock<std::mutex> held(STD(2)); held.unlock(); WAIT; held.lock(); opaque(ID);',
    'try { std::lock_guard<std::mutex> held(STD(0)); raise_if(1); } catch (long) {} WAIT;',
    'while (!STD(0).try_lock()) { WAIT; } STD(0).unlock();',
    'static long setting = opaque(ID); WAIT; opaque(setting);',
    'long got = 0; try { raise_if(1); } catch (long thrown) { got = thrown; } WAIT; opaque(got);',
]

# Each yields once. NAME is a new name, and INNER; another way of yielding.
WAITS = [
    'APART void NAME(task *t) { INNER; } ## NAME(t);',
    'APART long NAME(task *t, long n) { INNER; return opaque(n); } ## opaque(NAME(t, ID));',
    'APART void NAME(task *t, long n) { if (n) { INNER; } } ## NAME(t, opaque(1));',
    'APART void NAME(task *t, long n) { if (n) NAME(t, n - 1); else { INNER; } keep(t); } ## '
    'NAME(t, opaque(2));',
    'static inline void NAME(task *t) { INNER; } ## NAME(t);',
    'static int NAME(const void *a, const void *b) '
    '{ task *t = *(task *const *)a; INNER; return !b; } ## '
    '{ task *two[] = {t, t}; qsort(two, 2, sizeof *two, NAME); }',
]

# Each runs INNER; at least once. They wrap a yield, and also a whole hazard.
SETTINGS = [
    'for (long NAME = opaque(1); NAME > 0; NAME--) { INNER; }',
    'if (opaque(1)) { INNER; } else opaque(ID);',
    'if (opaque(1)) { rarely(); INNER; }',
    'switch (opaque(3)) { case 0: opaque(7); break; case 1: keep(t); case 2: opaque(9); break; '
    'case 3: { INNER; } case 4: fail(); break; case 5: thread_number(); break; case 6: rarely(); }',
    '{ long NAME[] = {opaque(1), opaque(2), opaque(3), opaque(4), opaque(5), opaque(6)}; INNER; '
    'for (int i = 0; i < 6; i++) opaque(NAME[i]); }',
    '{ char NAME[opaque(40)]; keep(NAME); INNER; keep(NAME); }',
    '{ char NAME[9000] __attribute__((aligned(64))); keep(NAME); INNER; keep(NAME); }',
]


@dataclass
class Case:
    tag: str  # empty if it is correct
    source: str


class Writer:
    def __init__(self, chance, number):
        self.chance, self.number, self.names, self.outside = chance, number, 0, ''

    def fill(self, template, inner):
        self.names += 1
        text = template.replace('NAME', f'caseID_{self.names}').replace('INNER;', inner)
        outside, _, inside = text.rpartition('##')
        self.outside += outside + '\n'
        return inside

    def wait(self):
        text = self.chance.choice(['task_yield(t);'] * 3 + ['library_yield(t);'])
        for _ in range(self.chance.choice([0, 0, 1, 1, 2, 3])):
            text = self.fill(self.chance.choice(WAITS + SETTINGS), text)
        return text

    def case(self, tag, template):
        body = '{' + self.fill(template.replace('WAIT;', self.wait()), '') + '}'
        for _ in range(self.chance.choice([0, 0, 1, 2])):
            body = self.fill(self.chance.choice(SETTINGS), body)
        if self.chance.random() < 0.2:
            body = f'for (long lap = opaque(2); lap > 0; lap--) {{ {body} }}'
        text = f'{self.outside}APART void caseID(task *t) {{ opaque(ID); {body} }}\n'
        text = text.replace('ID', str(self.number))
        for mutex in ('(M)', ' M)'):
            text = text.replace(mutex, mutex.replace('M', f'&mutexes[{self.number % 3}]'))
        mark = str(self.chance.randrange(8))
        return Case(tag, text.replace('[K]', f'[{mark}]').replace('(K)', f'({mark})'))


def generate(seed, count, is_cxx):
    """The source of a file of that many cases, and the cases."""
    chance = random.Random(seed)
    kinds = RISKY + [('', template) for template in CORRECT]
    if is_cxx:
        kinds += 2 * (RISKY_CXX + [('', template) for template in CORRECT_CXX])
    cases = [Writer(chance, number).case(*kind)
             for number, kind in enumerate(chance.sample(kinds, count))]
    names = ', '.join(f'case{number}' for number in range(count))
    table = f'void (*const cases[])(task *) = {{{names}}};\nconst int case_count = {count};\n'
    return HEADER + ''.join(case.source for case in cases) + table, cases
