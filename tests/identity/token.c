/* Built as one library, or as two: one with the thread-local, and one that uses it. */
#ifdef ONLY_USES
extern __thread int token;
#else
__thread int token = 1;
#endif

#ifndef ONLY_DEFINES
int take(void) {
    int before = token;
    token = 0;
    return before;
}
#endif
