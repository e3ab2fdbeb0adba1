/* Zero at the start, so that loading it changes nothing in any thread. */
static __thread int counter;

int count(void) {
    return 7 + counter++;
}
